#pragma once
#include <QTemporaryDir>

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace nightjar::test {

/// A temporary folder, so that a test can spell its project in a few lines.
class ScratchFolder {
public:
    ScratchFolder(std::initializer_list<std::pair<std::string_view, std::string_view>> files = {});

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] QString qtPath(std::string_view relative = {}) const;
    /// Makes the folders on the way.
    void write(std::string_view relative, std::string_view bytes) const;
    /// Empty if there is no such file.
    [[nodiscard]] std::string read(std::string_view relative) const;
    [[nodiscard]] bool has(std::string_view relative) const { return std::filesystem::exists(path_ / relative); }

private:
    QTemporaryDir folder_;
    std::filesystem::path path_;
};

}  // namespace nightjar::test
