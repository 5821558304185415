#pragma once
#include "core/model/business_date.h"
#include "core/model/cron.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nightjar {

/// Whether `date` is that day: a weekday ("mon" or "monday"), "weekdays", "weekends", a day of the month ("15") or
/// "last", in any letter case. None if `day` is none of these.
[[nodiscard]] std::optional<bool> isDay(std::string_view day, BusinessDate date);

/// Whether `date` is one of `days`. An empty list stands for every day.
[[nodiscard]] bool runsOn(std::span<const std::string> days, BusinessDate date);

/// The days for `run_on` that pick the business dates which lie `lag` before the days on which `cron` fires. None if no
/// list does so exactly, as for "the 31st" or "in March".
[[nodiscard]] std::optional<std::vector<std::string>> runDaysFor(const CronExpression& cron, std::chrono::days lag);

}  // namespace nightjar
