#include "ui/graph/graph_view.h"

#include "ui/graph/view/minimap.h"
#include "ui/graph/view/painters.h"
#include "ui/kit/buttons.h"
#include "ui/kit/panels.h"
#include "ui/kit/state_look.h"
#include "ui/kit/text.h"

#include <QPainter>
#include <QtConcurrentRun>

namespace nightjar::ui {
namespace {

constexpr int kZoomBarRoom = 54;

/// A graph that would be smaller than this when fitted opens at a scale that can be read instead.
constexpr double kSmallestOpeningScale = 0.3;
constexpr double kReadingScale = 0.8;

std::vector<JobId> jobsInScope(const Graph& graph, GraphScope scope, const std::string& name) {
    const auto job = graph.find(name);
    if (scope == GraphScope::All || !job) return {graph.ids().begin(), graph.ids().end()};
    auto jobs = scope == GraphScope::Upstream ? graph.upstreamOf(*job) : graph.downstreamOf(*job);
    jobs.insert(std::ranges::lower_bound(jobs, *job), *job);
    return jobs;
}

}  // namespace

GraphView::GraphView(QWidget* parent) : QWidget(parent), minimap_(new Minimap(scene_, viewport_, this)) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(360, 200);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAccessibleName(tr("Graph of jobs"));
    minimap_->hide();
    connect(minimap_, &Minimap::pointed, this, [this](const QPointF& point) {
        viewport_.centreOn(point);
        movedByUser();
    });
    addZoomBar();
}

void GraphView::addZoomBar() {
    auto* out = Button::iconOnly(QStringLiteral("dash-lg"), tr("Zoom out"));
    auto* in = Button::iconOnly(QStringLiteral("plus-lg"), tr("Zoom in"));
    auto* whole = new Button(tr("Fit"), ButtonKind::Quiet);
    zoomLevel_ = new Button({}, ButtonKind::Quiet);
    zoomLevel_->setFixedSize(54, 26);
    zoomLevel_->setToolTip(tr("Zoom to 100%"));
    whole->setFixedHeight(26);

    connect(out, &Button::clicked, this, [this] { zoomBy(1 / kZoomStep); });
    connect(in, &Button::clicked, this, [this] { zoomBy(kZoomStep); });
    connect(zoomLevel_, &Button::clicked, this, [this] { zoomBy(1 / viewport_.scale()); });
    connect(whole, &Button::clicked, this, &GraphView::fit);

    auto* bar = new Card({}, this);
    auto* row = rowLayout(0);
    for (auto* part : std::initializer_list<QWidget*>{out, zoomLevel_, in, new Divider(Qt::Vertical), whole}) {
        row->addWidget(part);
    }
    bar->body()->setContentsMargins(2, 2, 2, 2);
    bar->body()->addLayout(row);
    bar->setAttribute(Qt::WA_NoMousePropagation);
    bar->adjustSize();
    zoomBar_ = bar;
}

void GraphView::setRevision(RevisionPtr revision) {
    const bool isNew = revision != scene_.looks.revision;
    scene_.looks = {.revision = std::move(revision)};
    if (isNew) requestLayout();
}

void GraphView::setStates(std::vector<JobState> states) {
    if (states != scene_.looks.states) minimap_->redraw();
    scene_.looks.states = std::move(states);
    update();
}

void GraphView::setCaptions(std::function<JobCaption(JobId)> captions) {
    scene_.looks.captions = std::move(captions);
    update();
}

void GraphView::setTints(std::vector<QColor> tints) {
    scene_.looks.tints = std::move(tints);
    minimap_->redraw();
    update();
}

void GraphView::setScope(GraphScope scope, const std::string& job) {
    if (scope == scope_ && (scope == GraphScope::All || job == scopeJob_)) return;
    scope_ = scope;
    scopeJob_ = job;
    framing_ = Framing::Opening;
    requestLayout();
}

void GraphView::requestLayout() {
    std::exchange(layoutStop_, {}).request_stop();
    const auto revision = scene_.looks.revision;
    if (!revision) {
        layoutAnswer_.drop();
        adoptLayout(nullptr, {});
        return;
    }
    const auto work = [revision, scope = scope_, job = scopeJob_, stop = layoutStop_.get_token()] {
        return layOutGraph(revision->graph, jobsInScope(revision->graph, scope, job), stop);
    };
    layoutAnswer_.await(QtConcurrent::run(work),
                        [this, revision](GraphLayout layout) { adoptLayout(revision, std::move(layout)); });
}

