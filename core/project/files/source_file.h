#pragma once
#include "core/lineage/scan.h"
#include "core/model/problem.h"
#include "core/model/settings.h"
#include "core/model/units.h"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace nightjar::project {

inline constexpr Bytes kMostFileBytes = 16 * kMiB;

/// Reads at most `most` bytes. The problem names the file as `shownPath`.
[[nodiscard]] Result<std::string> readBytes(const std::filesystem::path& path, const std::string& shownPath,
                                            Bytes most);

/// The settings that a scan's outcome depends on.
struct ScanSettings {
    Dialect dialect = Dialect::Generic;
    Variables vars;
    std::string encoding;

    friend bool operator==(const ScanSettings&, const ScanSettings&) = default;
};

/// A file's bytes and, if it is a script, what a scan finds in them.
class SourceFile {
public:
    /// `language` overrides the one that the path and the shebang give.
    SourceFile(std::string path, std::shared_ptr<const std::string> bytes, std::shared_ptr<const ScanSettings> settings,
               std::optional<lineage::Language> language = {});

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] const std::shared_ptr<const std::string>& bytes() const { return bytes_; }
    [[nodiscard]] const std::shared_ptr<const ScanSettings>& settings() const { return settings_; }
    /// None for a file that is not scanned.
    [[nodiscard]] std::optional<lineage::Language> language() const { return language_; }
    [[nodiscard]] bool isSql() const { return language_ == lineage::Language::Sql; }
    /// Of a script: UTF-8, without a byte order mark.
    [[nodiscard]] const std::string& text() const { return text_ ? *text_ : *bytes_; }
    [[nodiscard]] bool isBinary() const { return binary_; }
    /// Whether it is saved as UTF-16 or UTF-32.
    [[nodiscard]] bool isWide() const { return wide_; }
    /// What follows `#!` on the first line; empty if there is none.
    [[nodiscard]] std::string_view shebang() const;
    /// What is wrong with its bytes.
    [[nodiscard]] const std::optional<Problem>& damage() const { return damage_; }

    [[nodiscard]] const lineage::Lineage& lineage() const { return lineage_; }
    /// Scans again with the arguments bound, once for each list of them. One thread at a time.
    [[nodiscard]] const lineage::Lineage& lineageWith(const std::vector<std::string>& arguments) const;

private:
    void decode();
    [[nodiscard]] lineage::Lineage scanWith(const std::vector<std::string>& arguments) const;

    std::string path_;
    std::shared_ptr<const std::string> bytes_;
    std::shared_ptr<const ScanSettings> settings_;
    std::optional<lineage::Language> language_;
    std::optional<std::string> text_;  ///< Only where it differs from the bytes.
    bool binary_ = false;
    bool wide_ = false;
    std::optional<Problem> damage_;
    lineage::Lineage lineage_;
    mutable std::map<std::vector<std::string>, lineage::Lineage> bound_;
};

}  // namespace nightjar::project
