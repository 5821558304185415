#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace nightjar::lineage {

/// Stands in a text for a value that is only known at run time. As a value it does no harm; as a statement, or in a
/// table's name, it makes an `unresolved` entry.
inline constexpr char kUnknownValue = '\x01';

/// SQL put together from pieces of a source file, which remembers the line that each piece came from.
class SqlText {
public:
    SqlText() = default;
    SqlText(std::string_view piece, int line) { append(piece, line); }
    [[nodiscard]] static SqlText unknown(int line) { return {std::string_view(&kUnknownValue, 1), line}; }

    /// Each newline in `piece` counts as a further line of the source.
    void append(std::string_view piece, int line);
    void append(const SqlText& other);

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] bool isKnown() const { return text_.find(kUnknownValue) == std::string::npos; }
    [[nodiscard]] int lineAt(std::size_t offset) const;
    [[nodiscard]] SqlText slice(std::size_t offset, std::size_t length = std::string::npos) const;

private:
    struct LineStart {
        std::size_t offset;
        int line;
    };
    void mark(std::size_t offset, int line);

    std::string text_;
    std::vector<LineStart> lines_;
};

}  // namespace nightjar::lineage
