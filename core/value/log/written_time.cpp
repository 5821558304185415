#include "core/value/log/written_time.h"

#include "core/value/text.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace nightjar::value {
namespace {

constexpr std::array<std::string_view, 12> kMonthNames{"january",   "february", "march",    "april",
                                                       "may",       "june",     "july",     "august",
                                                       "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdayNames{"monday", "tuesday",  "wednesday", "thursday",
                                                        "friday", "saturday", "sunday"};

struct Digits {
    std::int64_t value = 0;
    int count = 0;

    [[nodiscard]] int small() const { return static_cast<int>(value); }
};

class TimeParser {
public:
    explicit TimeParser(std::string_view text) : rest_(trimmed(text)) {}

    std::optional<WrittenTime> parse() {
        if (name(kWeekdayNames) > 0) skipAny(" ,.");
        const int leadingMonth = name(kMonthNames);
        if (leadingMonth > 0) skipAny(" -/.");
        const Digits first = digits();
        if (first.count == 0) return std::nullopt;
        const bool read = first.count > 4 ? longNumber(first) : date(leadingMonth, first) && clock() && zone();
        if (!read || !rest_.empty()) return std::nullopt;
        return time_;
    }

private:
    bool take(char letter) {
        if (!rest_.starts_with(letter)) return false;
        rest_.remove_prefix(1);
        return true;
    }

    bool takeWord(std::initializer_list<std::string_view> words) {
        if (rest_.empty() || isDigit(rest_.front())) return false;
        return std::ranges::any_of(words, [this](std::string_view word) { return takePrefix(rest_, word); });
    }

    /// Also the spaces that do not break, which formatters put before AM and PM.
    void skipAny(std::string_view letters) {
        while (!rest_.empty() && !isDigit(rest_.front())) {
            if (std::ranges::find(letters, rest_.front()) != letters.end()) {
                rest_.remove_prefix(1);
            } else if (!takeWord({"\u00a0", "\u202f"})) {
                return;
            }
        }
    }

    Digits digits(int most = 18) {
        Digits number;
        for (; number.count < most && !rest_.empty() && isDigit(rest_.front()); rest_.remove_prefix(1)) {
            number = {number.value * 10 + (rest_.front() - '0'), number.count + 1};
        }
        return number;
    }

    /// The digits after a decimal point or comma, in billionths.
    std::int64_t fraction() {
        if (rest_.size() < 2 || !isDigit(rest_[1]) || (!take('.') && !take(','))) return 0;
        Digits part = digits(9);
        for (; part.count < 9; ++part.count) part.value *= 10;
        digits();
        return part.value;
    }

