#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nightjar::value {

/// Remembers a number for each text as a log spells it, so that folding a name or scanning SQL happens once.
/// It is asked twice for every entry, hence the flat table. When it is full it starts afresh.
class Spellings {
public:
    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view text) const {
        const Slot& slot = slots_[placeOf(text)];
        return slot.start == kFree ? std::nullopt : std::optional(slot.number);
    }

    void add(std::string_view text, std::uint32_t number) {
        if (texts_.size() > kMostBytes || used_ > kMostTexts) *this = {};
        if (++used_ * 2 > slots_.size()) {
            for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
                if (slot.start != kFree) slots_[placeOf(textOf(slot))] = slot;
            }
        }
        slots_[placeOf(text)] = {static_cast<std::uint32_t>(texts_.size()), static_cast<std::uint32_t>(text.size()),
                                 number};
        texts_ += text;
    }

private:
    static constexpr std::uint32_t kFree = UINT32_MAX;
    static constexpr std::size_t kMostBytes = 8 << 20;
    static constexpr std::size_t kMostTexts = 250'000;

    struct Slot {
        std::uint32_t start = kFree;
        std::uint32_t size = 0;
        std::uint32_t number = 0;
    };

    [[nodiscard]] std::string_view textOf(const Slot& slot) const { return {texts_.data() + slot.start, slot.size}; }

    [[nodiscard]] std::size_t placeOf(std::string_view text) const {
        const std::size_t mask = slots_.size() - 1;
        std::size_t place = std::hash<std::string_view>{}(text)&mask;
        while (slots_[place].start != kFree && textOf(slots_[place]) != text) place = (place + 1) & mask;
        return place;
    }

    std::vector<Slot> slots_ = std::vector<Slot>(256);
    std::string texts_;
    std::size_t used_ = 0;
};

}  // namespace nightjar::value
