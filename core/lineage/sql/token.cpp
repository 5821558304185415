#include "core/lineage/sql/token.h"

#include "core/lineage/sql/ascii.h"

#include <array>

namespace nightjar::lineage::sql {
namespace {

#define NIGHTJAR_SQL_SPELLING(word) std::string_view(#word),
constexpr std::array kSpellings{NIGHTJAR_SQL_OTHER_WORDS(NIGHTJAR_SQL_SPELLING)
                                    NIGHTJAR_SQL_RESERVED_WORDS(NIGHTJAR_SQL_SPELLING)};
#undef NIGHTJAR_SQL_SPELLING

constexpr std::size_t kLongestKeyword = std::ranges::max(kSpellings, {}, &std::string_view::size).size();
constexpr std::size_t kKeywordSlots = 2048;

constexpr std::size_t keywordSlot(std::string_view word) {
    const auto folded = [](char letter) { return static_cast<std::size_t>(letter & 0x1f); };
    return (folded(word[0]) * 67 + folded(word[1]) * 709 + folded(word.back()) * 11 + word.size() * 257) %
           kKeywordSlots;
}

/// An open hash table of positions in kSpellings, counted from 1. It is so sparse that most names meet an empty slot.
constexpr auto kKeywordTable = [] {
    std::array<std::uint8_t, kKeywordSlots> table{};
    for (std::size_t index = 0; index < kSpellings.size(); ++index) {
        std::size_t slot = keywordSlot(kSpellings[index]);
        while (table[slot] != 0) slot = (slot + 1) % kKeywordSlots;
        table[slot] = static_cast<std::uint8_t>(index + 1);
    }
    return table;
}();

}  // namespace

Key keyOf(std::string_view word) {
    if (word.size() < 2 || word.size() > kLongestKeyword) return Key::Name;
    for (std::size_t slot = keywordSlot(word); kKeywordTable[slot] != 0; slot = (slot + 1) % kKeywordSlots) {
        const int position = kKeywordTable[slot];
        if (sameWord(word, kSpellings[position - 1])) return static_cast<Key>(static_cast<int>(Key::Name) + position);
    }
    return Key::Name;
}

}  // namespace nightjar::lineage::sql
