#pragma once
#include "core/model/revision.h"
#include "core/plan/workload.h"
#include "core/store/transaction.h"

#include <map>
#include <span>
#include <string>

namespace nightjar::service {

/// Priorities for one date only, by job name.
using PriorityOverrides = std::map<std::string, int, std::less<>>;

/// The revision as the planner sees it for a night that begins at `start`: with lengths learnt from the store, and
/// each deadline at its first time of day after `start`. `weights` is by JobId; if empty, the jobs' own `value`s count.
[[nodiscard]] plan::Workload loadWorkload(const Revision& revision, store::Transaction& transaction,
                                          std::span<const double> weights, const PriorityOverrides& overrides,
                                          Instant start);

}  // namespace nightjar::service
