#include "ui/graph/layout/layers.h"

#include <algorithm>
#include <cmath>

namespace nightjar::ui {
namespace {

constexpr int kRelaxingPasses = 12;
constexpr int kAligningPasses = 3;
constexpr double kLaneGap = 6;
constexpr double kLaneClearance = 12;
/// Room beyond the fullest column, which buys level links at the price of a taller picture.
constexpr double kSlack = 1.04;
constexpr double kLeastRoom = 8 * (kCardHeight + kRowGap);

enum class Pull { Both, Left, Right };

/// Each spot's distance from the first, were the column packed tight.
std::vector<double> packedOffsets(const std::vector<SpotIndex>& column, const std::vector<Spot>& spots) {
    std::vector<double> offsets(column.size());
    for (std::size_t place = 1; place < column.size(); ++place) {
        offsets[place] = offsets[place - 1] + distanceBetween(spots[column[place - 1]], spots[column[place]]);
    }
    return offsets;
}

double wantedHeight(const Layers& layers, const std::vector<Spot>& spots, SpotIndex spot, Pull pull) {
    const auto& left = layers.left[spot];
    const auto& right = layers.right[spot];
    double sum = 0;
    double count = 0;
    const auto add = [&](const std::vector<SpotIndex>& side) {
        for (const auto other : side) sum += spots[other].y;
        count += static_cast<double>(side.size());
    };
    if (pull != Pull::Right || right.empty()) add(left);
    if (pull != Pull::Left || left.empty()) add(right);
    return count > 0 ? sum / count : spots[spot].y;
}

/// The heights nearest to the wanted ones that keep order and distance: with the packed offsets taken off, that is
/// isotonic regression, which pooling adjacent violators solves in one pass.
void settleColumn(const Layers& layers, const std::vector<SpotIndex>& column, const std::vector<double>& offsets,
                  std::vector<Spot>& spots, Pull pull, double room) {
    struct Pool {
        double sum;
        double weight;
        std::size_t end;
        [[nodiscard]] double mean() const { return sum / weight; }
    };
    std::vector<Pool> pools;
    for (std::size_t place = 0; place < column.size(); ++place) {
        const auto spot = column[place];
        const bool isAlone = layers.left[spot].empty() && layers.right[spot].empty();
        const double weight = isAlone ? 0.001 : 1;
        Pool pool{weight * (wantedHeight(layers, spots, spot, pull) - offsets[place]), weight, place + 1};
        for (; !pools.empty() && pools.back().mean() > pool.mean(); pools.pop_back()) {
            pool.sum += pools.back().sum;
            pool.weight += pools.back().weight;
        }
        pools.push_back(pool);
    }
    std::size_t place = 0;
    for (const auto& pool : pools) {
        const double top = std::round(std::clamp(pool.mean(), 0.0, room - offsets.back()));
        for (; place < pool.end; ++place) spots[column[place]].y = top + offsets[place];
    }
}

}  // namespace

double distanceBetween(const Spot& upper, const Spot& lower) {
    if (upper.isLane() && lower.isLane()) return kLaneGap;
    if (upper.isLane() || lower.isLane()) return kCardHeight / 2 + kLaneClearance;
    return kCardHeight + kRowGap;
}

double settleHeights(const Layers& layers, std::vector<Spot>& spots) {
    std::vector<std::vector<double>> offsets;
    double fullest = 0;
    for (const auto& column : layers.columns) {
        offsets.push_back(packedOffsets(column, spots));
        if (!column.empty()) fullest = std::max(fullest, offsets.back().back());
    }
    const auto count = layers.columns.size();
    for (std::size_t index = 0; index < count; ++index) {
        const auto& column = layers.columns[index];
        for (std::size_t place = 0; place < column.size(); ++place) {
            spots[column[place]].y = fullest * (static_cast<double>(place) + 0.5) / static_cast<double>(column.size());
        }
    }

    const double room = std::max(fullest * kSlack, kLeastRoom);
    for (int pass = 0; pass < kRelaxingPasses + kAligningPasses; ++pass) {
        const bool rightwards = pass % 2 == 0;
        const auto pull = pass < kRelaxingPasses ? Pull::Both : rightwards ? Pull::Left : Pull::Right;
        for (std::size_t step = 0; step < count; ++step) {
            const auto index = rightwards ? step : count - 1 - step;
            settleColumn(layers, layers.columns[index], offsets[index], spots, pull, room);
        }
    }

    if (spots.empty()) return 0;
    const auto [top, bottom] = std::ranges::minmax(spots, {}, &Spot::y);
    for (auto& spot : spots) spot.y += kCardHeight / 2 - top.y;
    return bottom.y - top.y + kCardHeight;
}

}  // namespace nightjar::ui
