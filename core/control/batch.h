#pragma once
#include "core/control/decisions.h"
#include "core/control/host_pool.h"
#include "core/store/controller_records.h"

#include <optional>
#include <vector>

namespace nightjar::control {

/// All that one turn of the loop writes, in one transaction.
struct Batch {
    Decisions decisions;
    std::vector<HostNews> measurements;  ///< Samples and logs, about which the controller decides nothing.
    std::optional<store::SchedulePosition> schedule;

    [[nodiscard]] bool isEmpty() const { return !decisions.hasRecords() && measurements.empty() && !schedule; }
};

void record(store::Transaction& transaction, const Batch& batch, Instant now);

}  // namespace nightjar::control
