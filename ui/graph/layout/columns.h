#pragma once
#include "core/model/graph.h"

#include <span>
#include <string_view>
#include <vector>

namespace nightjar::ui {

/// A column for each JobId; -1 for a job that is not shown.
/// Every edge points to the right, except one on each cycle. Where the top folders are layers (ods, dwd, dws, ads),
/// each keeps columns of its own, unless that would make the edges much longer.
[[nodiscard]] std::vector<int> chooseColumns(const Graph& graph, std::span<const JobId> shown);

/// "dws" for "dws/games/dau"; empty for a job in no folder.
[[nodiscard]] std::string_view topFolderOf(std::string_view job);

}  // namespace nightjar::ui
