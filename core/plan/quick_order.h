#pragma once
#include "core/model/policy.h"
#include "core/plan/workload.h"

namespace nightjar::plan {

/// An order of every task that needs no search. For `own-value` it is by weight. For the others it is by priority
/// tier, passed upstream, and then the longest remaining chain first; the searched policies use it until their own
/// order has been found.
[[nodiscard]] Order quickOrder(const Workload& workload, Policy policy = Policy::Balanced);

[[nodiscard]] constexpr bool isSearched(Policy policy) {
    return policy == Policy::Finish || policy == Policy::Value || policy == Policy::Balanced;
}

}  // namespace nightjar::plan
