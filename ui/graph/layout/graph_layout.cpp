#include "ui/graph/layout/graph_layout.h"

#include "ui/graph/layout/columns.h"
#include "ui/graph/layout/layers.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace nightjar::ui {
namespace {

/// Bounds the lanes of one job, so that a deep graph does not need jobs times depth of them.
constexpr int kLongestLanes = 16;
constexpr std::size_t kFewestLooseForGrid = 4;
constexpr double kLooseHeadingRoom = 112;

class LayoutBuilder {
public:
    LayoutBuilder(const Graph& graph, std::span<const JobId> shown)
        : graph_(graph), shown_(shown), columnOf_(chooseColumns(graph, shown)) {
        layout_.cardOf.assign(graph.size(), kNoSpot);
        layout_.isHub.resize(graph.size());
    }

    GraphLayout build(const std::stop_token& stop) {
        std::vector<JobId> joined;
        std::vector<JobId> loose;
        for (const auto job : shown_) {
            const bool hasEdge = countShown(graph_.parents(job)) + countShown(graph_.children(job)) > 0;
            (hasEdge ? joined : loose).push_back(job);
        }
        if (loose.size() < kFewestLooseForGrid) {
            joined.assign(shown_.begin(), shown_.end());
            loose.clear();
        }

        for (const auto job : joined) layout_.cardOf[job.index()] = addSpot({.job = job, .column = columnOf(job)});
        for (const auto job : joined) routeEdgesFrom(job);
        layout_.crossings = untangle(layers_, layout_.spots, stop);
        layout_.height = settleHeights(layers_, layout_.spots);
        for (const auto& column : layers_.columns) layout_.columns.push_back(describeColumn(column));
        addGrid(loose);
        layout_.width = std::max(0.0, static_cast<double>(layout_.columns.size()) * kColumnPitch - kColumnGap);
        return std::move(layout_);
    }

private:
    [[nodiscard]] int columnOf(JobId job) const { return columnOf_[job.index()]; }
    [[nodiscard]] std::size_t countShown(std::span<const JobId> jobs) const {
        return static_cast<std::size_t>(std::ranges::count_if(jobs, [&](JobId job) { return columnOf(job) >= 0; }));
    }

    SpotIndex addSpot(const Spot& spot) {
        const auto index = static_cast<SpotIndex>(layout_.spots.size());
        const auto column = static_cast<std::size_t>(spot.column);
        layout_.spots.push_back(spot);
        if (column >= layers_.columns.size()) layers_.columns.resize(column + 1);
        layers_.columns[column].push_back(index);
        layers_.left.emplace_back();
        layers_.right.emplace_back();
        return index;
    }

    void link(SpotIndex from, SpotIndex to) {
        layers_.right[from].push_back(to);
        layers_.left[to].push_back(from);
    }

    void routeEdgesFrom(JobId job) {
        const auto hubSize = std::clamp<std::size_t>(shown_.size() / 6, 8, 20);
        const bool isHub = countShown(graph_.children(job)) >= hubSize;
        layout_.isHub[job.index()] = isHub;
        std::vector<SpotIndex> trunk{layout_.cardOf[job.index()]};
        for (const auto child : graph_.children(job)) {
            if (columnOf(child) < 0) continue;
            const int span = columnOf(child) - columnOf(job);
            if (span <= 0 || isHub || span > kLongestLanes) {
                const auto cause = span <= 0 ? DirectCause::Cycle : isHub ? DirectCause::Hub : DirectCause::Long;
                layout_.directEdges.push_back({job, child, cause});
                continue;
            }
            while (std::ssize(trunk) < span) {
                const auto feeder = trunk.back();
                trunk.push_back(addSpot({.job = job, .column = layout_.spots[feeder].column + 1, .feeder = feeder}));
                link(feeder, trunk.back());
            }
            link(trunk[static_cast<std::size_t>(span) - 1], layout_.cardOf[child.index()]);
        }
    }

    [[nodiscard]] LayoutColumn describeColumn(const std::vector<SpotIndex>& spots) const {
        LayoutColumn column;
        std::map<std::string, std::size_t> jobsIn;
        for (const auto spot : spots) {
            for (const auto end : layers_.right[spot]) column.links.push_back({spot, end});
            if (layout_.spots[spot].isLane()) continue;
            column.cards.push_back(spot);
            const auto folder = topFolderOf(graph_.job(layout_.spots[spot].job).name);
            if (!folder.empty()) ++jobsIn[std::string(folder)];
        }
        column.jobCount = column.cards.size();
        for (const auto& entry : jobsIn) column.folders.push_back(entry.first);
        std::ranges::stable_sort(column.folders, std::greater(), [&](const auto& folder) { return jobsIn[folder]; });
        return column;
    }

    void addGrid(const std::vector<JobId>& loose) {
        if (loose.empty()) return;
        const auto squarish = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(loose.size()) / 2.5)));
        const auto across = std::min(loose.size(), std::max(layout_.columns.size(), squarish));
        const double top = layout_.spots.empty() ? 0 : layout_.height + kLooseHeadingRoom;
        layout_.looseTop = top;
        layout_.columns.resize(std::max(layout_.columns.size(), across));
        for (std::size_t place = 0; place < loose.size(); ++place) {
            const std::size_t row = place / across;
            const double y = top + static_cast<double>(row) * (kCardHeight + kRowGap) + kCardHeight / 2;
            const auto spot = static_cast<SpotIndex>(layout_.spots.size());
            layout_.spots.push_back({.job = loose[place], .column = static_cast<int>(place % across), .y = y});
            layout_.cardOf[loose[place].index()] = spot;
            layout_.columns[place % across].cards.push_back(spot);
            layout_.height = y + kCardHeight / 2;
        }
    }

    const Graph& graph_;
    std::span<const JobId> shown_;
    std::vector<int> columnOf_;
    Layers layers_;
    GraphLayout layout_;
};

}  // namespace

GraphLayout layOutGraph(const Graph& graph, std::span<const JobId> shown, const std::stop_token& stop) {
    return LayoutBuilder(graph, shown).build(stop);
}

}  // namespace nightjar::ui
