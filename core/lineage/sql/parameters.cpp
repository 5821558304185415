#include "core/lineage/sql/parameters.h"

#include <algorithm>

namespace nightjar::lineage::sql {

ParameterUse useOfParameter(const Tokens& tokens, Range declaration) {
    const std::string whole = lowered(tokens.sourceOf(declaration));
    const std::string name = lowered(tokens.text(declaration.begin));
    const auto holds = [&](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(parts, [&](std::string_view part) { return whole.find(part) != whole.npos; });
    };
    const auto nameEndsWith = [&](std::initializer_list<std::string_view> endings) {
        return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
    };
    const auto hasWord = [&](Words words) { return tokens.findWord(declaration, words) < declaration.end; };

    if (hasWord({"readonly"})) return ParameterUse::Payload;
    if (holds({"date", "day", "time", "period", "month", "week", "ymd", "dt"}) || name == "ds" || name == "@ds") {
        return ParameterUse::Date;
    }
    if (hasWord({"json", "jsonb", "xml"}) || holds({"(max)"}) || nameEndsWith({"json", "xml", "array"})) {
        return ParameterUse::Payload;
    }
    const bool isKey =
        nameEndsWith({"id", "name", "key", "code"}) || hasWord({"int", "integer", "bigint", "smallint", "tinyint",
                                                                "bit", "bool", "boolean", "uuid", "uniqueidentifier"});
    return isKey ? ParameterUse::Key : ParameterUse::Unclear;
}

}  // namespace nightjar::lineage::sql
