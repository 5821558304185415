#pragma once
#include "app/cli/output.h"
#include "core/service/status.h"

namespace nightjar::cli {

/// The document of `status --json`, which every command that runs jobs prints too.
[[nodiscard]] Json nightJson(const service::NightStatus& night);
void printNightJson(const service::NightStatus& night);
void printNightTable(const service::NightStatus& night);

}  // namespace nightjar::cli
