#include "core/lineage/sql/sql_text.h"

#include <algorithm>

namespace nightjar::lineage {

void SqlText::mark(std::size_t offset, int line) {
    if (!lines_.empty() && lines_.back().offset == offset) lines_.pop_back();
    if (lines_.empty() || lines_.back().line != line) lines_.push_back({offset, line});
}

void SqlText::append(std::string_view piece, int line) {
    mark(text_.size(), line);
    for (auto at = piece.find('\n'); at != piece.npos; at = piece.find('\n', at + 1)) {
        mark(text_.size() + at + 1, ++line);
    }
    text_ += piece;
}

void SqlText::append(const SqlText& other) {
    if (&other == this) return append(SqlText(other));
    for (const LineStart& start : other.lines_) mark(text_.size() + start.offset, start.line);
    text_ += other.text_;
}

int SqlText::lineAt(std::size_t offset) const {
    const auto after = std::ranges::upper_bound(lines_, offset, {}, &LineStart::offset);
    return after == lines_.begin() ? 0 : std::prev(after)->line;
}

SqlText SqlText::slice(std::size_t offset, std::size_t length) const {
    SqlText part;
    offset = std::min(offset, text_.size());
    part.text_ = text_.substr(offset, length);
    part.mark(0, lineAt(offset));
    auto start = std::ranges::upper_bound(lines_, offset, {}, &LineStart::offset);
    for (; start != lines_.end() && start->offset < offset + part.text_.size(); ++start) {
        part.mark(start->offset - offset, start->line);
    }
    return part;
}

}  // namespace nightjar::lineage
