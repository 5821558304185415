#include "core/plan/quick_order.h"

#include <algorithm>
#include <ranges>

namespace nightjar::plan {

Order quickOrder(const Workload& workload, Policy policy) {
    const auto& tasks = workload.tasks;
    Order order;
    order.reserve(tasks.size());
    for (std::size_t index = 0; index < tasks.size(); ++index) order.emplace_back(index);
    if (policy == Policy::OwnValue) {
        std::ranges::stable_sort(order, std::greater{}, [&](JobId id) { return tasks[id.index()].weight; });
        return order;
    }

    std::vector<Duration> chains(tasks.size());
    const std::vector<JobId> sorted = parentsFirst(workload);
    for (const JobId id : sorted | std::views::reverse) {
        const TaskSpec& task = tasks[id.index()];
        if (!task.retired) chains[id.index()] += task.length;
        for (const JobId parent : task.parents) {
            chains[parent.index()] = std::max(chains[parent.index()], chains[id.index()]);
        }
    }
    const std::vector<int> tiers = tiersOf(workload);
    std::ranges::stable_sort(order, std::greater{},
                             [&](JobId id) { return std::pair(tiers[id.index()], chains[id.index()]); });
    return order;
}

}  // namespace nightjar::plan
