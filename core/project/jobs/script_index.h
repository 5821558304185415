#pragma once
#include "core/project/files/file_cache.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace nightjar::project {

/// A position in FolderContents::files.
using FileIndex = std::size_t;

/// A stored procedure or function, and what its body holds.
struct RoutineBody {
    FileIndex file = 0;
    const lineage::Routine* routine = nullptr;
    std::vector<const lineage::Use*> tables, paths;
    std::vector<const lineage::Call*> calls;
    std::vector<const lineage::Unresolved*> unresolved;
};

/// Finds the file or the routine that a script means by a name.
class ScriptIndex {
public:
    /// Both outlive the index.
    ScriptIndex(std::span<const FolderFile> files, const ProjectSettings& settings);

    [[nodiscard]] std::size_t size() const { return files_.size(); }
    [[nodiscard]] const SourceFile& source(FileIndex file) const { return *files_[file].source; }
    [[nodiscard]] bool isLink(FileIndex file) const { return !files_[file].linkTo.empty(); }
    /// A link gives the file that it leads to.
    [[nodiscard]] std::optional<FileIndex> find(std::string_view path) const;

    [[nodiscard]] std::optional<FileIndex> resolve(const SourceFile& from,
                                                   const lineage::FileReference& reference) const;
    /// Several where it is overloaded, or defined in more than one file.
    [[nodiscard]] std::vector<const RoutineBody*> routinesCalled(std::string_view name) const;
    [[nodiscard]] std::span<const RoutineBody> routinesOf(FileIndex file) const;

private:
    void addRoutines(FileIndex file);
    [[nodiscard]] std::optional<FileIndex> findNear(std::string_view from, std::string_view path) const;
    [[nodiscard]] std::optional<FileIndex> findByEnding(std::string_view from, std::string_view path, bool whole) const;
    [[nodiscard]] std::optional<FileIndex> findImport(const SourceFile& from, std::string_view module) const;

    std::span<const FolderFile> files_;
    const ProjectSettings& settings_;
    std::unordered_map<std::string_view, std::vector<FileIndex>> byFileName_;
    std::vector<RoutineBody> routines_;  ///< Sorted by file.
    std::unordered_map<std::string_view, std::vector<std::size_t>> routinesByBareName_;
};

}  // namespace nightjar::project
