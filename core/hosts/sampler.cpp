#include "core/hosts/sampler.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace nightjar::hosts {

std::optional<HostSample> Sampler::read(std::istream& fields, Instant now) {
    HostSample sample{.at = now};
    fields >> sample.cores >> sample.load;
    for (Bytes* size : {&sample.memoryTotal, &sample.memoryAvailable, &sample.diskTotal, &sample.diskAvailable}) {
        fields >> *size;
        *size *= kKiB;
    }
    std::array<std::int64_t, 8> counters{};  // user, nice, system, idle, iowait, irq, softirq, steal
    for (std::int64_t& counter : counters) fields >> counter;
    if (!fields) return std::nullopt;

    const Ticks ticks{counters[3] + counters[4], std::reduce(counters.begin(), counters.end())};
    const auto before = std::exchange(last_, ticks);
    if (!before) return std::nullopt;
    if (ticks.all > before->all) {
        const auto idle = static_cast<double>(ticks.idle - before->idle) / static_cast<double>(ticks.all - before->all);
        sample.cpuPercent = std::clamp(100 * (1 - idle), 0.0, 100.0);
    }
    return sample;
}

}  // namespace nightjar::hosts
