#pragma once
#include "core/control/decisions.h"
#include "core/hosts/host_event.h"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace nightjar::control {

/// Whether a connection made with one set of settings serves the other too.
[[nodiscard]] bool sameConnection(const HostSettings& one, const HostSettings& other);

/// The hosts, by name: how each is doing, and which attempts hold its slots.
class Fleet {
public:
    /// Where a name stands twice, the first counts. A host with a live attempt stays, even if it is not listed.
    void use(std::span<const HostSettings> wanted, Instant now, Decisions& decisions);

    void reached(const std::string& host, Instant now, Decisions& decisions);
    void unreachable(const std::string& host, const hosts::Unreachable& why, Instant now, Decisions& decisions);
    void sampled(const std::string& host, const HostSample& sample, Instant now, Decisions& decisions);
    /// Has a host that is away or refused tried again at once.
    void retry(const std::string& host, Instant now, Decisions& decisions);
    void retryRefused(Instant now, Decisions& decisions);

    /// Idle for a host that is not in use.
    [[nodiscard]] HostStatus status(const std::string& host) const;
    [[nodiscard]] HostCondition condition(const std::string& host) const { return status(host).condition; }

    [[nodiscard]] std::map<AttemptId, Attempt>& live() { return live_; }
    [[nodiscard]] const std::map<AttemptId, Attempt>& live() const { return live_; }

private:
    struct Member {
        HostSettings settings;
        HostStatus status;
        std::string overload;  ///< Why the last sample closes the gate; empty if it does not.
    };

    static void setCondition(Member& member, HostCondition condition, std::string message, Instant now,
                             Decisions& decisions);

    std::map<std::string, Member> members_;
    std::map<AttemptId, Attempt> live_;
};

}  // namespace nightjar::control
