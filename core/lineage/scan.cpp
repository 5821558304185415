#include "core/lineage/scan.h"

#include "core/lineage/sql/sql_scanner.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

namespace nightjar::lineage {
namespace {

struct NamedLanguage {
    std::string_view name;
    Language language;
};

constexpr auto kExtensions = std::to_array<NamedLanguage>({
    {"sql", Language::Sql},   {"hql", Language::Sql},    {"hiveql", Language::Sql},  {"ddl", Language::Sql},
    {"psql", Language::Sql},  {"pgsql", Language::Sql},  {"plsql", Language::Sql},   {"tsql", Language::Sql},
    {"bql", Language::Sql},   {"pks", Language::Sql},    {"pkb", Language::Sql},     {"prc", Language::Sql},
    {"sh", Language::Shell},  {"bash", Language::Shell}, {"ksh", Language::Shell},   {"zsh", Language::Shell},
    {"py", Language::Python}, {"java", Language::Java},  {"scala", Language::Scala}, {"sc", Language::Scala},
});

constexpr auto kInterpreters = std::to_array<NamedLanguage>({
    {"sh", Language::Shell},
    {"bash", Language::Shell},
    {"dash", Language::Shell},
    {"ksh", Language::Shell},
    {"zsh", Language::Shell},
    {"python", Language::Python},
    {"scala", Language::Scala},
});

std::optional<Language> languageNamed(std::span<const NamedLanguage> languages, std::string_view name) {
    const auto found = std::ranges::find(languages, name, &NamedLanguage::name);
    return found == languages.end() ? std::nullopt : std::optional(found->language);
}

std::optional<Language> languageOfShebang(std::string_view source) {
    if (!source.starts_with("#!")) return std::nullopt;
    std::string_view line = source.substr(0, source.find_first_of("\r\n")).substr(2);
    while (!line.empty()) {
        std::string_view word = line.substr(0, line.find_first_of(" \t"));
        line.remove_prefix(std::min(word.size() + 1, line.size()));
        word = word.substr(word.rfind('/') + 1);
        if (word.empty() || word == "env" || word.starts_with('-')) continue;
        return languageNamed(kInterpreters, word.substr(0, word.find_first_of("0123456789")));
    }
    return std::nullopt;
}

}  // namespace

std::optional<Language> languageOf(std::string_view path, std::string_view source) {
    const std::string_view file = path.substr(path.rfind('/') + 1);
    const auto dot = file.rfind('.');
    if (dot == file.npos || dot == 0) return languageOfShebang(source);
    std::string extension(file.substr(dot + 1));
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return languageNamed(kExtensions, extension);
}

Lineage scan(std::string_view source, Language language, const ScanOptions& options, const Surroundings&) {
    Lineage lineage;
    if (language == Language::Sql) SqlScanner(options.dialect, options, lineage).scan(SqlText(source, 1));
    return lineage;
}

}  // namespace nightjar::lineage
