#pragma once
#include "core/control/decisions.h"
#include "core/control/headroom.h"

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace nightjar::control {

/// Whether a connection made with one set of settings serves the other too.
[[nodiscard]] bool sameConnection(const HostSettings& one, const HostSettings& other);

[[nodiscard]] constexpr bool isOutOfReach(HostCondition condition) {
    return condition == HostCondition::Away || condition == HostCondition::Refused;
}

/// The hosts, by name: how each is doing, and what the live attempts hold of them and of the pools.
class Fleet {
public:
    explicit Fleet(std::set<std::string> drained) : drained_(std::move(drained)) {}

    /// Where a name stands twice, the first counts. A host with a live attempt stays, even if it is not listed.
    void use(std::span<const HostSettings> wanted, Instant now, Decisions& decisions);

    void reached(const std::string& host, Instant now, Decisions& decisions);
    void unreachable(const std::string& host, const hosts::Unreachable& why, Instant now, Decisions& decisions);
    void sampled(const std::string& host, const hosts::Sampled& sampled, Instant now, Decisions& decisions);
    /// Has a host that is away or refused tried again at once.
    void retry(const std::string& host, Instant now, Decisions& decisions);
    void retryRefused(Instant now, Decisions& decisions);
    void setDrained(const std::string& host, bool isDrained, Decisions& decisions);
    /// Raises an alert for each host whose trouble has lasted.
    void watch(Instant now, Decisions& decisions);

    /// Idle for a host that is not in use.
    [[nodiscard]] HostStatus status(const std::string& host) const;
    [[nodiscard]] HostCondition condition(const std::string& host) const;
    /// Whether it takes new jobs.
    [[nodiscard]] bool isOpen(const std::string& host) const;
    [[nodiscard]] const Headroom& headroom(const std::string& host) const;
    [[nodiscard]] int inPool(const std::string& pool) const;

    /// Counts what a live attempt holds beside its slot. Saying it again changes nothing.
    void claim(const Attempt& attempt, Bytes memory, const std::vector<std::string>& pools);
    /// Takes an attempt out of the live ones, and frees all that it held. None if it is not among them.
    [[nodiscard]] std::optional<Attempt> remove(AttemptId attempt, Instant now);
    [[nodiscard]] std::map<AttemptId, Attempt>& live() { return live_; }
    [[nodiscard]] const std::map<AttemptId, Attempt>& live() const { return live_; }

private:
    struct Member {
        HostSettings settings;
        HostStatus status;
        std::string overload;  ///< Why the last sample closes the gate; empty if it does not.
        bool hasDiskTrouble = false;
        std::optional<Instant> troubleSince;  ///< It has been out of reach, or its disk in trouble, since then.
        bool wasReported = false;
    };

    static void setCondition(Member& member, HostCondition condition, std::string message, Instant now,
                             Decisions& decisions);

    std::map<std::string, Member> members_;
    std::set<std::string> drained_;
    std::map<std::string, Headroom> headrooms_;
    std::map<AttemptId, Attempt> live_;
    std::map<AttemptId, std::vector<std::string>> poolsHeld_;
    std::map<std::string, int> inPool_;
};

}  // namespace nightjar::control
