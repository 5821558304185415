#pragma once
#include "core/model/enum_names.h"
#include "core/model/units.h"

#include <array>
#include <string>

namespace nightjar {

enum class HostCondition {
    Idle,  ///< No controller is in touch with it.
    Connecting,
    Healthy,
    Busy,     ///< Above `max_cpu` or below `min_free_memory`: it takes no new job.
    Away,     ///< It does not answer, and is tried again.
    Refused,  ///< Its key, the login or the spool is wrong; waiting will not help.
};

constexpr auto namesOf(HostCondition) {
    return std::array{"idle", "connecting", "healthy", "busy", "away", "refused"};
}

struct HostStatus {
    std::string name;
    HostCondition condition = HostCondition::Idle;
    std::string message;  ///< Why it is busy, away or refused.
    Instant since;

    friend bool operator==(const HostStatus&, const HostStatus&) = default;
};

inline constexpr Duration kSampleInterval = std::chrono::seconds(2);

struct HostSample {
    Instant at;
    int cores = 0;
    double cpuPercent = 0;
    double load = 0;
    Bytes memoryTotal = 0;
    Bytes memoryAvailable = 0;
    Bytes diskTotal = 0;  ///< Of the file system that holds the spool.
    Bytes diskAvailable = 0;
};

/// How many tasks were running, and how many were ready but had no slot.
struct BacklogSample {
    Instant at;
    int ready = 0;
    int running = 0;
};

}  // namespace nightjar
