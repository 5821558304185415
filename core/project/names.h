#pragma once
#include "core/model/settings.h"

#include <span>
#include <string>
#include <string_view>

namespace nightjar::project {

/// `*`, `?` and `[a-z]` match within one folder's name; `**` stands for any number of folders.
[[nodiscard]] bool matchesGlob(std::string_view pattern, std::string_view path);
[[nodiscard]] bool isGlob(std::string_view text);

/// Each search for a near name looks at every candidate, so only this many problems of a kind get one.
inline constexpr int kMostSuggestions = 200;

/// The candidate that `name` is most likely a slip for; empty if none is near.
[[nodiscard]] std::string_view nearestName(std::string_view name, std::span<const std::string_view> candidates);
/// `; did you mean "x"?`, or nothing.
[[nodiscard]] std::string suggestion(std::string_view name, std::span<const std::string_view> candidates);
/// "a", "a and b", "a, b, c, d, e and 3 more".
[[nodiscard]] std::string listed(std::span<const std::string_view> names);

/// The spelling under which two names are one table: with `default_schema`, `orders` gives `public.orders`.
[[nodiscard]] std::string tableKey(std::string_view name, const ProjectSettings& settings);
/// `orders` of `shop.public.orders`.
[[nodiscard]] std::string_view unqualified(std::string_view name);
/// Whether it is the database's own description of itself, such as `information_schema.tables`.
[[nodiscard]] bool isSystemTable(std::string_view name);

[[nodiscard]] std::string lowerCase(std::string_view text);
/// With each `${name}` of a declared variable replaced.
[[nodiscard]] std::string withVariables(std::string_view text, const Variables& variables);

/// The parts of a path that is relative to the project. The project's own folder is the empty path.
[[nodiscard]] std::string_view folderOf(std::string_view path);
[[nodiscard]] std::string_view fileNameOf(std::string_view path);
[[nodiscard]] std::string_view withoutExtension(std::string_view path);
[[nodiscard]] std::string_view stemOf(std::string_view path);
/// In lower case, without the dot.
[[nodiscard]] std::string extensionOf(std::string_view path);
/// With `.` and `..` worked out, and no slash at the end.
[[nodiscard]] std::string joinedPath(std::string_view folder, std::string_view path);
/// Whether `text` ends with `ending`, and either is no longer or has `separator` just before it.
[[nodiscard]] bool endsWithWhole(std::string_view text, std::string_view ending, char separator);
/// Whether `path` is `folder` or lies below it.
[[nodiscard]] bool isWithin(std::string_view path, std::string_view folder);

}  // namespace nightjar::project
