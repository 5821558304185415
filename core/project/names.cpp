#include "core/project/names.h"

#include "core/model/ascii.h"
#include "core/model/placeholders.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <numeric>
#include <vector>

namespace nightjar::project {
namespace {

std::vector<std::string> segmentsOf(std::string_view path) {
    std::vector<std::string> segments;
    for (std::size_t start = 0; start < path.size();) {
        const std::size_t end = std::min(path.find('/', start), path.size());
        if (end > start) segments.emplace_back(path.substr(start, end - start));
        start = end + 1;
    }
    return segments;
}

/// Insertions, deletions, changes and swaps of neighbours; anything above `most` is given as `most + 1`.
std::size_t editDistance(std::string_view left, std::string_view right, std::size_t most) {
    if (std::max(left.size(), right.size()) - std::min(left.size(), right.size()) > most) return most + 1;
    std::vector<std::size_t> older(right.size() + 1), previous(right.size() + 1), row(right.size() + 1);
    std::iota(previous.begin(), previous.end(), std::size_t{0});
    for (std::size_t down = 1; down <= left.size(); ++down) {
        row[0] = down;
        for (std::size_t across = 1; across <= right.size(); ++across) {
            const std::size_t change = left[down - 1] == right[across - 1] ? 0 : 1;
            row[across] = std::min({previous[across] + 1, row[across - 1] + 1, previous[across - 1] + change});
            if (down > 1 && across > 1 && left[down - 1] == right[across - 2] && left[down - 2] == right[across - 1]) {
                row[across] = std::min(row[across], older[across - 2] + 1);
            }
        }
        if (std::ranges::min(row) > most) return most + 1;
        older.swap(previous);
        previous.swap(row);
    }
    return previous.back();
}

}  // namespace

bool matchesGlob(std::string_view pattern, std::string_view path) {
    if (!path.starts_with(pattern.substr(0, pattern.find_first_of("*?[\\/")))) return false;
    const auto wanted = segmentsOf(pattern);
    const auto given = segmentsOf(path);
    // As for `*` in a name, only the latest `**` ever needs to take more.
    std::size_t atPattern = 0, atPath = 0, afterStars = 0, takenByStars = 0;
    while (atPath < given.size()) {
        if (atPattern < wanted.size() && wanted[atPattern] == "**") {
            afterStars = ++atPattern;
            takenByStars = atPath;
        } else if (atPattern < wanted.size() && (wanted[atPattern] == given[atPath] ||
                                                 fnmatch(wanted[atPattern].c_str(), given[atPath].c_str(), 0) == 0)) {
            ++atPattern;
            ++atPath;
        } else if (afterStars > 0) {
            atPattern = afterStars;
            atPath = ++takenByStars;
        } else {
            return false;
        }
    }
    return atPattern == wanted.size();
}

bool isGlob(std::string_view text) {
    return text.find_first_of("*?") != std::string_view::npos;
}

std::string_view nearestName(std::string_view name, std::span<const std::string_view> candidates) {
    constexpr std::size_t kLongestName = 300;
    if (name.size() > kLongestName) return {};
    std::size_t best = std::clamp<std::size_t>(name.size() / 3 + 1, 2, 5) + (name.size() > 3 ? 1 : 0);
    std::string_view nearest;
    for (const std::string_view candidate : candidates) {
        const std::size_t distance = editDistance(name, candidate, best - 1);
        if (distance >= best) continue;
        best = distance;
        nearest = candidate;
        if (best <= 1) break;
    }
    return nearest;
}

std::string suggestion(std::string_view name, std::span<const std::string_view> candidates) {
    const std::string_view nearest = nearestName(name, candidates);
    return nearest.empty() ? std::string() : fmt::format("; did you mean \"{}\"?", nearest);
}

std::string listed(std::span<const std::string_view> names) {
    constexpr std::size_t kShown = 8;
    if (names.size() <= 1) return names.empty() ? std::string() : std::string(names.front());
    if (names.size() > kShown + 1) {
        return fmt::format("{} and {} more", fmt::join(names.first(kShown), ", "), names.size() - kShown);
    }
    return fmt::format("{} and {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
}

std::string tableKey(std::string_view name, const ProjectSettings& settings) {
    const bool isBare = name.substr(0, name.find('@')).find('.') == std::string_view::npos;
    if (isBare && !settings.defaultSchema.empty()) return fmt::format("{}.{}", settings.defaultSchema, name);
    return std::string(name);
}

std::string_view unqualified(std::string_view name) {
    return name.substr(name.rfind('.') + 1);
}

bool isSystemTable(std::string_view name) {
    static constexpr std::array<std::string_view, 11> kSchemas{
        "information_schema", "pg_catalog", "sys", "performance_schema", "mysql", "system", "msdb", "master", "tempdb",
        "account_usage",      "snowflake"};
    static constexpr std::array<std::string_view, 7> kPrefixes{"pg_", "sqlite_", "v$", "gv$", "dba_", "stl_", "svv_"};
    static constexpr std::array<std::string_view, 10> kNames{
        "sysobjects",  "syscolumns",   "sysindexes",       "sysdatabases", "sysprocesses",
        "user_tables", "user_objects", "user_tab_columns", "all_tables",   "all_objects"};
    const std::string_view table = unqualified(name);
    if (std::ranges::find(kNames, table) != kNames.end()) return true;
    if (std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); })) return true;
    for (std::size_t start = 0, dot; (dot = name.find('.', start)) != std::string_view::npos; start = dot + 1) {
        if (std::ranges::find(kSchemas, name.substr(start, dot - start)) != kSchemas.end()) return true;
    }
    return false;
}

std::string lowerCase(std::string_view text) {
    return lowered(text);
}

std::string withVariables(std::string_view text, const Variables& variables) {
    return rewritePlaceholders(text, std::identity(), [&](const Placeholder& placeholder) {
        const auto variable = variables.find(placeholder.content);
        return placeholder.isClosed && variable != variables.end() ? std::string_view(variable->second)
                                                                   : placeholder.spelling;
    });
}

std::string_view folderOf(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view fileNameOf(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view withoutExtension(std::string_view path) {
    const std::string_view name = fileNameOf(path);
    const std::size_t dot = name.rfind('.');
    return dot == std::string_view::npos || dot == 0 ? path : path.substr(0, path.size() - name.size() + dot);
}

std::string_view stemOf(std::string_view path) {
    return fileNameOf(withoutExtension(path));
}

std::string extensionOf(std::string_view path) {
    return lowerCase(path.substr(std::min(withoutExtension(path).size() + 1, path.size())));
}

std::string joinedPath(std::string_view folder, std::string_view path) {
    std::string joined = (std::filesystem::path(folder) / path).lexically_normal();
    if (joined.size() > 1 && joined.back() == '/') joined.pop_back();
    return joined == "." ? std::string() : joined;
}

bool endsWithWhole(std::string_view text, std::string_view ending, char separator) {
    return text.ends_with(ending) &&
           (text.size() == ending.size() || text[text.size() - ending.size() - 1] == separator);
}

bool isWithin(std::string_view path, std::string_view folder) {
    return folder.empty() || (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

}  // namespace nightjar::project
