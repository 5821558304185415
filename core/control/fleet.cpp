#include "core/control/fleet.h"

#include <fmt/format.h>

#include <algorithm>

namespace nightjar::control {
namespace {

std::string overloadOf(const HostSettings& settings, const HostSample& sample) {
    if (settings.maxCpu < 100 && sample.cpuPercent > settings.maxCpu) {
        return fmt::format("its CPU is above {:g}%", settings.maxCpu);
    }
    if (sample.memoryAvailable < settings.minFreeMemory) {
        return fmt::format("it has less than {} of memory free", formatBytes(settings.minFreeMemory));
    }
    return {};
}

}  // namespace

bool sameConnection(const HostSettings& one, const HostSettings& other) {
    const auto connection = [](const HostSettings& host) {
        return std::tie(host.kind, host.address, host.port, host.user, host.identity, host.knownHosts, host.spool,
                        host.envFile);
    };
    return connection(one) == connection(other);
}

void Fleet::use(std::span<const HostSettings> wanted, Instant now, Decisions& decisions) {
    auto before = std::exchange(members_, {});
    bool changed = false;
    for (const HostSettings& settings : wanted) {
        if (members_.contains(settings.name)) continue;
        const auto known = before.extract(settings.name);
        Member& member = members_[settings.name];
        if (known && sameConnection(known.mapped().settings, settings)) {
            member = known.mapped();
        } else {
            member.status.name = settings.name;
            setCondition(member, HostCondition::Connecting, {}, now, decisions);
            changed = true;
        }
        member.settings = settings;
    }
    for (auto& [name, member] : before) {
        if (std::ranges::any_of(live_, [&name = name](const auto& entry) { return entry.second.host == name; })) {
            members_[name] = member;
        } else {
            setCondition(member, HostCondition::Idle, {}, now, decisions);
            changed = true;
        }
    }
    if (!changed) return;
    decisions.connect.emplace();
    for (const auto& [name, member] : members_) decisions.connect->push_back(member.settings);
}

void Fleet::setCondition(Member& member, HostCondition condition, std::string message, Instant now,
                         Decisions& decisions) {
    if (member.status.condition == condition && member.status.message == message) return;
    if (member.status.condition != condition) member.status.since = now;
    member.status.condition = condition;
    member.status.message = std::move(message);
    decisions.hosts.push_back(member.status);
}

void Fleet::reached(const std::string& host, Instant now, Decisions& decisions) {
    const auto found = members_.find(host);
    if (found == members_.end()) return;
    Member& member = found->second;
    setCondition(member, member.overload.empty() ? HostCondition::Healthy : HostCondition::Busy, member.overload, now,
                 decisions);
}

void Fleet::unreachable(const std::string& host, const hosts::Unreachable& why, Instant now, Decisions& decisions) {
    const auto found = members_.find(host);
    if (found == members_.end()) return;
    setCondition(found->second, why.refused ? HostCondition::Refused : HostCondition::Away, why.reason, now, decisions);
}

void Fleet::sampled(const std::string& host, const HostSample& sample, Instant now, Decisions& decisions) {
    const auto found = members_.find(host);
    if (found == members_.end()) return;
    Member& member = found->second;
    member.overload = overloadOf(member.settings, sample);
    const HostCondition condition = member.status.condition;
    if (condition == HostCondition::Healthy || condition == HostCondition::Busy) reached(host, now, decisions);
}

void Fleet::retry(const std::string& host, Instant now, Decisions& decisions) {
    const HostCondition present = condition(host);
    if (present != HostCondition::Away && present != HostCondition::Refused) return;
    setCondition(members_.at(host), HostCondition::Connecting, {}, now, decisions);
    decisions.retryHosts.push_back(host);
}

void Fleet::retryRefused(Instant now, Decisions& decisions) {
    for (const auto& [name, member] : members_) {
        if (member.status.condition == HostCondition::Refused) retry(name, now, decisions);
    }
}

HostStatus Fleet::status(const std::string& host) const {
    const auto found = members_.find(host);
    return found == members_.end() ? HostStatus{.name = host} : found->second.status;
}

}  // namespace nightjar::control