    /// The place, from 1, of the name whose first three or more letters come next; 0 if there is none.
    int name(std::span<const std::string_view> names) {
        const auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest_, isLetter) - rest_.begin());
        for (std::size_t at = 0; length >= 3 && at < names.size(); ++at) {
            if (length <= names[at].size() && takePrefix(rest_, names[at].substr(0, length))) {
                return static_cast<int>(at) + 1;
            }
        }
        return 0;
    }

    void skipDateSeparator() {
        skipAny(" -/.,");
        if (takeWord({"年", "月", "st", "nd", "rd", "th"})) skipAny(" ,");
    }

    bool date(int leadingMonth, Digits first) {
        skipDateSeparator();
        const int namedMonth = leadingMonth > 0 ? leadingMonth : name(kMonthNames);
        const int month = namedMonth > 0 ? namedMonth : digits(2).small();
        skipDateSeparator();
        const Digits last = digits(first.count == 4 ? 2 : 4);
        if (first.count == 4) {
            time_ = {.year = first.small(), .month = month, .day = last.small()};
            takeWord({"日"});
            return last.count > 0;
        }
        time_ = {.year = last.small() + (last.count == 2 ? 2000 : 0),
                 .month = month,
                 .day = first.small(),
                 .eitherOrder = namedMonth == 0,
                 .shortYear = last.count == 2};
        return first.count <= 2 && (last.count == 2 || last.count == 4) && !(time_.shortYear && take(':'));
    }

    bool clock() {
        skipAny(" Tt,:_");
        if (takeWord({"at ", "- "})) skipAny(" ");
        bool afternoon = takeWord({"下午"});
        bool morning = takeWord({"上午"});
        skipAny(" ");
        Digits hour = digits(2);
        if (hour.count == 0) return !morning && !afternoon;
        const auto separator = [this] { return take(':') || take('.') || takeWord({"时", "分"}); };
        separator();
        const Digits minute = digits(2);
        separator();
        const Digits second = digits(2);
        const std::int64_t billionths = fraction();
        if (!rest_.empty()) {
            takeWord({"秒"});
            skipAny(" ");
            afternoon = afternoon || takeWord({"pm", "p.m."});
            morning = morning || takeWord({"am", "a.m."});
        }
        if (hour.value > (morning || afternoon ? 12 : 23) || minute.value > 59 || second.value > 60) return false;
        if (morning || afternoon) hour.value = hour.value % 12 + (afternoon ? 12 : 0);
        const std::int64_t seconds = (hour.value * 60 + minute.value) * 60 + std::min<std::int64_t>(second.value, 59);
        time_.timeOfDay = std::chrono::milliseconds(seconds * 1000 + billionths / 1'000'000);
        return true;
    }

    bool zone() {
        if (rest_.empty()) return true;
        skipAny(" ");
        const bool utc = takeWord({"utc", "gmt"}) || (rest_.size() == 1 && takeWord({"z"}));
        const bool west = take('-');
        if (west || take('+')) {
            const Digits hours = digits(2);
            take(':');
            const Digits minutes = digits(2);
            time_.offset = std::chrono::minutes((hours.value * 60 + minutes.value) * (west ? -1 : 1));
            // An offset says it all: "+0800 CST", "+08:00[Asia/Shanghai]".
            if (rest_.starts_with(' ') || rest_.starts_with('[')) rest_ = {};
            return hours.count > 0 && hours.value <= 14 && minutes.value < 60;
        }
        if (utc) {
            time_.offset = std::chrono::minutes(0);
        } else if (!rest_.empty() && isLetter(rest_.front()) && rest_.find(' ') == rest_.npos) {
            time_.zone = std::exchange(rest_, {});
        }
        return true;
    }

    bool longNumber(Digits number) {
        if (number.count == 8 || number.count == 14) {
            const int date = static_cast<int>(number.count == 8 ? number.value : number.value / 1'000'000);
            time_ = {.year = date / 10000, .month = date / 100 % 100, .day = date % 100};
            if (number.count == 14) rest_ = {rest_.data() - 6, rest_.size() + 6};
            return clock() && zone();
        }
        const std::int64_t billionths = fraction();
        if (number.count == 5) {
            // A spreadsheet counts days from 1899-12-30. Only this century's are taken for dates.
            constexpr std::int64_t kDaysTo1970 = 25569;
            const std::int64_t seconds = (billionths * 86400 + 500'000'000) / 1'000'000'000;
            setFromEpoch(std::chrono::days(number.value - kDaysTo1970) + std::chrono::seconds(seconds));
            return time_.year >= 2000 && time_.year < 2100;
        }
        if (number.count == 18 && digits(1).count == 1) number = {number.value / 100, 16};
        if (number.count == 16) number = {number.value / 1000, 13};
        if (number.count == 10) number = {number.value * 1000 + billionths / 1'000'000, 13};
        if (number.count != 13) return false;
        setFromEpoch(std::chrono::milliseconds(number.value));
        time_.offset = std::chrono::minutes(0);
        return true;
    }

    void setFromEpoch(std::chrono::milliseconds since) {
        const auto days = std::chrono::floor<std::chrono::days>(since);
        const std::chrono::year_month_day date{std::chrono::sys_days(days)};
        time_ = {.year = static_cast<int>(date.year()),
                 .month = static_cast<int>(static_cast<unsigned>(date.month())),
                 .day = static_cast<int>(static_cast<unsigned>(date.day())),
                 .timeOfDay = since - days};
    }

    std::string_view rest_;
    WrittenTime time_;
};

}  // namespace

std::optional<DateOrder> WrittenTime::provenOrder() const {
    if (!eitherOrder) return std::nullopt;
    if (month > 12 && month <= 31 && day <= 12) return DateOrder::MonthFirst;
    if (day > 12 && day <= 31 && month <= 12 && !shortYear) return DateOrder::DayFirst;
    return std::nullopt;
}

std::optional<WrittenTime> parseWrittenTime(std::string_view text) {
    return TimeParser(text).parse();
}

}  // namespace nightjar::value
