#include "core/project/project_loader.h"

#include "core/project/jobs/scan_cache.h"
#include "core/project/revision_builder.h"
#include "core/project/settings_edit.h"

#include <fmt/format.h>

namespace nightjar::project {

struct ProjectLoader::State {
    std::filesystem::path folder;
    LoadOptions options;
    std::string settingsText;
    FileCache files;
    DbtReader dbt;
    ScanCache scans;
    CatalogSource catalog;
    Snapshot snapshot;
    RevisionPtr revision;

    Result<std::shared_ptr<const SettingsFile>> readSettings(const std::string& text) const {
        if (snapshot.settings && text == settingsText) return snapshot.settings;
        auto settings = parseSettings(text);
        if (!settings) return tl::unexpected(settings.error());
        if (options.dialect) settings->project.dialect = *options.dialect;
        return std::make_shared<const SettingsFile>(std::move(*settings));
    }
};

ProjectLoader::ProjectLoader(std::filesystem::path folder, LoadOptions options) : state_(std::make_unique<State>()) {
    state_->folder = std::move(folder);
    state_->options = options;
}

ProjectLoader::~ProjectLoader() = default;

Result<RevisionPtr> ProjectLoader::load() {
    // Resolved on every load: a deployment may point a link at a new release.
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::canonical(state_->folder, error);
    if (!error) std::filesystem::directory_iterator{folder, error};
    if (error) return failure(fmt::format("cannot read the folder {}: {}", state_->folder.native(), error.message()));

    auto text = readSettingsText(folder);
    const auto settings = text.and_then([&](const std::string& read) { return state_->readSettings(read); });
    if (!settings) return tl::unexpected(settings.error());

    Snapshot snapshot{*settings};
    const FolderListing listing = listFolder(folder, snapshot.settings->project);
    snapshot.contents = state_->files.read(folder, listing, snapshot.settings->project);
    snapshot.dbt = state_->dbt.read(folder, listing, snapshot.contents);
    snapshot.sources = state_->scans.scan(snapshot.contents, snapshot.dbt, snapshot.settings->project);
    snapshot.catalog = state_->catalog.read(folder, *snapshot.settings);
    snapshot.memberLists = readMemberLists(folder, *snapshot.settings);
    if (state_->revision && snapshot == state_->snapshot) return state_->revision;

    state_->revision = std::make_shared<const Revision>(buildRevision(snapshot));
    state_->snapshot = std::move(snapshot);
    state_->settingsText = std::move(*text);
    return state_->revision;
}

}  // namespace nightjar::project
