// Times the graph's layout and its frames on a generated warehouse, and writes the same edges for Graphviz.
#include "ui/graph/graph_view.h"
#include "ui/kit/theme.h"

#include <QApplication>
#include <QGraphicsScene>
#include <QGraphicsSimpleTextItem>
#include <QGraphicsView>
#include <QWheelEvent>

#include <fmt/format.h>
#include <fmt/os.h>

#include <ctime>
#include <random>
#include <set>

using namespace nightjar;

namespace {

constexpr int kFrames = 40;
constexpr QSize kViewSize(1024, 760);

/// Four layers of games' tables. Most edges stay within a game; a few cross games, or leave a hub.
Graph warehouseOf(std::size_t count) {
    constexpr std::array kLayers{"1ods", "2dwd", "3dws", "4ads"};
    constexpr std::size_t kJobsPerGame = 15;
    const std::size_t perLayer = count / kLayers.size();
    std::mt19937 dice(1);
    std::vector<Job> jobs;
    std::set<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t job = 0; job < perLayer * kLayers.size(); ++job) {
        jobs.push_back({.name = fmt::format("{}/table_{:06}", kLayers[job / perLayer], job)});
        if (job < perLayer) continue;
        const std::size_t below = (job / perLayer - 1) * perLayer;
        const std::size_t game = job % perLayer / kJobsPerGame * kJobsPerGame;
        for (auto inputs = 1 + dice() % 3; inputs > 0; --inputs) {
            const auto kind = dice() % 12;
            const auto place = kind == 0 ? dice() % 3 : kind == 1 ? dice() : game + dice() % kJobsPerGame;
            pairs.emplace(below + place % perLayer, job);
        }
    }
    std::vector<Edge> edges;
    for (const auto& [from, to] : pairs) edges.push_back({JobId(from), JobId(to), {}});
    return {std::move(jobs), std::move(edges)};
}

template <class Work>
double processorMilliseconds(Work work) {
    const auto start = std::clock();
    work();
    return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void layOut(const Graph& graph, const char* dotFile) {
    ui::GraphLayout layout;
    const double time = processorMilliseconds([&] { layout = ui::layOutGraph(graph, graph.ids()); });
    auto file = fmt::output_file(dotFile);
    file.print("digraph {{ rankdir=LR; splines=false; node [shape=box];\n");
    for (const auto& edge : graph.edges()) {
        if (!layout.isHub[edge.from.index()]) file.print("{} -> {};\n", edge.from.value, edge.to.value);
    }
    file.print("}}\n");
    fmt::print("{:.1f} {}\n", time, layout.crossings);
}

/// The peer: the same picture as an item for each card, name and link in Qt's own scene.
void fillScene(QGraphicsScene& scene, const Graph& graph, const ui::GraphLayout& layout) {
    const QPointF half(ui::kCardWidth / 2, ui::kCardHeight / 2);
    for (const auto& column : layout.columns) {
        for (const auto& [from, to] : column.links) {
            const auto start = ui::middleOf(layout.spots[from]) + QPointF(half.x(), 0);
            const auto end = ui::middleOf(layout.spots[to]) - QPointF(half.x(), 0);
            QPainterPath curve(start);
            curve.cubicTo(start + QPointF(ui::kColumnGap / 2, 0), end - QPointF(ui::kColumnGap / 2, 0), end);
            scene.addPath(curve, QPen(Qt::gray, 1.4));
        }
        for (const auto card : column.cards) {
            const auto middle = ui::middleOf(layout.spots[card]);
            scene.addRect({middle - half, middle + half}, QPen(Qt::gray), Qt::white);
            scene.addSimpleText(QString::fromStdString(graph.job(layout.spots[card].job).name))->setPos(middle - half);
        }
    }
}

void turnWheel(QWidget& view, int notches, Qt::KeyboardModifiers modifiers) {
    QWheelEvent event(view.rect().center(), {}, {}, {0, 120 * notches}, {}, modifiers, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&view, &event);
}

void timeFrames(Graph graph) {
    ui::applyTheme(ui::ThemeChoice::Light);
    const auto revision = std::make_shared<const Revision>(Revision{.graph = std::move(graph)});
    ui::GraphView view;
    view.resize(kViewSize);
    view.show();
    view.setRevision(revision);
    view.setCaptions([](JobId) { return ui::JobCaption{"etl1 · 6 min left", 0.5}; });
    while (view.isLayingOut()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);

    QGraphicsScene scene;
    fillScene(scene, revision->graph, view.scene().layout);
    QGraphicsView peer(&scene);
    peer.setRenderHint(QPainter::Antialiasing);
    peer.resize(kViewSize);
    peer.show();
    QApplication::processEvents();

    std::vector states(revision->graph.size(), JobState::Waiting);
    turnWheel(view, -200, {});
    for (const int notches : {1, -4, -6, -60}) {
        turnWheel(view, notches, Qt::ControlModifier);
        const double ours = processorMilliseconds([&] {
            for (int frame = 0; frame < kFrames; ++frame) {
                states[static_cast<std::size_t>(frame)] = notches % 2 ? JobState::Running : JobState::Succeeded;
                view.setStates(states);
                turnWheel(view, frame % 2 ? 1 : -1, {});
                view.repaint();
            }
        });
        const auto& viewport = view.viewport();
        peer.setTransform(QTransform::fromScale(viewport.widthScale(), viewport.scale()));
        peer.centerOn(viewport.toLayout(viewport.room().center()));
        peer.viewport()->repaint();  // Its first frame builds an index.
        const double theirs = processorMilliseconds([&] { peer.viewport()->repaint(); });
        fmt::print("{} jobs at {:5.1f}%: {:5.1f} ms a frame, {:.1f} times as fast as a plain QGraphicsView\n",
                   states.size(), 100 * viewport.scale(), ours / kFrames, theirs * kFrames / ours);
    }
}

}  // namespace

int main(int argumentCount, char** arguments) {
    const QApplication application(argumentCount, arguments);
    if (argumentCount < 2) {
        fmt::print(stderr, "usage: bench_window JOBS [DOT_FILE]\n");
        return 2;
    }
    auto graph = warehouseOf(std::stoul(arguments[1]));
    if (argumentCount > 2) {
        layOut(graph, arguments[2]);
    } else {
        timeFrames(std::move(graph));
    }
}
