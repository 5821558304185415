#include "core/project/files/file_text.h"
#include "core/project/files/folder_listing.h"
#include "core/project/settings/settings_file.h"
#include "core/project/settings_edit.h"

#include <QFile>
#include <QSaveFile>

#include <fmt/format.h>

namespace nightjar::project {

Result<std::string> readSettingsText(const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / kSettingsFileName;
    std::error_code error;
    if (std::filesystem::symlink_status(path, error).type() == std::filesystem::file_type::not_found) return {};
    const auto stamp = stampOf(path);
    if (!stamp || stamp->isFolder) return failure("cannot be read as a file", kSettingsFileName);
    if (stamp->size > kMostSettingsBytes) {
        return failure(fmt::format("is larger than the limit of {}", formatBytes(kMostSettingsBytes)),
                       kSettingsFileName);
    }
    return readBytes(path, kSettingsFileName, kMostSettingsBytes);
}

Result<> replaceSettingsText(const std::filesystem::path& folder, std::string_view expected, std::string_view text) {
    QSaveFile file(QString::fromStdString(folder / kSettingsFileName));
    const auto cannotWrite = [&] {
        return failure("cannot be written: " + file.errorString().toStdString(), kSettingsFileName);
    };
    if (!file.open(QFile::WriteOnly) || file.write(text.data(), static_cast<qint64>(text.size())) < 0)
        return cannotWrite();
    // Checked last, so that an editor has the least time to come between.
    const auto current = readSettingsText(folder);
    if (!current) return tl::unexpected(current.error());
    if (*current != expected) {
        return failure("was changed by someone else meanwhile, so it is left as it is; try again", kSettingsFileName);
    }
    if (!file.commit()) return cannotWrite();
    return {};
}

}  // namespace nightjar::project
