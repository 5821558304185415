#pragma once
#include "core/model/revision.h"
#include "core/plan/workload.h"

namespace nightjar::plan {

/// Makes each of the revision's pools a resource, of which its jobs hold one while they run.
void addPools(Workload& workload, const Revision& revision);

}  // namespace nightjar::plan
