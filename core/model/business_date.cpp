#include "core/model/business_date.h"

#include <fmt/format.h>

#include <charconv>

namespace nightjar {

std::optional<BusinessDate> BusinessDate::parse(std::string_view text) {
    if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
    const auto digits = [text](std::size_t at, std::size_t count) {
        unsigned number = 0;
        const char* end = text.data() + at + count;
        return std::from_chars(text.data() + at, end, number).ptr == end ? number : 0U;
    };
    const auto year = static_cast<int>(digits(0, 4));
    const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(digits(5, 2)),
                                           std::chrono::day(digits(8, 2))};
    if (year == 0 || !date.ok()) return std::nullopt;
    return BusinessDate(date);
}

std::string BusinessDate::toString() const {
    const std::chrono::year_month_day date{day_};
    return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                       static_cast<unsigned>(date.day()));
}

}  // namespace nightjar