void GraphView::adoptLayout(RevisionPtr revision, GraphLayout layout) {
    const auto before = cardRect(selectedJob_);
    scene_.revision = std::move(revision);
    scene_.layout = std::move(layout);
    scene_.hovered.reset();
    scene_.selected = scene_.findShown(selectedJob_);
    scene_.explainedParent = scene_.findShown(explainedParent_);
    viewport_.setContent({scene_.layout.width, scene_.layout.height});
    minimap_->redraw();
    if (framing_ == Framing::Free) {
        // The job that the user is looking at holds still, and the others move around it.
        const bool holds = scene_.selected && before.intersects(rect());
        viewport_.panBy(holds ? before.topLeft() - cardRect(selectedJob_).topLeft() : QPoint());
    }
    frame();
    if (std::exchange(revealsAfterLayout_, false)) revealSelection();
}

void GraphView::frame() {
    const double fitting = viewport_.fittingScale();
    if (framing_ == Framing::Opening && fitting < kSmallestOpeningScale) {
        viewport_.showFromStart(kReadingScale);
        // The top of a tall graph's first column may well be empty.
        const auto start = scene_.selected ? scene_.selected : scene_.nearestIn(0, 0);
        if (start) viewport_.reveal(scene_.cardOf(*start));
    } else if (framing_ != Framing::Free) {
        viewport_.showFromStart(fitting);
    }
    viewportChanged();
}

void GraphView::fit() {
    framing_ = Framing::Fitted;
    frame();
}

void GraphView::setSelectedJob(const std::string& job) {
    selectedJob_ = job;
    scene_.selected = scene_.findShown(job);
    setAccessibleDescription(scene_.selected ? describeJob(*scene_.selected) : QString());
    update();
}

void GraphView::setExplainedParent(const std::string& job) {
    explainedParent_ = job;
    scene_.explainedParent = scene_.findShown(job);
    update();
}

void GraphView::revealSelection() {
    revealsAfterLayout_ = isLayingOut();
    if (!scene_.selected || isLayingOut()) return;
    const auto& card = scene_.cardOf(*scene_.selected);
    if (viewport_.scale() < kNameScale) {
        viewport_.zoomTo(kReadingScale, viewport_.room().center());
        viewport_.centreOn(middleOf(card));
    } else if (viewport_.showsAll()) {
        return;
    }
    viewport_.reveal(card);
    if (minimap_->geometry().intersects(cardRect(selectedJob_))) viewport_.centreOn(middleOf(card));
    movedByUser();
}

QRect GraphView::cardRect(const std::string& job) const {
    const auto id = scene_.findShown(job);
    return id ? viewport_.cardRect(scene_.cardOf(*id)).toAlignedRect() : QRect();
}

QString GraphView::describeJob(JobId id) const {
    const auto& job = scene_.graph().job(id);
    QStringList lines{toQt(job.name), lookOf(scene_.stateOf(id)).word, scene_.captionOf(id).text};
    if (lines[2].startsWith(lines[1])) lines.removeAt(1);
    if (!job.unresolved.empty()) lines.append(tr("Some of its SQL could not be followed, so it may lack an edge."));
    lines.removeAll(QString());
    return lines.join(u'\n');
}

void GraphView::zoomBy(double factor, const QPointF& anchor) {
    viewport_.zoomTo(viewport_.scale() * factor, anchor);
    movedByUser();
}

void GraphView::zoomBy(double factor) {
    const QRectF card = cardRect(selectedJob_);
    const QRectF whole(viewport_.toWidget({0, 0}), viewport_.toWidget({scene_.layout.width, scene_.layout.height}));
    zoomBy(factor, card.intersects(rect()) ? card.center() : (whole & viewport_.room()).center());
}

void GraphView::movedByUser() {
    framing_ = Framing::Free;
    viewportChanged();
}

void GraphView::viewportChanged() {
    const bool hasMap = !scene_.layout.spots.empty() && !viewport_.showsAll();
    const int bottom = height() - 14;
    minimap_->setVisible(hasMap);
    minimap_->move(width() - kPageMargin - minimap_->width(), bottom - minimap_->height());
    zoomBar_->move(kPageMargin, bottom - zoomBar_->height());
    const double percent = 100 * viewport_.scale();
    zoomLevel_->setText(tr("%1%").arg(QLocale().toString(percent, 'f', percent < 1 ? 1 : 0)));
    update();
}

void GraphView::resizeEvent(QResizeEvent*) {
    viewport_.setRoom(rect().adjusted(kPageMargin, kHeadingHeight + 12, -kPageMargin, -kZoomBarRoom));
    frame();
}

void GraphView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().ground);
    if (!scene_.revision) return;
    paintGround(painter, viewport_, rect());
    paintEdges(painter, scene_, viewport_, rect());
    paintCards(painter, scene_, viewport_, rect());
    paintHeadings(painter, scene_, viewport_, rect());
}

}  // namespace nightjar::ui

#include "moc_graph_view.cpp"
