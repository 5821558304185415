#pragma once
#include "ui/graph/view/graph_scene.h"
#include "ui/graph/view/viewport.h"

namespace nightjar::ui {

struct JobEdge {
    NodeId from;
    NodeId to;
};

/// The edge between two jobs that passes nearest to a point of the widget, if one is within reach. Only an edge's last
/// stretch counts, since the lanes before it are shared.
[[nodiscard]] std::optional<JobEdge> edgeAt(const GraphScene& scene, const Viewport& viewport, const QPointF& position);

}  // namespace nightjar::ui
