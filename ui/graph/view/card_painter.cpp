#include "ui/graph/view/painters.h"
#include "ui/kit/icons.h"
#include "ui/kit/state_look.h"
#include "ui/kit/text.h"

#include <QCoreApplication>
#include <QPainter>
#include <QPixmapCache>

#include <cmath>

namespace nightjar::ui {
namespace {

struct CardColours {
    QColor fill;
    QColor border;
    QColor caption;
    bool isDashed = false;
};

CardColours cardColours(const GraphScene& scene, JobId job) {
    const auto faint = colourOf(Tone::Faint);
    if (!scene.looks.tints.empty()) {
        const auto tint = scene.tintOf(job);
        if (!tint.isValid()) return {theme().surface, theme().outline, faint};
        return {mixed(theme().surface, tint, 0.24), mixed(theme().surface, tint, 0.8), colourOf(Tone::Muted)};
    }
    const auto state = scene.stateOf(job);
    switch (const auto tone = toneOf(state)) {
        case Tone::Success:
            return {theme().surface, theme().outline, faint};
        case Tone::Running:
            return {theme().surface, washOf(tone, 0.55), faint};
        case Tone::Waiting:
            return {mixed(theme().surface, theme().ground, 0.45), theme().outline, faint, state != JobState::Waiting};
        default:
            return {washOf(tone, 0.07), washOf(tone, isFailure(state) ? 1 : 0.75), colourOf(tone), !isFailure(state)};
    }
}

QFont scaledFont(TextStyle style, double scale, int leastPixels) {
    auto font = fontOf(style);
    font.setPixelSize(std::max(leastPixels, qRound(font.pixelSize() * scale)));
    return font;
}

int leastNameSize(double scale) {
    return scale < 0.4 ? 10 : scale < 0.76 ? 11 : 12;
}

class CardPainter {
public:
    CardPainter(QPainter& painter, const GraphScene& scene, double scale)
        : painter_(painter),
          scene_(scene),
          scale_(scale),
          hasCaptions_(scale >= kCaptionScale),
          radius_(std::max(3.0, 7 * scale)),
          iconSide_(std::max(hasCaptions_ ? 12.0 : 10.0, std::round(14 * scale))),
          folderFont_(scaledFont(TextStyle::Body, scale, leastNameSize(scale))),
          nameFont_(scaledFont(TextStyle::Strong, scale, leastNameSize(scale))),
          captionFont_(scaledFont(TextStyle::Caption, scale, 10)),
          badgeFont_(scaledFont(TextStyle::Caption, scale * 10 / 11, 9)) {}

    void paint(JobId id, const QRectF& rect) {
        const auto& job = scene_.graph().job(id);
        auto colours = cardColours(scene_, id);
        if (scene_.hovered == id) colours.border = washOf(Tone::Accent, 0.7);
        paintFrame(rect, colours);

        const auto caption = scene_.captionOf(id);
        const bool isTwoLines = hasCaptions_ && !caption.text.isEmpty();
        const double inset = std::round(std::clamp(0.055 * rect.width(), 4.0, std::max(7.0, 11 * scale_)));
        QRectF line(rect.left() + inset, rect.top(), rect.width() - 1.6 * inset, rect.height());
        if (isTwoLines)
            line = QRectF(line.left(), rect.top() + 0.1 * rect.height(), line.width(), 0.46 * rect.height());

        const auto look = lookOf(scene_.stateOf(id));
        paintIcon(painter_, iconSquare(line.left(), line, iconSide_), look.icon, colourOf(look.tone));
        line.setLeft(std::round(line.left() + iconSide_ + 0.7 * inset));
        if (isTwoLines) {
            painter_.setFont(captionFont_);
            painter_.setPen(colours.caption);
            painter_.drawText(line.translated(0, 0.36 * rect.height()), Qt::AlignVCenter,
                              QFontMetricsF(captionFont_).elidedText(caption.text, Qt::ElideRight, line.width()));
        }
        if (!job.unresolved.empty()) {
            line.setRight(line.right() - iconSide_);
            paintIcon(painter_, iconSquare(line.right() + 1, line, iconSide_ - 2),
                      QStringLiteral("exclamation-triangle-fill"), colourOf(Tone::Warning));
        }
        if (caption.isOnHold) {
            line.setRight(line.right() - iconSide_ - 2);
            paintIcon(painter_, iconSquare(line.right() + 2, line, iconSide_), QStringLiteral("pause-circle-fill"),
                      colourOf(Tone::Warning));
        }
        paintName(toQt(job.name), line);
        if (caption.progress) paintProgress(rect, *caption.progress);
    }

