#pragma once
#include "ui/graph/layout/graph_layout.h"

#include <QRectF>

namespace nightjar::ui {

inline constexpr double kZoomStep = 1.25;

/// Maps a layout onto a widget. A large graph is far taller than wide, so once all its columns are in sight, they
/// stop closing in and only the rows go on shrinking.
class Viewport {
public:
    /// `room` is the part of the widget that a fitted layout fills.
    void setRoom(const QRectF& room);
    void setContent(const QSizeF& size);

    [[nodiscard]] const QRectF& room() const { return room_; }
    [[nodiscard]] double scale() const { return scale_; }
    [[nodiscard]] double widthScale() const;
    [[nodiscard]] double fittingScale() const;
    [[nodiscard]] bool showsAll() const;

    [[nodiscard]] QPointF toWidget(const QPointF& point) const;
    [[nodiscard]] QPointF toLayout(const QPointF& point) const;
    [[nodiscard]] QRectF toLayout(const QRectF& rect) const;
    /// On whole pixels while the card is large enough to have a border. For a lane, the stretch that it covers.
    [[nodiscard]] QRectF cardRect(const Spot& spot) const;

    /// Keeps what lies under `anchor` in its place.
    void zoomTo(double scale, const QPointF& anchor);
    void panBy(const QPointF& distance);
    void centreOn(const QPointF& layoutPoint);
    /// Pans no further than it must.
    void reveal(const Spot& spot);
    /// Shows the layout from its top left corner.
    void showFromStart(double scale);

private:
    void keepInSight();

    QRectF room_{0, 0, 1, 1};
    QSizeF content_{1, 1};
    double scale_ = 1;
    QPointF origin_;
};

[[nodiscard]] inline QPointF middleOf(const Spot& spot) {
    return {spot.column * kColumnPitch + kCardWidth / 2, spot.y};
}

}  // namespace nightjar::ui
