#pragma once
#include "core/lineage/lineage.h"

#include <optional>
#include <string_view>

namespace nightjar::lineage {

enum class Language { Sql, Shell, Python, Java, Scala };

/// By the file's extension, or by the shebang where it has none.
[[nodiscard]] std::optional<Language> languageOf(std::string_view path, std::string_view source);

/// Never fails: what cannot be followed is listed in the result. `source` is UTF-8. Safe to call from any thread.
[[nodiscard]] Lineage scan(std::string_view source, Language language, const ScanOptions& options);

}  // namespace nightjar::lineage
