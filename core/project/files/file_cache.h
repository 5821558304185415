#pragma once
#include "core/model/settings.h"
#include "core/project/files/file_text.h"
#include "core/project/files/folder_listing.h"

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace nightjar::project {

inline constexpr Bytes kMostCopyBytes = 256 * kMiB;

struct FolderFile {
    FileTextPtr text;  ///< The same object for as long as the file holds the same text.
    bool executable = false;
    std::string linkTo;

    [[nodiscard]] const std::string& path() const { return text->path(); }
    friend bool operator==(const FolderFile&, const FolderFile&) = default;
};

/// The files that belong in a revision.
struct FolderContents {
    std::vector<FolderFile> files;  ///< Sorted by path.
    std::vector<Problem> problems;

    friend bool operator==(const FolderContents&, const FolderContents&) = default;
};

/// Reads a folder's files on every core, and again only when they change.
class FileCache {
public:
    [[nodiscard]] FolderContents read(const std::filesystem::path& folder, const FolderListing& listing,
                                      const ProjectSettings& settings);

private:
    struct Entry {
        FileStamp stamp;
        bool settled = false;  ///< When it was read.
        FileTextPtr text;      ///< Null if it is left out.
        std::optional<Problem> problem;
    };
    void refresh(Entry& entry, const std::filesystem::path& folder, const ListedFile& file) const;

    std::string encoding_;
    std::unordered_map<std::string, Entry> entries_;
};

}  // namespace nightjar::project
