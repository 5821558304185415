#include "core/hosts/supervisor_calls.h"

#include <QFile>

#include <fmt/format.h>

#include <set>

namespace nightjar::hosts {
namespace {

std::string hostScript(const char* name) {
    QFile file(QString(":/host/") + name);
    file.open(QFile::ReadOnly);
    return file.readAll().toStdString();
}

/// Calls `function` on a few paths at a time, since each call starts a program and a command line has its limit.
std::string batchedCalls(std::string_view function, const std::set<std::string>& paths) {
    constexpr std::size_t kBatch = 200;
    const std::vector<std::string> list(paths.begin(), paths.end());
    std::string text;
    for (std::size_t at = 0; at < list.size(); at += kBatch) {
        text += call(function, std::span(list).subspan(at, std::min(kBatch, list.size() - at)));
    }
    return text;
}

std::string putCalls(const Copy::File& file) {
    constexpr std::size_t kPiece = 64 * kKiB;
    std::string text;
    std::string_view rest = *file.bytes;
    do {
        std::vector<std::string> arguments{file.path, ""};
        for (const char byte : rest.substr(0, kPiece)) {
            if (byte == '\0') {
                arguments.emplace_back();
            } else {
                arguments.back() += byte;
            }
        }
        text += call("put", arguments);
        rest.remove_prefix(std::min(kPiece, rest.size()));
    } while (!rest.empty());
    return text;
}

}  // namespace

HostSettings withPathsResolved(HostSettings settings, const std::filesystem::path& project) {
    // A cluster's nodes share the home folders, but hardly the project's.
    if (settings.spool.empty())
        settings.spool = std::string(settings.kind == HostKind::Slurm ? "~/" : "") + kDefaultSpool;
    if (!settings.isOverSsh()) {
        for (std::string* path : {&settings.spool, &settings.envFile, &settings.slurm.conf}) {
            if (!path->empty() && !path->starts_with("~/")) *path = project / *path;
        }
    }
    return settings;
}

std::string supervisorScript() {
    return fmt::format("{{\n{}{}{}}}\n", hostScript("spool.sh"), hostScript("supervisor.sh"),
                       hostScript("sampling.sh"));
}

std::string slurmScript() {
    return fmt::format("{{\n{}}}\n", hostScript("slurm.sh"));
}

std::string examinationScript() {
    return fmt::format("{{\n{}}}\n", hostScript("examination.sh"));
}

std::string wrapperScript() {
    return "#!/bin/sh\n" + hostScript("spool.sh") + hostScript("attempt.sh");
}

std::string shellQuoted(std::string_view text) {
    std::string word = "'";
    for (const char byte : text) {
        if (byte == '\'') {
            word += "'\\''";
        } else if (byte != '\0') {
            word += byte;
        }
    }
    return word += '\'';
}

std::string call(std::string_view function, std::span<const std::string> arguments) {
    std::string text = fmt::format("{{ {}", function);
    for (const std::string& argument : arguments) (text += ' ') += shellQuoted(argument);
    return text += "; }\n";
}

std::string call(std::string_view function, std::initializer_list<std::string> arguments) {
    return call(function, std::span(arguments));
}

std::string copyCalls(const Copy& copy) {
    std::set<std::string> folders;
    std::set<std::string> executables;
    for (const Copy::File& file : copy.files) {
        if (const auto slash = file.path.rfind('/'); slash != std::string::npos) {
            folders.insert(file.path.substr(0, slash));
        }
        if (file.executable) executables.insert(file.path);
    }
    std::string text = call("begin_copy", {copy.id}) + batchedCalls("folders", folders);
    for (const Copy::File& file : copy.files) text += putCalls(file);
    text += batchedCalls("executables", executables);
    return text += call("end_copy", {copy.id});
}

std::vector<std::string> wrapperArguments(const Launch& launch, const std::string& folder, const std::string& envFile) {
    const auto timeout =
        launch.timeout ? fmt::format("{:.3f}", std::chrono::duration<double>(*launch.timeout).count()) : "";
    std::vector<std::string> arguments{timeout, folder, envFile, launch.failOnOutput, launch.file};
    for (const auto& [name, value] : launch.environment) arguments.push_back(fmt::format("{}={}", name, value));
    arguments.insert(arguments.end(), {"--", launch.command, launch.job});
    arguments.insert(arguments.end(), launch.arguments.begin(), launch.arguments.end());
    return arguments;
}

std::string launchCall(const Launch& launch, const std::string& folder, const std::string& envFile) {
    auto arguments = wrapperArguments(launch, folder, envFile);
    arguments.insert(arguments.begin(), {std::to_string(launch.attempt.value), launch.copy->id});
    return call("launch", arguments);
}

}  // namespace nightjar::hosts
