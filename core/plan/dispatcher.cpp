#include "core/plan/dispatcher.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

namespace nightjar::plan {
namespace {

/// Four classes to a doubling, so that the queues stay few.
int sizeClassOf(Bytes memory) {
    return static_cast<int>(4 * std::log2(static_cast<double>(std::max<Bytes>(1, memory / (32 * kMiB)))));
}

}  // namespace

Dispatcher::Dispatcher(const Workload& workload, std::span<const JobId> order, Policy policy, Choice choice)
    : policy_(policy), slots_(workload.hosts), tasks_(workload.tasks.size()) {
    using Needs = std::tuple<std::vector<std::string>, std::vector<ResourceUse>, int>;
    std::map<Needs, std::uint32_t> queueOf;
    for (std::size_t index = 0; index < tasks_.size(); ++index) {
        const TaskSpec& task = workload.tasks[index];
        const int sizeClass = choice == Choice::Callers ? sizeClassOf(task.memory) : 0;
        const auto [entry, isNew] = queueOf.try_emplace({task.needs, task.uses, sizeClass}, queues_.size());
        tasks_[index].queue = entry->second;
        if (isNew) {
            Queue& queue = queues_.emplace_back(Queue{.uses = task.uses});
            for (std::size_t host = 0; host < workload.hosts.size(); ++host) {
                queue.allowed.push_back(plan::canEverRun(workload, task, HostId(host)));
            }
        }
        if (policy == Policy::Layered) {
            layering_.layers.push_back(task.layer);
            layering_.retired.push_back(task.retired);
        }
    }
    for (const Resource& resource : workload.resources) capacities_.push_back(resource.capacity);
    const bool hasRule = policy == Policy::Serial || policy == Policy::Layered || policy == Policy::Fifo;
    isPlain_ = choice == Choice::Own && !hasRule && queueOf.size() == 1 && queueOf.begin()->first == Needs{};
    if (!isPlain_) turns_.resize(tasks_.size());
    restart(completedOrder(order, tasks_.size()));
}

void Dispatcher::restart(std::span<const JobId> order) {
    slots_.clear();
    remaining_ = capacities_;
    readyCount_ = 0;
    nextTurn_ = 0;
    arrivals_.clear();
    for (Queue& queue : queues_) {
        queue.members.clear();
        queue.ready.clear();
    }
    if (isPlain_) {
        queues_.front().members.assign(order.begin(), order.end());
        for (std::uint32_t place = 0; place < order.size(); ++place) tasks_[order[place].index()] = {.place = place};
    } else {
        for (Entry& entry : tasks_) entry.ready = false;
        if (policy_ == Policy::Fifo) {
            ranks_.resize(order.size());
            for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks_[order[rank].index()] = rank;
        } else if (policy_ == Policy::Layered) {
            restartLayers(order);
        } else {
            for (const JobId task : order) enqueue(task);
        }
    }
    for (Queue& queue : queues_) queue.ready.reserve(queue.members.size());
}

void Dispatcher::restartLayers(std::span<const JobId> order) {
    Order sorted(order.begin(), order.end());
    std::ranges::stable_sort(sorted, {}, [&](JobId task) { return layering_.layers[task.index()]; });
    const int deepest = sorted.empty() ? 0 : layering_.layers[sorted.back().index()];
    layering_.done.assign(tasks_.size(), true);
    layering_.unfinished.assign(static_cast<std::size_t>(deepest) + 1, 0);
    layering_.open = layering_.unfinished.size();
    for (const JobId task : sorted) {
        enqueue(task);
        countDone(task, layering_.retired[task.index()]);
    }
}

void Dispatcher::countDone(JobId task, bool done) {
    if (layering_.done[task.index()] == done) return;
    layering_.done[task.index()] = done;
    const auto layer = static_cast<std::size_t>(layering_.layers[task.index()]);
    auto& unfinished = layering_.unfinished;
    unfinished[layer] += done ? -1 : 1;
    if (!done) layering_.open = std::min(layering_.open, layer);
    while (layering_.open < unfinished.size() && unfinished[layering_.open] == 0) ++layering_.open;
}

void Dispatcher::enqueue(JobId task) {
    Entry& entry = tasks_[task.index()];
    auto& members = queues_[entry.queue].members;
    entry.place = static_cast<std::uint32_t>(members.size());
    members.push_back(task);
    turns_[task.index()] = nextTurn_++;
}

void Dispatcher::enqueueArrivals() {
    std::ranges::sort(arrivals_, {}, [&](JobId task) { return ranks_[task.index()]; });
    for (const JobId task : arrivals_) {
        enqueue(task);
        Queue& queue = queues_[tasks_[task.index()].queue];
        queue.ready.reserve(queue.members.size());
        queue.ready.insert(tasks_[task.index()].place);
    }
    arrivals_.clear();
}

void Dispatcher::withdraw(JobId task) {
    Entry& entry = tasks_[task.index()];
    if (!entry.ready) return;
    entry.ready = false;
    --readyCount_;
    if (std::erase(arrivals_, task) == 0) queues_[entry.queue].ready.erase(entry.place);
}

template <class HostFor>
std::optional<Placement> Dispatcher::nextOn(HostFor hostFor) {
    if (!arrivals_.empty()) enqueueArrivals();
    if (policy_ == Policy::Serial && slots_.used() > 0) return std::nullopt;
    std::optional<Placement> best;
    for (const Queue& queue : queues_) {
        const std::uint32_t place = queue.ready.first();
        if (place == RankSet::kNone) continue;
        const JobId task = queue.members[place];
        if (best && turns_[best->task.index()] < turns_[task.index()]) continue;
        if (policy_ == Policy::Layered && std::cmp_greater(layering_.layers[task.index()], layering_.open)) continue;
        if (const auto host = hostFor(queue, task)) best = Placement{task, *host};
    }
    if (best) {
        withdraw(best->task);
        occupy(best->host, best->task);
    }
    return best;
}

std::optional<Placement> Dispatcher::nextByRules() {
    return nextOn([this](const Queue& queue, JobId) {
        return slots_.best([&](HostId candidate) { return hasRoom(queue, candidate); });
    });
}

std::optional<Placement> Dispatcher::next(const Chooser& choose) {
    if (readyCount_ == 0) return std::nullopt;
    return nextOn([&](const Queue& queue, JobId task) {
        std::vector<HostId> candidates;
        std::ignore = slots_.best([&](HostId host) {
            if (queue.allowed[host.index()]) candidates.push_back(host);
            return false;
        });
        return candidates.empty() ? std::nullopt : choose(task, candidates);
    });
}

bool Dispatcher::hasRoom(const Queue& queue, HostId host) const {
    return queue.allowed[host.index()] && std::ranges::all_of(queue.uses, [&](const ResourceUse& use) {
               const auto& remaining = remaining_[use.resource];
               return use.amount <= remaining[remaining.size() == 1 ? 0 : host.index()];
           });
}

void Dispatcher::holdResources(HostId host, JobId task, int change) {
    for (const ResourceUse& use : queues_[tasks_[task.index()].queue].uses) {
        auto& remaining = remaining_[use.resource];
        remaining[remaining.size() == 1 ? 0 : host.index()] -= change * use.amount;
    }
}

bool Dispatcher::canEverRun(JobId task, std::span<const HostId> hosts) const {
    const Queue& queue = queues_[tasks_[task.index()].queue];
    return std::ranges::any_of(hosts, [&](HostId host) { return queue.allowed[host.index()]; });
}

}  // namespace nightjar::plan
