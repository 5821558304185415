#pragma once
#include "core/model/business_date.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace nightjar {

/// Whether `date` is that day: a weekday ("mon" or "monday"), "weekdays", "weekends", a day of the month ("15") or
/// "last", in any letter case. None if `day` is none of these.
[[nodiscard]] std::optional<bool> isDay(std::string_view day, BusinessDate date);

/// Whether `date` is one of `days`. An empty list stands for every day.
[[nodiscard]] bool runsOn(std::span<const std::string> days, BusinessDate date);

}  // namespace nightjar
