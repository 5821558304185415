#pragma once
#include "ui/graph/layout/diagram.h"

#include <span>
#include <string_view>
#include <vector>

namespace nightjar::ui {

/// A column for each NodeId.
/// Every edge points to the right, except one on each cycle. Where the top folders are layers (ods, dwd, dws, ads),
/// each keeps columns of its own, unless that would make the edges much longer.
[[nodiscard]] std::vector<int> chooseColumns(const Diagram& diagram);

/// The same, but a node that has a column keeps it unless a new edge pushes it to the right.
[[nodiscard]] std::vector<int> keptColumns(const Diagram& diagram, std::span<const std::optional<int>> earlier);

/// "dws" for "dws/games/dau"; empty for a job in no folder.
[[nodiscard]] std::string_view topFolderOf(std::string_view job);

}  // namespace nightjar::ui
