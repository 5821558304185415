#include "core/project/files/file_cache.h"

#include "core/project/names.h"

#include <QtConcurrentMap>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace nightjar::project {
namespace {

bool hasSecretName(std::string_view path) {
    static constexpr std::array kExtensions{"key", "p12", "pfx", "jks", "keytab", "ppk", "env"};
    const std::string_view name = fileNameOf(path);
    return name.starts_with("known_hosts") || name == "authorized_keys" ||
           std::ranges::count(kExtensions, extensionOf(path)) > 0;
}

/// What running jobs write to: a copy would be torn, and each write would make a new revision.
bool hasLiveName(std::string_view path) {
    static constexpr std::array kExtensions{"db", "db3", "sqlite", "sqlite3", "duckdb", "wal", "log", "pid", "pyc"};
    return path.ends_with("-wal") || path.ends_with("-shm") || path.ends_with("-journal") || path.ends_with('~') ||
           fileNameOf(path) == "nohup.out" || std::ranges::count(kExtensions, extensionOf(path)) > 0;
}

bool isDatabaseFile(const std::filesystem::path& path) {
    const std::string head = readBytes(path, {}, 16).value_or("");
    return head.starts_with("SQLite format 3") || (head.size() == 16 && head.substr(8, 4) == "DUCK");
}

bool holdsPrivateKey(std::string_view bytes) {
    return bytes.find("PRIVATE KEY-----") != std::string_view::npos ||
           bytes.find("PRIVATE KEY BLOCK-----") != std::string_view::npos || bytes.starts_with("PuTTY-User-Key-File");
}

bool hasScriptName(std::string_view path) {
    return lineage::languageOf(path, {}).has_value();
}

bool bearsOnTheGraph(const std::filesystem::path& folder, const std::string& path) {
    constexpr Bytes kFirstLine = 256;
    return fileNameOf(path) == "dbt_project.yml" ||
           lineage::languageOf(path, readBytes(folder / path, path, kFirstLine).value_or("")).has_value();
}

/// Those of the listed files that may be read, within the limits of size.
std::vector<const ListedFile*> filesToRead(const std::filesystem::path& folder, const FolderListing& listing,
                                           const ProjectSettings& settings, std::vector<Problem>& problems) {
    // Local jobs run in the folder itself, where they find what the copy lacks.
    const bool isCopied =
        std::ranges::any_of(settings.hosts, [](const HostSettings& host) { return host.kind != HostKind::Local; });
    std::vector<const ListedFile*> chosen;
    for (const ListedFile& file : listing.files) {
        if (hasSecretName(file.path) || hasLiveName(file.path)) continue;
        if (file.stamp.size <= kMostFileBytes) {
            chosen.push_back(&file);
        } else if (isCopied || bearsOnTheGraph(folder, file.path)) {
            problems.push_back({Severity::Warning,
                                fmt::format("a file above {} is neither read nor copied to the hosts; list it under "
                                            "[project] exclude if no job needs it there",
                                            formatBytes(kMostFileBytes)),
                                file.path});
        }
    }
    Bytes total = 0;
    for (const ListedFile* file : chosen) total += file->stamp.size;
    if (total <= kMostCopyBytes) return chosen;

    // Data goes before scripts do, the largest first.
    std::ranges::stable_sort(
        chosen, {}, [](const ListedFile* file) { return std::pair(!hasScriptName(file->path), file->stamp.size); });
    bool losesScripts = false;
    for (; total > kMostCopyBytes; chosen.pop_back()) {
        total -= chosen.back()->stamp.size;
        losesScripts = hasScriptName(chosen.back()->path);
    }
    if (losesScripts || isCopied) {
        problems.push_back({losesScripts ? Severity::Error : Severity::Warning,
                            fmt::format("the folder holds more than the {} that a revision may, so its largest {} are "
                                        "left out; choose what to leave out with [project] exclude",
                                        formatBytes(kMostCopyBytes), losesScripts ? "scripts" : "data files")});
    }
    std::ranges::sort(chosen, {}, &ListedFile::path);
    return chosen;
}

}  // namespace

void FileCache::refresh(Entry& entry, const std::filesystem::path& folder, const ListedFile& file) const {
    const FileTextPtr previous = std::exchange(entry, {file.stamp, isSettled(file.stamp)}).text;
    const bool isScript = hasScriptName(file.path);
    if (!isScript && isDatabaseFile(folder / file.path)) return;
    auto bytes = readBytes(folder / file.path, file.path, kMostFileBytes);
    if (!bytes) {
        entry.problem = {Severity::Warning, "this file " + bytes.error().message, file.path};
    } else if (previous && *previous->bytes() == *bytes) {
        entry.text = previous;
    } else if (isScript || !holdsPrivateKey(*bytes)) {
        entry.text = std::make_shared<const FileText>(file.path, std::make_shared<const std::string>(std::move(*bytes)),
                                                      encoding_);
    }
}

FolderContents FileCache::read(const std::filesystem::path& folder, const FolderListing& listing,
                               const ProjectSettings& settings) {
    if (std::exchange(encoding_, settings.encoding) != settings.encoding) entries_.clear();

    FolderContents contents{.problems = listing.problems};
    const auto chosen = filesToRead(folder, listing, settings, contents.problems);
    auto earlier = std::exchange(entries_, {});
    entries_.reserve(chosen.size());
    std::vector<std::pair<const ListedFile*, Entry*>> all, stale;
    for (const ListedFile* file : chosen) {
        auto known = earlier.extract(file->path);
        Entry& entry = known ? entries_.insert(std::move(known)).position->second : entries_[file->path];
        all.emplace_back(file, &entry);
        if (entry.stamp != file->stamp || !entry.settled) stale.emplace_back(file, &entry);
    }
    QtConcurrent::blockingMap(stale, [&](const auto& task) { refresh(*task.second, folder, *task.first); });

    for (const auto& [file, entry] : all) {
        if (entry->problem) contents.problems.push_back(*entry->problem);
        if (entry->text) contents.files.push_back({entry->text, file->stamp.executable, file->linkTo});
    }
    return contents;
}

}  // namespace nightjar::project
