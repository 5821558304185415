#pragma once
#include "core/project/files/folder_listing.h"
#include "core/project/files/source_file.h"

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace nightjar::project {

inline constexpr Bytes kMostCopyBytes = 256 * kMiB;

struct FolderFile {
    std::shared_ptr<const SourceFile> source;  ///< The same object for as long as the bytes and the settings are.
    bool executable = false;
    std::string linkTo;

    [[nodiscard]] const std::string& path() const { return source->path(); }
    friend bool operator==(const FolderFile&, const FolderFile&) = default;
};

/// The files that belong in a revision.
struct FolderContents {
    std::vector<FolderFile> files;  ///< Sorted by path.
    std::vector<Problem> problems;

    friend bool operator==(const FolderContents&, const FolderContents&) = default;
};

/// Reads and scans a folder's files on every core, and again only when they change.
class FileCache {
public:
    [[nodiscard]] FolderContents read(const std::filesystem::path& folder, const FolderListing& listing,
                                      const ProjectSettings& settings);

private:
    struct Entry {
        FileStamp stamp;
        bool settled = false;                      ///< When it was read.
        std::shared_ptr<const SourceFile> source;  ///< Null if it is left out.
        std::optional<Problem> problem;
    };
    void refresh(Entry& entry, const std::filesystem::path& folder, const ListedFile& file) const;

    std::shared_ptr<const ScanSettings> scanSettings_;
    std::unordered_map<std::string, Entry> entries_;
};

}  // namespace nightjar::project
