#include "core/plan/pools.h"

namespace nightjar::plan {

void addPools(Workload& workload, const Revision& revision) {
    for (const auto& [name, size] : revision.settings.pools) {
        for (const JobId id : revision.graph.ids()) {
            if (std::ranges::count(revision.graph.job(id).settings.pools, name) == 0) continue;
            workload.tasks[id.index()].uses.push_back({workload.resources.size()});
        }
        workload.resources.push_back({name, {size}});
    }
}

}  // namespace nightjar::plan
