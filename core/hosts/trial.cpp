#include "core/hosts/trial.h"

#include "core/hosts/load_reading.h"
#include "core/hosts/slurm_nodes.h"
#include "core/hosts/supervisor_calls.h"
#include "core/hosts/transport.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QRegularExpression>

#include <fmt/format.h>

#include <sstream>

namespace nightjar::hosts {
namespace {

std::string inspectionCalls(const HostSettings& settings) {
    std::string calls = supervisorScript();
    if (settings.kind == HostKind::Slurm) {
        calls +=
            slurmScript() + call("use_slurm", {settings.slurm.conf}) + call("list_nodes", {settings.slurm.partition});
    }
    return calls + call("inspect", {settings.spool.empty() ? kDefaultSpool : settings.spool});
}

Reachable<HostSample> sizeOf(const HostSettings& settings, HostSample sample, std::span<const ClusterNode> nodes) {
    if (settings.kind != HostKind::Slurm) return sample;
    if (nodes.empty() && !settings.slurm.partition.empty()) return refused(noNodeIn(settings.slurm.partition));
    sumNodesInto(sample, nodes);
    return sample;
}

Reachable<HostSample> inspectHost(Transport& shell, const HostSettings& settings, const std::stop_token& stop) {
    constexpr std::size_t kLongestLine = 64 * kKiB;
    Streams streams;
    std::vector<ClusterNode> nodes;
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
            if (verb == "READY") streams.input += inspectionCalls(settings);
            if (verb == "REFUSED" || verb == "UNPOLLED") {
                std::string reason;
                std::getline(fields >> std::ws, reason);
                return verb == "REFUSED" ? refused(reason) : away("Slurm does not answer: " + reason);
            }
            if (const auto node = verb == "NODE" ? parseNode(fields) : std::nullopt) nodes.push_back(*node);
            if (verb == "SAMPLE")
                return sizeOf(settings, parseLoadReading(fields).value_or(LoadReading()).levels, nodes);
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
        return inspectHost(*shell, settings, trial.access.stop);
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
