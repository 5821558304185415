#pragma once
#include "ui/graph/layout/graph_layout.h"

namespace nightjar::ui {

/// Spots whose links all join neighbouring columns.
struct Layers {
    std::vector<std::vector<SpotIndex>> columns;  ///< From the top.
    std::vector<std::vector<SpotIndex>> left;     ///< By spot: those linked to it from the column before.
    std::vector<std::vector<SpotIndex>> right;
};

/// The least from one middle to the other.
[[nodiscard]] double distanceBetween(const Spot& upper, const Spot& lower);

/// Orders each column so that few links cross, and returns how many do.
std::size_t untangle(Layers& layers, const std::vector<Spot>& spots, const std::stop_token& stop);

/// Gives each spot a height that keeps its column's order and its links as level as can be. Returns the whole height.
double settleHeights(const Layers& layers, std::vector<Spot>& spots);

}  // namespace nightjar::ui
