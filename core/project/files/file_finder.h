#pragma once
#include "core/project/files/file_cache.h"

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace nightjar::project {

/// A position in FolderContents::files.
using FileIndex = std::size_t;

/// Finds the file that a script means by a path or by a module's name.
class FileFinder {
public:
    /// `files` outlive the finder.
    explicit FileFinder(std::span<const FolderFile> files);

    [[nodiscard]] std::size_t size() const { return files_.size(); }
    [[nodiscard]] const FileTextPtr& text(FileIndex file) const { return files_[file].text; }
    [[nodiscard]] bool isLink(FileIndex file) const { return !files_[file].linkTo.empty(); }
    /// A link gives the file that it leads to.
    [[nodiscard]] std::optional<FileIndex> find(std::string_view path) const;
    /// None where no file fits, or where two fit alike.
    [[nodiscard]] std::optional<FileIndex> resolve(const FileText& from, const lineage::FileReference& reference) const;
    /// The files that a shell's pattern, such as `sql/*.sql`, stands for.
    [[nodiscard]] std::vector<FileIndex> expand(const FileText& from, std::string_view pattern) const;

private:
    [[nodiscard]] std::optional<FileIndex> findNear(std::string_view from, std::string_view path) const;
    [[nodiscard]] std::optional<FileIndex> findByEnding(std::string_view from, std::string_view path, bool whole) const;
    [[nodiscard]] std::optional<FileIndex> findImport(const FileText& from, std::string_view module) const;

    std::span<const FolderFile> files_;
    std::unordered_map<std::string_view, std::vector<FileIndex>> byFileName_;
};

}  // namespace nightjar::project
