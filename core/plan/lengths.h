#pragma once
#include "core/plan/workload.h"

#include <span>
#include <vector>

namespace nightjar::plan {

/// Sets each task's length, spread and source. `pasts` holds, by task, its recent successful lengths as they would
/// have been at speed 1, newest first. A task with neither those nor an estimate gets the median of the others.
void learnLengths(Workload& workload, std::span<const std::vector<Duration>> pasts);

}  // namespace nightjar::plan
