#pragma once
#include "ui/graph/layout/layers.h"

#include <map>
#include <optional>
#include <vector>

namespace nightjar::ui {

/// Where the nodes of a diagram stood in an earlier layout, so that a small change moves little.
class Anchors {
public:
    /// None if so much has changed that a fresh layout serves better.
    [[nodiscard]] static std::optional<Anchors> between(const Drawing& earlier, const Diagram& diagram);

    /// By node; none for one that is new, or had no edge.
    [[nodiscard]] const std::vector<std::optional<int>>& columns() const { return columns_; }

    /// Orders the columns and sets the heights. What was there stays, unless something new above it needs the room.
    /// Returns the whole height.
    double settle(Layers& layers, std::vector<Spot>& spots) const;

private:
    std::vector<std::optional<int>> columns_;
    std::map<std::tuple<NodeId, int, bool>, double> heights_;  ///< By node, column, and whether it is a lane.
};

}  // namespace nightjar::ui
