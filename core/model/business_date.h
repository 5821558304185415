#pragma once
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace nightjar {

/// A calendar day in the project's time zone. For a run, it is the day that the data is about.
class BusinessDate {
public:
    constexpr BusinessDate() = default;
    constexpr explicit BusinessDate(std::chrono::sys_days day) : day_(day) {}

    /// Reads exactly `YYYY-MM-DD`.
    [[nodiscard]] static std::optional<BusinessDate> parse(std::string_view text);
    [[nodiscard]] std::string toString() const;
    [[nodiscard]] constexpr std::chrono::sys_days day() const { return day_; }

    friend constexpr BusinessDate operator+(BusinessDate date, std::chrono::days days) {
        return BusinessDate(date.day_ + days);
    }
    friend constexpr BusinessDate operator-(BusinessDate date, std::chrono::days days) { return date + -days; }
    friend constexpr std::chrono::days operator-(BusinessDate later, BusinessDate earlier) {
        return later.day_ - earlier.day_;
    }
    friend constexpr auto operator<=>(BusinessDate, BusinessDate) = default;

private:
    std::chrono::sys_days day_{};
};

}  // namespace nightjar
