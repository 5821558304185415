#pragma once
#include "core/plan/rank_set.h"
#include "core/plan/workload.h"

#include <optional>
#include <span>
#include <vector>

namespace nightjar::plan {

/// Which hosts have a free slot, best first: the fastest, then the one with the least share in use, then the first.
/// Every pair of a host and a number of used slots is ranked once, so that a choice is one look at a bitset.
class HostSlots {
public:
    explicit HostSlots(std::span<const HostSpec> hosts);

    /// Frees every slot. Closed hosts stay closed.
    void clear();
    void setOpen(HostId host, bool open);

    /// `change` is 1 to take a slot, also beyond the host's number, and -1 to give one back.
    void add(HostId host, int change) {
        Host& entry = hosts_[host.index()];
        if (entry.used < entry.limit) free_.erase(rankOf(entry));
        entry.used += change;
        used_ += change;
        if (entry.used < entry.limit) free_.insert(rankOf(entry));
    }

    [[nodiscard]] int used() const { return used_; }
    [[nodiscard]] int used(HostId host) const { return hosts_[host.index()].used; }

    [[nodiscard]] bool hasRoom() const { return free_.first() != RankSet::kNone; }
    /// Some host has room.
    [[nodiscard]] HostId best() const { return owners_[free_.first()]; }

    template <class Accepts>
    [[nodiscard]] std::optional<HostId> best(Accepts accepts) const {
        for (auto rank = free_.first(); rank != RankSet::kNone; rank = free_.after(rank)) {
            if (accepts(owners_[rank])) return owners_[rank];
        }
        return std::nullopt;
    }

private:
    /// Hosts with more slots in use than this count as equally loaded, which bounds the table.
    static constexpr int kMostLevels = 1024;

    struct Host {
        int used = 0;
        int limit = 0;  ///< `slots`, or 0 while it is closed.
        int slots = 0;
        int firstLevel = 0;
    };

    [[nodiscard]] std::uint32_t rankOf(const Host& host) const {
        return ranks_[static_cast<std::size_t>(host.firstLevel + std::min(host.used, kMostLevels - 1))];
    }

    std::vector<Host> hosts_;
    std::vector<std::uint32_t> ranks_;  ///< By level.
    std::vector<HostId> owners_;        ///< By rank.
    RankSet free_;
    int used_ = 0;
};

}  // namespace nightjar::plan
