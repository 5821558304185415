#pragma once
#include "core/model/graph.h"

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace nightjar::ui {

/// Sizes at 100%, in pixels.
inline constexpr double kCardWidth = 176;
inline constexpr double kCardHeight = 46;
inline constexpr double kColumnGap = 64;
inline constexpr double kColumnPitch = kCardWidth + kColumnGap;
inline constexpr double kRowGap = 13;

using SpotIndex = std::uint32_t;
inline constexpr SpotIndex kNoSpot = std::numeric_limits<SpotIndex>::max();

/// A place in a column: a job's card, or a lane on which that job's edges pass between the column's cards. All long
/// edges from one job share their lanes, and branch off where they end.
struct Spot {
    JobId job;
    int column = 0;
    double y = 0;                ///< Of its middle.
    SpotIndex feeder = kNoSpot;  ///< For a lane, the spot that leads to it.

    [[nodiscard]] bool isLane() const { return feeder != kNoSpot; }
};

/// Joins spots of neighbouring columns.
struct SpotLink {
    SpotIndex from = 0;
    SpotIndex to = 0;
};

struct LayoutColumn {
    std::vector<SpotIndex> cards;      ///< From the top.
    std::vector<SpotLink> links;       ///< Those that leave it.
    std::vector<std::string> folders;  ///< Of its jobs, the commonest first. Like `jobCount`, without the loose ones.
    std::size_t jobCount = 0;
};

enum class DirectCause {
    Hub,    ///< A badge stands for it; it is drawn only while one of its ends is selected.
    Long,   ///< It spans too many columns to be given lanes.
    Cycle,  ///< It points backwards.
};

/// An edge that takes no part in the layout.
struct DirectEdge {
    JobId from;
    JobId to;
    DirectCause cause = DirectCause::Hub;
};

struct GraphLayout {
    std::vector<Spot> spots;
    std::vector<LayoutColumn> columns;
    std::vector<DirectEdge> directEdges;
    std::vector<SpotIndex> cardOf;  ///< By JobId; kNoSpot for a job that is not shown.
    std::vector<bool> isHub;        ///< By JobId.
    /// Where many jobs have no edge at all they form a grid of their own, from this height down.
    std::optional<double> looseTop;
    double width = 0;
    double height = 0;
    std::size_t crossings = 0;  ///< Between links.
};

/// Lays out the jobs `shown` (sorted) from left to right. The same graph always gives the same layout, and time grows
/// about as fast as the edges. Graphviz and its kin take seconds to minutes at a few thousand jobs.
/// On `stop` it gives up untangling, which is most of its work, and returns what it has.
[[nodiscard]] GraphLayout layOutGraph(const Graph& graph, std::span<const JobId> shown,
                                      const std::stop_token& stop = {});

}  // namespace nightjar::ui
