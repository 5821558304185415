#pragma once
#include "core/model/enum_names.h"
#include "core/model/host_load.h"
#include "core/model/ids.h"

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace nightjar::hosts {

/// The host answers, and takes attempts. It comes with the first sample of each connection.
struct Reached {};

struct Unreachable {
    std::string reason;
    bool refused = false;  ///< Waiting will not help.
};

struct Sampled {
    HostSample sample;
    /// Not with every sample. It has every process of the attempts, and the largest of the others.
    std::optional<std::vector<ProcessSample>> processes;
    std::optional<Cluster> cluster;  ///< Of a Slurm host, when it has changed.
};

enum class Ending {
    Exited,
    Matched,  ///< It exited with 0, but its output matches `fail_on_output`.
    Timeout,
    Cancel,
    Lost,
    Aborted,  ///< Slurm has ended it, or would not start it.
};

constexpr auto namesOf(Ending) {
    return std::array{"exited", "matched", "timeout", "cancel", "lost", "aborted"};
}

struct Ended {
    AttemptId attempt;
    Ending ending = Ending::Exited;
    std::optional<int> exit;
    std::optional<Duration> length;  ///< By the host's clock.
    std::optional<Duration> cpuTime;
    std::optional<Bytes> peakMemory;
    std::optional<Duration> queued;  ///< How long it waited in Slurm's queue.
    std::string reason;              ///< Where Slurm knows more than `ending` says.
};

/// Processes of a cancelled attempt outlived KILL.
struct Survived {
    AttemptId attempt;
};

struct LogArrived {
    AttemptId attempt;
    Bytes position = 0;
    std::string bytes;
};

/// No more of the log will come. It follows Ended.
struct LogComplete {
    AttemptId attempt;
};

using HostEvent = std::variant<Reached, Unreachable, Sampled, Ended, Survived, LogArrived, LogComplete>;

}  // namespace nightjar::hosts