    void paintBadge(JobId id, const QRectF& card) {
        const auto text = badgeText(id);
        if (text.isEmpty()) return;
        const bool isHub = scene_.layout.isHub[id.index()];
        const auto ink = isHub ? theme().surface : colourOf(Tone::Muted);
        const double height = std::round(std::max(hasCaptions_ ? 12.0 : 10.0, 16 * scale_));
        const QFontMetricsF metrics(badgeFont_);
        const auto shown = hasCaptions_ ? metrics.elidedText(text, Qt::ElideMiddle, 0.72 * card.width()) : QString();
        const double width = hasCaptions_ ? std::ceil(metrics.horizontalAdvance(shown) + 1.55 * height) : 1.25 * height;
        const QRectF badge(card.right() - width - 8 * scale_, card.top() - std::round(0.7 * height), width, height);

        painter_.setPen(Qt::NoPen);
        painter_.setBrush(isHub ? washOf(Tone::Text, 0.86) : mixed(theme().track, theme().outline, 0.25));
        painter_.drawRoundedRect(badge, height / 2, height / 2);
        paintIcon(painter_, iconSquare(badge.left() + 0.32 * height, badge, std::round(0.56 * height)),
                  QStringLiteral("share-fill"), ink);
        painter_.setFont(badgeFont_);
        painter_.setPen(ink);
        painter_.drawText(badge.adjusted(1.12 * height, 0, 0, 0), Qt::AlignVCenter, shown);
    }

private:
    /// An antialiased, rounded frame costs far more to draw than to copy, and few of them differ.
    void paintFrame(const QRectF& rect, const CardColours& colours) {
        const double ratio = painter_.device()->devicePixelRatioF();
        const auto key = QString::asprintf("card %g %g %g %x %x %d", rect.width(), rect.height(), ratio,
                                           colours.fill.rgb(), colours.border.rgb(), colours.isDashed);
        QPixmap frame;
        if (!QPixmapCache::find(key, &frame)) {
            frame = QPixmap(((rect.size() + QSizeF(0, 2)) * ratio).toSize());
            frame.setDevicePixelRatio(ratio);
            frame.fill(Qt::transparent);
            QPainter painter(&frame);
            painter.setRenderHint(QPainter::Antialiasing);
            const QRectF outline(0.5, 0.5, rect.width() - 1, rect.height() - 1);
            painter.setPen(Qt::NoPen);
            painter.setBrush(QColor(16, 20, 40, 14));
            painter.drawRoundedRect(outline.translated(0, 1.5), radius_, radius_);
            QPen border(colours.border);
            if (colours.isDashed) border.setDashPattern({3, 3});
            painter.setPen(border);
            painter.setBrush(colours.fill);
            painter.drawRoundedRect(outline, radius_, radius_);
            painter.end();
            QPixmapCache::insert(key, frame);
        }
        painter_.drawPixmap(rect.topLeft(), frame);
    }

