#include "ui/graph/view/edge_finder.h"

#include "ui/graph/view/painters.h"

#include <cmath>

namespace nightjar::ui {
namespace {

constexpr double kReachPixels = 6;

/// The parameter at which an edge's curve has crossed that share of the gap. It is the same for every edge.
double parameterAt(double share) {
    double low = 0;
    double high = 1;
    for (int step = 0; step < 12; ++step) {
        const double t = (low + high) / 2;
        (t * (1.5 - 1.5 * t + t * t) < share ? low : high) = t;
    }
    return low;
}

}  // namespace

std::optional<JobEdge> edgeAt(const GraphScene& scene, const Viewport& viewport, const QPointF& position) {
    const GraphLayout& layout = scene.layout();
    const double x = viewport.toLayout(position).x();
    const auto column = static_cast<int>(x / kColumnPitch);
    if (x < 0 || column >= std::ssize(layout.columns) || viewport.scale() < kNameScale) return std::nullopt;
    const double left = viewport.cardRect({.column = column}).right();
    const double run = viewport.cardRect({.column = column + 1}).left() - left;
    if (position.x() < left || position.y() < kHeadingHeight) return std::nullopt;

    const double t = parameterAt((position.x() - left) / run);
    std::optional<JobEdge> nearest;
    double reach = kReachPixels;
    for (const SpotLink& link : layout.columns[static_cast<std::size_t>(column)].links) {
        const Spot& from = layout.spots[link.from];
        const Spot& to = layout.spots[link.to];
        if (to.isLane() || scene.node(from.node).kind != NodeKind::Job || scene.node(to.node).kind != NodeKind::Job)
            continue;
        const double top = viewport.cardRect(from).center().y();
        const double rise = viewport.cardRect(to).center().y() - top;
        const double slope = rise * 6 * t * (1 - t) / (run * (1.5 - 3 * t + 3 * t * t));
        const double distance = std::abs(top + rise * t * t * (3 - 2 * t) - position.y()) / std::hypot(1.0, slope);
        if (distance >= reach) continue;
        reach = distance;
        nearest = {from.node, to.node};
    }
    return nearest;
}

}  // namespace nightjar::ui
