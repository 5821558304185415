#pragma once
#include "core/model/revision.h"

#include <string_view>
#include <vector>

namespace nightjar::project {

inline constexpr std::string_view kMisreadByAShell = "a shell would misread it";

/// The errors, and the warnings of files that were cut short, not read, or will be misread, so that a night may go
/// wrong without failing. Whatever acts on the graph shows these. The other warnings are for `check`.
[[nodiscard]] std::vector<Problem> graveProblemsOf(const Revision& revision);

[[nodiscard]] bool tellsOfACutText(std::string_view warning);

}  // namespace nightjar::project
