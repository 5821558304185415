#include "core/plan/host_slots.h"

#include <algorithm>
#include <tuple>

namespace nightjar::plan {

HostSlots::HostSlots(std::span<const HostSpec> hosts) {
    std::vector<std::tuple<double, double, HostId, std::size_t>> levels;
    for (const HostSpec& host : hosts) {
        const HostId id(hosts_.size());
        hosts_.push_back({.limit = host.slots, .slots = host.slots, .firstLevel = static_cast<int>(levels.size())});
        for (int used = 0; used < std::min(host.slots, kMostLevels); ++used) {
            levels.emplace_back(-host.speed, static_cast<double>(used) / host.slots, id, levels.size());
        }
    }
    std::ranges::sort(levels);
    ranks_.resize(levels.size());
    for (const auto& [slowness, load, id, level] : levels) {
        ranks_[level] = static_cast<std::uint32_t>(owners_.size());
        owners_.push_back(id);
    }
    free_.reserve(levels.size());
    clear();
}

void HostSlots::clear() {
    free_.clear();
    used_ = 0;
    for (Host& host : hosts_) {
        host.used = 0;
        if (host.limit > 0) free_.insert(rankOf(host));
    }
}

void HostSlots::setOpen(HostId host, bool open) {
    Host& entry = hosts_[host.index()];
    if (entry.used < entry.limit) free_.erase(rankOf(entry));
    entry.limit = open ? entry.slots : 0;
    if (entry.used < entry.limit) free_.insert(rankOf(entry));
}

}  // namespace nightjar::plan
