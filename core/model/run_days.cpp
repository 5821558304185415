#include "core/model/run_days.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace nightjar {

std::optional<bool> isDay(std::string_view day, BusinessDate date) {
    constexpr std::array<std::string_view, 7> kWeekdays{"sunday",   "monday", "tuesday", "wednesday",
                                                        "thursday", "friday", "saturday"};
    std::string word(day);
    for (char& letter : word) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));

    const std::chrono::weekday weekday(date.day());
    const bool isWeekend = weekday == std::chrono::Saturday || weekday == std::chrono::Sunday;
    const auto dayOfMonth = [](BusinessDate of) { return unsigned(std::chrono::year_month_day(of.day()).day()); };
    if (word == "weekdays") return !isWeekend;
    if (word == "weekends") return isWeekend;
    if (word == "last") return dayOfMonth(date + std::chrono::days(1)) == 1;
    for (unsigned index = 0; index < kWeekdays.size(); ++index) {
        if (word == kWeekdays[index] || word == kWeekdays[index].substr(0, 3)) return weekday.c_encoding() == index;
    }
    unsigned number = 0;
    const char* end = word.data() + word.size();
    if (std::from_chars(word.data(), end, number).ptr != end || number < 1 || number > 31) return std::nullopt;
    return dayOfMonth(date) == number;
}

bool runsOn(std::span<const std::string> days, BusinessDate date) {
    return days.empty() || std::ranges::any_of(days, [date](const auto& day) { return isDay(day, date) == true; });
}

}  // namespace nightjar
