#pragma once
#include "core/control/options.h"

#include <optional>

namespace nightjar::control {

/// Adds what earlier attempts mean for that date: its unmet precedents, and its canaries.
void completePin(store::Transaction& transaction, Pin& pin, BusinessDate date);

/// None if the date has never run. `known` spares reading a revision that is in memory already.
[[nodiscard]] std::optional<StoredNight> loadNight(store::Transaction& transaction, const ControlOptions& options,
                                                   BusinessDate date, const std::optional<Pin>& known = {});

/// All that an earlier controller left unfinished.
[[nodiscard]] Recovered recover(store::Transaction& transaction, const ControlOptions& options, Instant now);

}  // namespace nightjar::control
