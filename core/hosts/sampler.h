#pragma once
#include "core/model/host_load.h"

#include <istream>
#include <optional>

namespace nightjar::hosts {

/// Turns the supervisor's SAMPLE lines into samples.
class Sampler {
public:
    /// None for the first line, since the share of CPU is the difference of two, and for one that is garbled.
    [[nodiscard]] std::optional<HostSample> read(std::istream& fields, Instant now);

private:
    struct Ticks {
        std::int64_t idle = 0;
        std::int64_t all = 0;
    };
    std::optional<Ticks> last_;
};

}  // namespace nightjar::hosts
