#pragma once
#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

/// SQL's keywords and blanks are ASCII, whatever the locale.
namespace nightjar::lineage::sql {

[[nodiscard]] constexpr char toLower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + ('a' - 'A')) : letter;
}

[[nodiscard]] constexpr bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Any byte of a multi-byte character counts as a letter.
[[nodiscard]] constexpr bool isLetter(char letter) {
    return (toLower(letter) >= 'a' && toLower(letter) <= 'z') || letter == '_' || (letter & 0x80) != 0;
}

[[nodiscard]] constexpr bool isLetterOrDigit(char letter) {
    return isLetter(letter) || isDigit(letter);
}

[[nodiscard]] constexpr bool isBlank(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

[[nodiscard]] constexpr bool sameWord(std::string_view left, std::string_view right) {
    if (left.size() != right.size()) return false;
    for (std::size_t at = 0; at < left.size(); ++at) {
        if (toLower(left[at]) != toLower(right[at])) return false;
    }
    return true;
}

/// A literal whose length is known without a call of strlen, also where nothing is inlined.
struct Word : std::string_view {
    template <std::size_t Size>
    constexpr Word(const char (&literal)[Size]) : std::string_view(literal, Size - 1) {}
};

using Words = std::initializer_list<Word>;

[[nodiscard]] constexpr bool isAmong(std::string_view word, Words words) {
    return std::ranges::any_of(words, [word](std::string_view other) { return sameWord(word, other); });
}

[[nodiscard]] inline std::string lowered(std::string_view text) {
    std::string result(text);
    for (char& letter : result) letter = toLower(letter);
    return result;
}

[[nodiscard]] constexpr std::string_view trimmed(std::string_view text) {
    while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
    while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
    return text;
}

/// The letters and digits with which `text` starts.
[[nodiscard]] constexpr std::string_view leadingWord(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size() && isLetterOrDigit(text[length])) ++length;
    return text.substr(0, length);
}

}  // namespace nightjar::lineage::sql
