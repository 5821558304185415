#pragma once
#include "core/control/options.h"

#include <optional>

namespace nightjar::control {

/// Nothing is waited for that lies before the project's first date, or that was no job yet when its date ran.
[[nodiscard]] Precedents unmetPrecedents(store::Transaction& transaction, const Revision& revision, BusinessDate date);

/// None if the date has never run. `known` spares reading a revision that is in memory already.
[[nodiscard]] std::optional<StoredNight> loadNight(store::Transaction& transaction, const ControlOptions& options,
                                                   BusinessDate date, const std::optional<Pin>& known = {});

/// All that an earlier controller left unfinished.
[[nodiscard]] Recovered recover(store::Transaction& transaction, const ControlOptions& options, Instant now);

}  // namespace nightjar::control
