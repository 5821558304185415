#include "ui/graph/view/graph_scene.h"

#include "ui/kit/state_look.h"

#include <algorithm>

namespace nightjar::ui {

std::optional<JobId> GraphScene::findShown(std::string_view name) const {
    const auto job = revision ? graph().find(name) : std::nullopt;
    return job && layout.cardOf[job->index()] != kNoSpot ? job : std::nullopt;
}

std::optional<JobId> GraphScene::idInLooks(JobId job) const {
    if (looks.revision == revision) return job;
    return looks.revision ? looks.revision->graph.find(graph().job(job).name) : std::nullopt;
}

JobState GraphScene::stateOf(JobId job) const {
    const auto id = idInLooks(job);
    return id && id->index() < looks.states.size() ? looks.states[id->index()] : JobState::Waiting;
}

QColor GraphScene::tintOf(JobId job) const {
    const auto id = idInLooks(job);
    return id && id->index() < looks.tints.size() ? looks.tints[id->index()] : QColor();
}

JobCaption GraphScene::captionOf(JobId job) const {
    const auto id = idInLooks(job);
    return id && looks.captions ? looks.captions(*id) : JobCaption{};
}

QColor GraphScene::blockColourOf(JobId job) const {
    if (!looks.tints.empty()) return tintOf(job).isValid() ? tintOf(job) : theme().outline;
    const auto tone = toneOf(stateOf(job));
    return tone == Tone::Waiting ? theme().edge : washOf(tone, tone == Tone::Danger ? 1 : 0.7);
}

std::span<const SpotIndex> GraphScene::cardsBetween(std::size_t column, double top, double bottom) const {
    const auto& cards = layout.columns[column].cards;
    const auto height = [this](SpotIndex spot) { return layout.spots[spot].y; };
    return {std::ranges::lower_bound(cards, top - kCardHeight / 2, {}, height),
            std::ranges::upper_bound(cards, bottom + kCardHeight / 2, {}, height)};
}

std::optional<JobId> GraphScene::nearestIn(std::size_t column, double y) const {
    if (column >= layout.columns.size() || layout.columns[column].cards.empty()) return std::nullopt;
    const auto distance = [&](SpotIndex spot) { return std::abs(layout.spots[spot].y - y); };
    return layout.spots[std::ranges::min(layout.columns[column].cards, {}, distance)].job;
}

}  // namespace nightjar::ui
