#include "ui/graph/layout/layers.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace nightjar::ui {
namespace {

constexpr int kSweeps = 32;
/// Once a large graph has been smoothed, further sweeps find nothing.
constexpr int kSweepsOfLarge = 4;
constexpr int kSmoothingRounds = 12;
constexpr int kSmoothingSteps = 40;
constexpr int kPolishingPasses = 12;
/// A small graph is tried from several starts, about as many as fit into this number of spots.
constexpr std::size_t kSpotBudget = 1000;
constexpr std::size_t kMostStarts = 12;

using SpotLists = std::vector<std::vector<SpotIndex>>;

class Untangler {
public:
    Untangler(Layers& layers, const std::vector<Spot>& spots)
        : layers_(layers), spots_(spots), place_(spots.size()), part_(spots.size()), key_(spots.size()) {
        for (SpotIndex spot = 0; spot < spots.size(); ++spot) {
            for (const auto* side : {&layers.left[spot], &layers.right[spot]})
                linked_.insert(linked_.end(), side->begin(), side->end());
            linkedEnds_.push_back(linked_.size());
        }
    }

    std::size_t run(const std::stop_token& stop) {
        const auto goesOn = [&] { return fewest_ > 0 && (best_.empty() || !stop.stop_requested()); };
        std::vector<SpotIndex> roots;
        for (const auto& column : layers_.columns) roots.insert(roots.end(), column.begin(), column.end());
        std::minstd_rand dice;
        const auto starts = std::clamp<std::size_t>(kSpotBudget / (roots.size() + 1), 1, kMostStarts);
        for (std::size_t start = 0; start < starts && goesOn(); ++start) {
            orderByWalk(roots);
            keepIfBest();
            const bool smooths = starts == 1 || start % 2 == 1;
            for (int round = 0; smooths && round < kSmoothingRounds && goesOn(); ++round) smooth();
            for (int sweep = 0; sweep < (roots.size() > kSpotBudget ? kSweepsOfLarge : kSweeps) && goesOn(); ++sweep) {
                sweepOnce(sweep % 2 == 0);
                for (auto& column : layers_.columns) swapNeighbours(column, sweep % 4 >= 2);
                keepIfBest();
            }
            std::ranges::shuffle(roots, dice);
        }
        layers_.columns = best_;
        for (const auto& column : layers_.columns) notePlaces(column);
        for (int pass = 0; pass < kPolishingPasses && goesOn(); ++pass) {
            for (auto& column : layers_.columns) swapNeighbours(column, pass % 2 == 0);
        }
        keepIfBest();
        layers_.columns = std::move(best_);
        return fewest_;
    }

private:
    /// A depth-first walk keeps each connected part together, and draws a tree without a crossing.
    void orderByWalk(const std::vector<SpotIndex>& roots) {
        for (auto& column : layers_.columns) column.clear();
        std::vector<bool> isSeen(spots_.size());
        std::vector<std::size_t> partSizes;
        for (const auto root : roots) {
            if (isSeen[root]) continue;
            partSizes.push_back(0);
            for (std::vector<SpotIndex> stack{root}; !stack.empty();) {
                const auto spot = stack.back();
                stack.pop_back();
                if (isSeen[spot]) continue;
                isSeen[spot] = true;
                part_[spot] = partSizes.size() - 1;
                ++partSizes.back();
                layers_.columns[static_cast<std::size_t>(spots_[spot].column)].push_back(spot);
                stack.insert(stack.end(), layers_.left[spot].rbegin(), layers_.left[spot].rend());
                stack.insert(stack.end(), layers_.right[spot].rbegin(), layers_.right[spot].rend());
            }
        }
        for (auto& column : layers_.columns) {
            std::ranges::stable_sort(column, std::greater(), [&](SpotIndex spot) { return partSizes[part_[spot]]; });
            notePlaces(column);
        }
    }

    /// Lets heights diffuse along the links, and sorts by them. Sweeps only see neighbouring columns, and so cannot
    /// gather a cluster whose jobs start far apart; this comes near the graph's Fiedler order, which does.
    void smooth() {
        for (const auto& column : layers_.columns) {
            for (const auto spot : column)
                key_[spot] = (static_cast<double>(place_[spot]) + 0.5) / static_cast<double>(column.size());
        }
        for (int step = 0; step < kSmoothingSteps; ++step) {
            for (std::size_t spot = 0, link = 0; spot < linkedEnds_.size(); ++spot) {
                const std::size_t count = linkedEnds_[spot] - link;
                double sum = 0;
                for (; link < linkedEnds_[spot]; ++link) sum += key_[linked_[link]];
                // Each spot waits for the sum of the one before, but a reciprocal can be worked out meanwhile.
                if (count > 0) key_[spot] = sum * (1 / static_cast<double>(count));
            }
        }
        for (auto& column : layers_.columns) sortWithinParts(column);
    }

