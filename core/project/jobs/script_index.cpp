#include "core/project/jobs/script_index.h"

#include "core/project/names.h"

#include <algorithm>

namespace nightjar::project {
namespace {

bool endsWithWhole(std::string_view text, std::string_view ending, char separator) {
    return text.ends_with(ending) &&
           (text.size() == ending.size() || text[text.size() - ending.size() - 1] == separator);
}

}  // namespace

ScriptIndex::ScriptIndex(std::span<const FolderFile> files, const ProjectSettings& settings)
    : files_(files), settings_(settings) {
    for (FileIndex file = 0; file < files.size(); ++file) {
        if (isLink(file)) continue;
        byFileName_[fileNameOf(files[file].path())].push_back(file);
        addRoutines(file);
    }
}

void ScriptIndex::addRoutines(FileIndex file) {
    const lineage::Lineage& lineage = source(file).lineage();
    if (lineage.routines.empty()) return;
    const std::size_t first = routines_.size();
    for (const lineage::Routine& routine : lineage.routines) {
        routinesByBareName_[unqualified(routine.name)].push_back(routines_.size());
        routines_.push_back({file, &routine});
    }
    const auto distribute = [&](const auto& items, auto list) {
        for (const auto& item : items) {
            if (item.routine >= 0)
                (routines_.at(first + static_cast<std::size_t>(item.routine)).*list).push_back(&item);
        }
    };
    distribute(lineage.tables, &RoutineBody::tables);
    distribute(lineage.paths, &RoutineBody::paths);
    distribute(lineage.calls, &RoutineBody::calls);
    distribute(lineage.unresolved, &RoutineBody::unresolved);
}

std::span<const RoutineBody> ScriptIndex::routinesOf(FileIndex file) const {
    const auto found = std::ranges::equal_range(routines_, file, {}, &RoutineBody::file);
    return {found.begin(), found.end()};
}

std::vector<const RoutineBody*> ScriptIndex::routinesCalled(std::string_view name) const {
    const auto candidates = routinesByBareName_.find(unqualified(name));
    if (candidates == routinesByBareName_.end()) return {};
    const std::string key = tableKey(name, settings_);
    std::vector<const RoutineBody*> exact, lessQualified;
    for (const std::size_t candidate : candidates->second) {
        const std::string& defined = routines_[candidate].routine->name;
        if (tableKey(defined, settings_) == key) exact.push_back(&routines_[candidate]);
        if (endsWithWhole(defined, name, '.') || endsWithWhole(name, defined, '.')) {
            lessQualified.push_back(&routines_[candidate]);
        }
    }
    return exact.empty() ? lessQualified : exact;
}

std::optional<FileIndex> ScriptIndex::find(std::string_view path) const {
    const auto found = std::ranges::lower_bound(files_, path, std::less<>{}, &FolderFile::path);
    if (found == files_.end() || found->path() != path) return std::nullopt;
    return found->linkTo.empty() ? static_cast<FileIndex>(found - files_.begin()) : find(found->linkTo);
}

// Nothing says in which folder a script is started, so its own is tried, and then each one above.
std::optional<FileIndex> ScriptIndex::findNear(std::string_view from, std::string_view path) const {
    for (std::string_view folder = folderOf(from);; folder = folderOf(folder)) {
        if (const auto file = find(joinedPath(folder, path))) return file;
        if (folder.empty()) return std::nullopt;
    }
}

// Scripts name each other by where they are deployed: /home/etl/sql/x.sql, or $BASE/sql/x.sql.
std::optional<FileIndex> ScriptIndex::findByEnding(std::string_view from, std::string_view path, bool whole) const {
    const auto candidates = byFileName_.find(fileNameOf(path));
    if (candidates == byFileName_.end()) return std::nullopt;
    std::optional<FileIndex> best;
    std::pair<std::ptrdiff_t, std::ptrdiff_t> bestScore{-1, -1};
    for (const FileIndex candidate : candidates->second) {
        const std::string_view other = files_[candidate].path();
        if (other == from || (whole && !endsWithWhole(other, path, '/'))) continue;
        const std::string rooted = '/' + std::string(other);
        const auto ending = std::mismatch(rooted.rbegin(), rooted.rend(), path.rbegin(), path.rend()).first;
        const auto start = std::mismatch(other.begin(), other.end(), from.begin(), from.end()).first;
        const std::pair score{std::count(rooted.rbegin(), ending, '/'), std::count(other.begin(), start, '/')};
        if (score == bestScore) best.reset();
        if (score > bestScore) std::tie(best, bestScore) = std::pair(candidate, score);
    }
    return best;
}

std::optional<FileIndex> ScriptIndex::findImport(const SourceFile& from, std::string_view module) const {
    const bool isPython = from.language() == lineage::Language::Python;
    const std::size_t dots = std::min(module.find_first_not_of('.'), module.size());
    std::string path(module.substr(dots));
    std::ranges::replace(path, '.', '/');
    // The last part may be a member of the module, as in `from a.b import c`.
    for (const std::string_view stem : {std::string_view(path), folderOf(path)}) {
        if (stem.empty()) continue;
        for (const char* ending : isPython ? std::array{".py", "/__init__.py"} : std::array{".java", ".scala"}) {
            const std::string wanted = std::string(stem) + ending;
            auto file = findNear(from.path(), wanted);
            // A bare `import redis` is not the project's export/redis.py, unless the script widens its search path.
            const bool mayLieAnywhere = stem.find('/') != std::string_view::npos || !isPython ||
                                        from.text().find("sys.path") != std::string::npos;
            if (!file && dots == 0 && mayLieAnywhere) file = findByEnding(from.path(), wanted, true);
            if (file && &source(*file) != &from) return file;
        }
    }
    return std::nullopt;
}

std::optional<FileIndex> ScriptIndex::resolve(const SourceFile& from, const lineage::FileReference& reference) const {
    if (reference.kind == lineage::ReferenceKind::Imports) return findImport(from, reference.target);
    std::string path = reference.target;
    std::ranges::replace(path, '\\', '/');
    const auto near = findNear(from.path(), path);
    return near ? near : findByEnding(from.path(), path, false);
}

}  // namespace nightjar::project
