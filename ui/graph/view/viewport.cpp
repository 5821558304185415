#include "ui/graph/view/viewport.h"

#include <algorithm>
#include <cmath>

namespace nightjar::ui {
namespace {

constexpr double kLargestScale = 2;
constexpr double kWidestStretch = 1.15;

}  // namespace

void Viewport::setRoom(const QRectF& room) {
    room_ = QRectF(room.topLeft(), room.size().expandedTo({1, 1}));
}

void Viewport::setContent(const QSizeF& size) {
    content_ = size.expandedTo({1, 1});
}

double Viewport::widthScale() const {
    return std::max(scale_, std::min(kWidestStretch, room_.width() / content_.width()));
}

double Viewport::fittingScale() const {
    return std::min({1.0, room_.width() / content_.width(), room_.height() / content_.height()});
}

bool Viewport::showsAll() const {
    const QRectF whole(origin_, toWidget({content_.width(), content_.height()}));
    return room_.adjusted(-16, -16, 16, 40).contains(whole);
}

QPointF Viewport::toWidget(const QPointF& point) const {
    return origin_ + QPointF(point.x() * widthScale(), point.y() * scale_);
}

QPointF Viewport::toLayout(const QPointF& point) const {
    return {(point.x() - origin_.x()) / widthScale(), (point.y() - origin_.y()) / scale_};
}

QRectF Viewport::toLayout(const QRectF& rect) const {
    return {toLayout(rect.topLeft()), toLayout(rect.bottomRight())};
}

QRectF Viewport::cardRect(const Spot& spot) const {
    const auto corner = toWidget({spot.column * kColumnPitch, spot.y - kCardHeight / 2});
    const double width = std::max(1.0, std::round(kCardWidth * widthScale()));
    const double height = kCardHeight * scale_;
    if (height < 8) return {std::round(corner.x()), corner.y(), width, std::max(1.0, height)};
    return {std::round(corner.x()), std::round(corner.y()), width, std::round(height)};
}

void Viewport::zoomTo(double scale, const QPointF& anchor) {
    const auto held = toLayout(anchor);
    scale_ = std::clamp(scale, std::min(fittingScale(), 0.25), kLargestScale);
    panBy(anchor - toWidget(held));
}

void Viewport::panBy(const QPointF& distance) {
    origin_ += distance;
    keepInSight();
}

void Viewport::centreOn(const QPointF& layoutPoint) {
    panBy(room_.center() - toWidget(layoutPoint));
}

void Viewport::reveal(const Spot& spot) {
    const auto card = cardRect(spot);
    if (room_.adjusted(-2, -2, 2, 2).contains(card)) return;
    if (!room_.adjusted(-kColumnPitch, -2 * kCardHeight, kColumnPitch, 2 * kCardHeight).intersects(card)) {
        centreOn(middleOf(spot));
        return;
    }
    const auto shortfall = [](double start, double end, double roomStart, double roomEnd) {
        return start < roomStart ? roomStart - start : std::min(0.0, roomEnd - end);
    };
    panBy({shortfall(card.left(), card.right(), room_.left(), room_.right()),
           shortfall(card.top(), card.bottom(), room_.top(), room_.bottom())});
}

void Viewport::showFromStart(double scale) {
    scale_ = scale;
    origin_ = room_.topLeft();
}

void Viewport::keepInSight() {
    const auto held = [](double origin, double length, double roomStart, double roomLength) {
        const double spare = roomLength / 2;
        return std::clamp(origin, roomStart + std::min(spare, length / 2) - length,
                          roomStart + std::max(spare, roomLength - length));
    };
    origin_ = {held(origin_.x(), content_.width() * widthScale(), room_.left(), room_.width()),
               held(origin_.y(), content_.height() * scale_, room_.top(), room_.height())};
}

}  // namespace nightjar::ui
