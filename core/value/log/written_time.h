#pragma once
#include <chrono>
#include <optional>
#include <string_view>

namespace nightjar::value {

enum class DateOrder { DayFirst, MonthFirst };

/// A time as a log spells it, before its zone and the order of its day and month are settled.
struct WrittenTime {
    int year = 0;
    int month = 0;
    int day = 0;
    /// It has the shape of 3/4/2026: `day` is its first number and `month` its second, and they may have to swap.
    bool eitherOrder = false;
    bool shortYear = false;
    std::chrono::milliseconds timeOfDay{};
    std::optional<std::chrono::minutes> offset;  ///< East of UTC.
    std::string_view zone;                       ///< A name, such as CET or Europe/Berlin, where there is no offset.

    /// The only order in which it is a date, if there is one. In 26/03/02 even the year may come first.
    [[nodiscard]] std::optional<DateOrder> provenOrder() const;
};

/// Reads ISO 8601, dates with slashes, dots, month names or Chinese units, twelve-hour times, epoch numbers from
/// seconds to nanoseconds, and a spreadsheet's day numbers.
[[nodiscard]] std::optional<WrittenTime> parseWrittenTime(std::string_view text);

}  // namespace nightjar::value
