#pragma once
#include "core/project/settings/settings_file.h"

namespace nightjar::project {

/// The tables `[pools]`, `[alerts]` and `[retention]`.
void readPools(TableReader& table, SettingsFile& file);
void readAlerts(TableReader& table, SettingsFile& file);
void readRetention(TableReader& table, SettingsFile& file);

}  // namespace nightjar::project
