#pragma once
#include "core/service/status.h"

namespace nightjar::cli {

/// The document of `status --json`, which every command that runs jobs prints too.
void printNightJson(const service::NightStatus& night);
void printNightTable(const service::NightStatus& night);

}  // namespace nightjar::cli
