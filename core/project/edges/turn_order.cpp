#include "core/project/edges/turn_order.h"

#include <set>

namespace nightjar::project {

std::vector<std::size_t> turnOrder(std::size_t jobCount, std::span<const Edge> edges,
                                   std::span<const TurnGroup> groups) {
    struct Node {
        std::vector<JobId> children;
        std::vector<std::size_t> resets;  ///< Groups.
        std::size_t missingParents = 0;
        std::size_t missingResets = 0;
    };
    std::vector<Node> nodes(jobCount);
    for (const Edge& edge : edges) {
        nodes[edge.from.index()].children.push_back(edge.to);
        ++nodes[edge.to.index()].missingParents;
    }
    std::vector<std::size_t> resettersLeft;
    for (const TurnGroup& group : groups) {
        for (const JobId job : group.resetters) nodes[job.index()].resets.push_back(resettersLeft.size());
        for (const JobId job : group.others) ++nodes[job.index()].missingResets;
        resettersLeft.push_back(group.resetters.size());
    }

    // A job that would rather wait for a reset sorts last, and goes only when nothing else can.
    std::set<std::pair<bool, JobId>> ready;
    const auto offer = [&](JobId job) { ready.emplace(nodes[job.index()].missingResets > 0, job); };
    for (std::size_t job = 0; job < jobCount; ++job) {
        if (nodes[job].missingParents == 0) offer(JobId(job));
    }
    std::vector<std::size_t> places(jobCount, jobCount);
    for (std::size_t place = 0; !ready.empty(); ++place) {
        const JobId job = ready.extract(ready.begin()).value().second;
        places[job.index()] = place;
        for (const std::size_t group : nodes[job.index()].resets) {
            if (--resettersLeft[group] > 0) continue;
            for (const JobId other : groups[group].others) {
                if (--nodes[other.index()].missingResets == 0 && ready.erase({true, other}) > 0) offer(other);
            }
        }
        for (const JobId child : nodes[job.index()].children) {
            if (--nodes[child.index()].missingParents == 0) offer(child);
        }
    }
    return places;
}

}  // namespace nightjar::project
