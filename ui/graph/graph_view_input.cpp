// The mouse and the keyboard in a GraphView.
#include "ui/graph/graph_view.h"

#include "ui/graph/view/painters.h"
#include "ui/kit/text.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

#include <cmath>

namespace nightjar::ui {
namespace {

constexpr double kWheelNotch = 120;

}  // namespace

std::optional<JobId> GraphView::jobAt(const QPointF& position) const {
    const auto point = viewport_.toLayout(position);
    if (position.y() < kHeadingHeight - 4 || point.x() < 0) return std::nullopt;
    const auto job = scene_.nearestIn(static_cast<std::size_t>(point.x() / kColumnPitch), point.y());
    const bool isHit = job && viewport_.cardRect(scene_.cardOf(*job)).adjusted(-2, -2, 2, 2).contains(position);
    return isHit ? job : std::nullopt;
}

void GraphView::choose(std::optional<JobId> job) {
    const auto name = job ? scene_.graph().job(*job).name : std::string();
    setSelectedJob(name);
    Q_EMIT jobSelected(name);
}

void GraphView::hover(std::optional<JobId> job) {
    if (std::exchange(scene_.hovered, job) == job) return;
    QToolTip::hideText();
    update();
}

/// Sideways it follows an edge where there is one.
void GraphView::step(int columns, int rows) {
    if (scene_.layout.spots.empty()) return;
    std::optional<JobId> next;
    if (!scene_.selected) {
        const auto sight = viewport_.toLayout(viewport_.room());
        next = scene_.nearestIn(columnsIn(scene_.layout, sight).first, sight.top());
    } else if (const auto& from = scene_.cardOf(*scene_.selected); rows != 0) {
        const auto& cards = scene_.layout.columns[static_cast<std::size_t>(from.column)].cards;
        const auto place = std::ranges::find(cards, scene_.layout.cardOf[from.job.index()]) - cards.begin() + rows;
        if (place >= 0 && place < std::ssize(cards)) next = scene_.layout.spots[cards.begin()[place]].job;
    } else {
        const auto distance = [&](JobId job) {
            return (middleOf(scene_.cardOf(job)) - middleOf(from)).manhattanLength();
        };
        for (const auto job : columns > 0 ? scene_.graph().children(from.job) : scene_.graph().parents(from.job)) {
            if (scene_.layout.cardOf[job.index()] == kNoSpot) continue;
            if (!next || distance(job) < distance(*next)) next = job;
        }
        if (!next) next = scene_.nearestIn(static_cast<std::size_t>(from.column + columns), from.y);
    }
    if (!next) return;
    choose(next);
    revealSelection();
}

bool GraphView::event(QEvent* event) {
    if (event->type() == QEvent::Leave) hover(std::nullopt);
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const auto job = jobAt(help->pos());
        QToolTip::showText(help->globalPos(), job ? plainToolTip(describeJob(*job)) : QString(), this);
        return true;
    }
    if (event->type() == QEvent::NativeGesture) {
        const auto* gesture = static_cast<QNativeGestureEvent*>(event);
        if (gesture->gestureType() == Qt::ZoomNativeGesture) zoomBy(1 + gesture->value(), gesture->position());
        return true;
    }
    return QWidget::event(event);
}

void GraphView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::RightButton) dragPosition_ = event->position();
}

void GraphView::mouseMoveEvent(QMouseEvent* event) {
    if (!dragPosition_) {
        hover(jobAt(event->position()));
        return;
    }
    const auto distance = event->position() - *dragPosition_;
    if (!isPanning_ && distance.manhattanLength() < QApplication::startDragDistance()) return;
    isPanning_ = true;
    setCursor(Qt::ClosedHandCursor);
    dragPosition_ = event->position();
    viewport_.panBy(distance);
    movedByUser();
}

void GraphView::mouseReleaseEvent(QMouseEvent* event) {
    if (dragPosition_ && !isPanning_ && event->button() == Qt::LeftButton) choose(jobAt(event->position()));
    dragPosition_.reset();
    isPanning_ = false;
    unsetCursor();
}

void GraphView::mouseDoubleClickEvent(QMouseEvent* event) {
    const auto job = jobAt(event->position());
    if (!job || event->button() != Qt::LeftButton) return;
    choose(job);
    revealSelection();
    Q_EMIT jobActivated();
}

void GraphView::wheelEvent(QWheelEvent* event) {
    if (event->modifiers() & Qt::ControlModifier) {
        zoomBy(std::pow(kZoomStep, event->angleDelta().y() / kWheelNotch), event->position());
        return;
    }
    const QPointF distance = event->pixelDelta().isNull() ? event->angleDelta() * 0.7 : event->pixelDelta();
    viewport_.panBy(event->modifiers() & Qt::ShiftModifier ? distance.transposed() : distance);
    movedByUser();
}

void GraphView::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
        case Qt::Key_Left:
            return step(-1, 0);
        case Qt::Key_Right:
            return step(1, 0);
        case Qt::Key_Up:
            return step(0, -1);
        case Qt::Key_Down:
            return step(0, 1);
        case Qt::Key_PageUp:
        case Qt::Key_PageDown:
            viewport_.panBy({0, viewport_.room().height() * (event->key() == Qt::Key_PageUp ? 1 : -1)});
            return movedByUser();
        case Qt::Key_Plus:
        case Qt::Key_Equal:
            return zoomBy(kZoomStep);
        case Qt::Key_Minus:
            return zoomBy(1 / kZoomStep);
        case Qt::Key_0:
            return zoomBy(1 / viewport_.scale());
        case Qt::Key_F:
            return fit();
        case Qt::Key_Escape:
            return choose(std::nullopt);
        case Qt::Key_Return:
        case Qt::Key_Enter:
            if (scene_.selected) Q_EMIT jobActivated();
            return;
        default:
            return QWidget::keyPressEvent(event);
    }
}

void GraphView::contextMenuEvent(QContextMenuEvent* event) {
    const bool isByMouse = event->reason() == QContextMenuEvent::Mouse;
    const auto job = isByMouse ? jobAt(event->pos()) : scene_.selected;
    if (!job) return;
    choose(job);
    Q_EMIT menuRequested(isByMouse ? event->globalPos() : mapToGlobal(cardRect(selectedJob_).center()));
}

}  // namespace nightjar::ui
