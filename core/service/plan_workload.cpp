#include "core/service/plan_workload.h"

#include "core/plan/lengths.h"
#include "core/project/project_clock.h"
#include "core/store/history.h"

#include <algorithm>

namespace nightjar::service {
namespace {

std::vector<std::vector<Duration>> pastLengthsAtUnitSpeed(const Revision& revision, store::Transaction& transaction,
                                                          std::optional<Instant> before) {
    std::map<std::string_view, double> speeds;
    for (const HostSettings& host : revision.settings.hosts) speeds[host.name] = host.speed;
    std::vector<std::vector<Duration>> pasts;
    for (const store::JobHistory& history : store::loadHistories(transaction, revision.graph, before)) {
        auto& lengths = pasts.emplace_back();
        for (const store::PastLength& past : history.successes) {
            const auto speed = speeds.find(past.host);
            lengths.push_back(plan::lengthAt(past.length, speed == speeds.end() ? 1 : 1 / speed->second));
        }
    }
    return pasts;
}

}  // namespace

plan::Workload loadWorkload(const Revision& revision, store::Transaction& transaction, std::span<const double> weights,
                            const Priorities& overrides, Instant start, std::optional<Instant> learntBefore) {
    plan::Workload workload = plan::makeWorkload(revision.graph, revision.settings.hosts);
    plan::learnLengths(workload, pastLengthsAtUnitSpeed(revision, transaction, learntBefore));
    const project::ProjectClock clock(revision.settings);
    std::map<std::chrono::minutes, Duration> deadlines;
    for (const JobId id : revision.graph.ids()) {
        const Job& job = revision.graph.job(id);
        plan::TaskSpec& task = workload.tasks[id.index()];
        if (!weights.empty()) task.weight = std::max(0.0, weights[id.index()]);
        if (const auto found = overrides.find(job.name); found != overrides.end()) task.priority = found->second;
        if (const auto timeOfDay = job.settings.deadline) {
            const auto [entry, isNew] = deadlines.try_emplace(*timeOfDay);
            if (isNew) entry->second = clock.nextTimeOfDay(start, *timeOfDay) - start;
            task.deadline = entry->second;
        }
    }
    return workload;
}

}  // namespace nightjar::service
