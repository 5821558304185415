#include "core/value/source_summary.h"

#include "core/value/text.h"

#include <fmt/format.h>

namespace nightjar::value {

std::int64_t SourceSummary::unreadable() const {
    std::int64_t lines = 0;
    for (const auto& [reason, skips] : skipped) lines += reason >= SkipReason::NoTime ? skips.count : 0;
    return lines;
}

std::string_view describe(LogForm form) {
    constexpr std::array kWords{"empty",
                                "table",
                                "JSON",
                                "PostgreSQL log",
                                "PostgreSQL csvlog",
                                "PostgreSQL jsonlog",
                                "MySQL general log",
                                "MySQL slow log",
                                "live database"};
    return kWords[static_cast<std::size_t>(form)];
}

std::string_view describe(SkipReason reason) {
    constexpr std::array kWords{"without a query",
                                "reporting a failed query",
                                "from the project's own jobs",
                                "from a scheduled refresh",
                                "without a time",
                                "with a time that cannot be read",
                                "without a result or SQL",
                                "in another shape than the rest"};
    return kWords[static_cast<std::size_t>(reason)];
}

std::string describe(const SourceSummary& source) {
    std::string text =
        fmt::format("{} ({}{}): {}", source.name, describe(source.form), source.isSample() ? ", sample data" : "",
                    amount(source.entries, "entry", "entries"));
    if (source.first && source.last) {
        text += fmt::format(" from {} to {}", source.first->toString(), source.last->toString());
    }
    if (source.repeated > 0) text += fmt::format(", {} of them counted before", withThousands(source.repeated));
    for (const auto& [reason, skips] : source.skipped) {
        text += fmt::format("; skipped {} {} (first on line {})", amount(skips.count, "line", "lines"),
                            describe(reason), skips.firstLine);
    }
    return text;
}

}  // namespace nightjar::value
