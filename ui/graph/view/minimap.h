#pragma once
#include "ui/graph/view/graph_scene.h"
#include "ui/graph/view/viewport.h"

#include <QPixmap>
#include <QWidget>

namespace nightjar::ui {

/// The whole graph in small, with a frame around what is in sight. Pressing or dragging moves that frame.
class Minimap : public QWidget {
    Q_OBJECT

public:
    Minimap(const GraphScene& scene, const Viewport& viewport, QWidget* view);
    /// The layout or the colours have changed.
    void redraw();

Q_SIGNALS:
    void pointed(const QPointF& layoutPoint);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent*) override {}

private:
    [[nodiscard]] QTransform fromLayout() const;
    void drawBlocks();

    const GraphScene& scene_;
    const Viewport& viewport_;
    QPixmap blocks_;  ///< Null when it has to be drawn again.
};

}  // namespace nightjar::ui