    void sortWithinParts(std::vector<SpotIndex>& column) {
        for (auto first = column.begin(); first != column.end();) {
            const auto last =
                std::find_if(first, column.end(), [&](auto spot) { return part_[spot] != part_[*first]; });
            std::ranges::stable_sort(first, last, {}, [&](SpotIndex spot) { return key_[spot]; });
            first = last;
        }
        notePlaces(column);
    }

    void notePlaces(const std::vector<SpotIndex>& column) {
        for (std::size_t place = 0; place < column.size(); ++place) place_[column[place]] = place;
    }

    void sweepOnce(bool rightwards) {
        const auto count = layers_.columns.size();
        for (std::size_t step = 1; step < count; ++step) {
            sortByNeighbours(layers_.columns[rightwards ? step : count - 1 - step],
                             rightwards ? layers_.left : layers_.right);
        }
    }

    /// The median, which one edge to a far part of the graph does not drag away; the mean breaks its ties.
    [[nodiscard]] double middlePlaceOf(const std::vector<SpotIndex>& spots) {
        scratch_.clear();
        for (const auto spot : spots) scratch_.push_back(static_cast<double>(place_[spot]));
        std::ranges::sort(scratch_);
        const double median = (scratch_[(scratch_.size() - 1) / 2] + scratch_[scratch_.size() / 2]) / 2;
        const double mean = std::reduce(scratch_.begin(), scratch_.end()) / static_cast<double>(scratch_.size());
        return median + (mean - median) / 1000;
    }

    /// Sorts by the middle place of the neighbours. A spot that has none on that side stays behind the one above it.
    void sortByNeighbours(std::vector<SpotIndex>& column, const SpotLists& neighbours) {
        double above = -1;
        for (const auto spot : column) {
            if (!neighbours[spot].empty()) {
                above = middlePlaceOf(neighbours[spot]);
            }
            key_[spot] = above;
        }
        sortWithinParts(column);
    }

    /// How many crossings go if `upper` and `lower` change places.
    [[nodiscard]] int gainOfSwap(SpotIndex upper, SpotIndex lower) const {
        int gain = 0;
        for (const auto* side : {&layers_.left, &layers_.right}) {
            for (const auto one : (*side)[upper]) {
                for (const auto other : (*side)[lower]) {
                    gain += (place_[one] > place_[other]) - (place_[one] < place_[other]);
                }
            }
        }
        return gain;
    }

    /// Taking ties now and then lets the order leave a plateau.
    void swapNeighbours(std::vector<SpotIndex>& column, bool takesTies) {
        const auto trySwap = [&](std::size_t place, int leastGain) {
            auto& upper = column[place - 1];
            auto& lower = column[place];
            if (part_[upper] != part_[lower] || gainOfSwap(upper, lower) < leastGain) return;
            std::swap(place_[upper], place_[lower]);
            std::swap(upper, lower);
        };
        for (std::size_t place = 1; place < column.size(); ++place) trySwap(place, takesTies ? 0 : 1);
        for (std::size_t place = column.size(); place-- > 1;) trySwap(place, 1);
    }

    /// Counts inversions with a Fenwick tree (Barth, Jünger and Mutzel).
    [[nodiscard]] std::size_t countCrossings() const {
        std::size_t crossings = 0;
        for (std::size_t index = 0; index + 1 < layers_.columns.size(); ++index) {
            std::vector<std::size_t> tree(layers_.columns[index + 1].size() + 1);
            std::size_t links = 0;
            for (const auto spot : layers_.columns[index]) {
                for (const auto end : layers_.right[spot]) {
                    crossings += links;
                    for (auto at = place_[end] + 1; at > 0; at &= at - 1) crossings -= tree[at];
                }
                for (const auto end : layers_.right[spot]) {
                    ++links;
                    for (auto at = place_[end] + 1; at < tree.size(); at += at & (~at + 1)) ++tree[at];
                }
            }
        }
        return crossings;
    }

    void keepIfBest() {
        const auto crossings = countCrossings();
        if (crossings >= fewest_) return;
        fewest_ = crossings;
        best_ = layers_.columns;
    }

    Layers& layers_;
    const std::vector<Spot>& spots_;
    std::vector<std::size_t> place_;
    std::vector<std::size_t> part_;
    std::vector<double> key_;
    std::vector<double> scratch_;
    std::vector<SpotIndex> linked_;  ///< Each spot's neighbours on both sides, in one block.
    std::vector<std::size_t> linkedEnds_;
    SpotLists best_;
    std::size_t fewest_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace

std::size_t untangle(Layers& layers, const std::vector<Spot>& spots, const std::stop_token& stop) {
    return Untangler(layers, spots).run(stop);
}

}  // namespace nightjar::ui
