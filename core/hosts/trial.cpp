#include "core/hosts/trial.h"

#include "core/hosts/load_reading.h"
#include "core/hosts/supervisor_calls.h"
#include "core/hosts/transport.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QRegularExpression>

#include <fmt/format.h>

#include <sstream>

namespace nightjar::hosts {
namespace {

Reachable<HostSample> inspectHost(Transport& shell, const std::string& spool, const std::stop_token& stop) {
    constexpr std::size_t kLongestLine = 64 * kKiB;
    Streams streams;
    for (const QDeadlineTimer deadline(kConnectLimit); !deadline.hasExpired() && !stop.stop_requested();) {
        if (const auto moved = shell.exchange(streams, -1, Duration(50)); !moved) {
            return away(moved.error().reason + "; the user needs a login shell that can run sh");
        }
        streams.errors.clear();
        for (auto end = streams.output.find('\n'); end != std::string::npos; end = streams.output.find('\n')) {
            std::istringstream fields(streams.output.substr(0, end));
            streams.output.erase(0, end + 1);
            std::string verb;
            fields >> verb;
            if (verb == "READY") streams.input += supervisorScript() + call("inspect", {spool});
            if (std::string reason; verb == "REFUSED" && std::getline(fields >> std::ws, reason))
                return refused(reason);
            if (verb == "SAMPLE") return parseLoadReading(fields).value_or(LoadReading()).levels;
        }
        if (streams.output.size() > kLongestLine) return away("its login prints without end");
    }
    return away(
        fmt::format("it accepts the login, but its shell does not answer within {}", formatDuration(kConnectLimit)));
}

}  // namespace

Trial tryHost(const HostSettings& settings, const std::filesystem::path& project, std::stop_token stop) {
    Trial trial{.access = {project, std::move(stop)}};
    const auto sample = openSshShell(settings, trial.access).and_then([&](const std::unique_ptr<Transport>& shell) {
        return inspectHost(*shell, settings.spool.empty() ? kDefaultSpool : settings.spool, trial.access.stop);
    });
    if (sample) {
        trial.sample = *sample;
    } else {
        trial.failure = sample.error().reason;
    }
    return trial;
}

Result<> trustKey(const HostKey& key) {
    std::error_code error;
    const auto folder = key.knownHosts.parent_path();
    if (std::filesystem::create_directories(folder, error)) {
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all, error);
    }
    QFile file(key.knownHosts);
    if (file.open(QFile::ReadWrite)) {
        const QByteArray known = file.readAll();
        const QByteArray line =
            (known.isEmpty() || known.endsWith('\n') ? "" : "\n") + QByteArray::fromStdString(key.line);
        if (file.write(line) == line.size() && file.flush()) return {};
    }
    return failure("the key cannot be added: " + file.errorString().toStdString(), key.knownHosts.string());
}

std::vector<std::string> configuredHostNames() {
    static const QRegularExpression kHostLine(
        R"(^[ \t]*host[ \t=]+([^#\n]*))",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::MultilineOption);
    QFile file(sshFolder() / "config");
    std::vector<std::string> names;
    if (!file.open(QFile::ReadOnly)) return names;
    const QString text = QString::fromUtf8(file.readAll());
    for (const auto& line : kHostLine.globalMatch(text)) {
        for (const QString& word : line.captured(1).simplified().split(u' ', Qt::SkipEmptyParts)) {
            std::string name = word.toStdString();
            if (name.find_first_of("*?!\"") == std::string::npos) names.push_back(std::move(name));
        }
    }
    return names;
}

}  // namespace nightjar::hosts