    /// The folder is shown only where the whole name fits.
    void paintName(const QString& name, QRectF line) {
        const auto stemStart = name.lastIndexOf(u'/') + 1;
        const auto folder = name.left(stemStart);
        const auto stem = name.mid(stemStart);
        const QFontMetricsF metrics(nameFont_);
        const double folderWidth = QFontMetricsF(folderFont_).horizontalAdvance(folder);
        if (folderWidth + metrics.horizontalAdvance(stem) <= line.width()) {
            painter_.setFont(folderFont_);
            painter_.setPen(colourOf(Tone::Faint));
            painter_.drawText(line, Qt::AlignVCenter, folder);
            line.setLeft(line.left() + folderWidth);
        }
        painter_.setFont(nameFont_);
        painter_.setPen(colourOf(Tone::Text));
        painter_.drawText(line, Qt::AlignVCenter, metrics.elidedText(stem, Qt::ElideMiddle, line.width() + 1));
    }

    void paintProgress(const QRectF& rect, double progress) {
        const double length = (rect.width() - 2 * radius_) * std::clamp(progress, 0.0, 1.0);
        painter_.fillRect(QRectF(rect.left() + radius_, rect.bottom() - 3, length, 2), colourOf(Tone::Running));
    }

    [[nodiscard]] QString badgeText(JobId id) const {
        const auto& graph = scene_.graph();
        if (scene_.layout.isHub[id.index()]) {
            return QCoreApplication::translate("GraphView", "hub · feeds %1")
                .arg(numberText(graph.children(id).size()));
        }
        QStringList hubs;
        for (const auto parent : graph.parents(id)) {
            if (scene_.layout.isHub[parent.index()]) hubs.append(toQt(graph.job(parent).name).section(u'/', -1));
        }
        return hubs.size() > 1 ? QStringLiteral("%1 +%2").arg(hubs.first(), QString::number(hubs.size() - 1))
                               : hubs.value(0);
    }

    QPainter& painter_;
    const GraphScene& scene_;
    double scale_;
    bool hasCaptions_;
    double radius_;
    double iconSide_;
    QFont folderFont_, nameFont_, captionFont_, badgeFont_;
};

/// Failures are drawn last and never thinner than can be seen: one in ten thousand must still stand out.
void paintBlocks(QPainter& painter, const GraphScene& scene, const Viewport& viewport,
                 std::span<const SpotIndex> cards) {
    std::vector<SpotIndex> failures;
    for (const auto index : cards) {
        const auto& spot = scene.layout.spots[index];
        if (isFailure(scene.stateOf(spot.job))) failures.push_back(index);
        painter.fillRect(viewport.cardRect(spot), scene.blockColourOf(spot.job));
    }
    for (const auto index : failures) {
        const auto& spot = scene.layout.spots[index];
        painter.fillRect(viewport.cardRect(spot).adjusted(-1, -1, 1, 1), scene.blockColourOf(spot.job));
    }
}

}  // namespace

void paintCards(QPainter& painter, const GraphScene& scene, const Viewport& viewport, const QRect& area) {
    const auto sight = viewport.toLayout(QRectF(area));
    const auto [first, end] = columnsIn(scene.layout, sight);
    const bool isReadable = viewport.scale() >= kNameScale;
    CardPainter cardPainter(painter, scene, viewport.scale());

    painter.setRenderHint(QPainter::Antialiasing, isReadable);
    for (auto column = first; column < end; ++column) {
        const auto cards = scene.cardsBetween(column, sight.top(), sight.bottom() + kRowGap);
        if (!isReadable) {
            paintBlocks(painter, scene, viewport, cards);
            continue;
        }
        for (const auto index : cards) {
            const auto& spot = scene.layout.spots[index];
            cardPainter.paint(spot.job, viewport.cardRect(spot));
            cardPainter.paintBadge(spot.job, viewport.cardRect(spot));
        }
    }
    if (!scene.selected) return;
    const auto card = viewport.cardRect(scene.cardOf(*scene.selected));
    const double radius = std::max(3.0, 7 * viewport.scale()) + 3;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colourOf(Tone::Accent), 2));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(card.adjusted(-3, -3, 3, 3), radius, radius);
    if (isReadable) cardPainter.paintBadge(*scene.selected, card);
}

}  // namespace nightjar::ui
