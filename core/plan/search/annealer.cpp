#include "core/plan/search/annealer.h"

#include <algorithm>
#include <cmath>

namespace nightjar::plan {
namespace {

/// A step gives up looking for a move that changes the night after this many that do not.
constexpr int kMostIdleMoves = 24;

}  // namespace

Annealer::Annealer(const Goal& goal, std::uint64_t seed)
    : goal_(goal), night_(goal.night()), dice_(seed), simulator_(night_, goal.policy()), editor_(night_) {}

Verdict Annealer::simulate(const Order& order) {
    ++steps_;
    simulator_.run(order, trial_);
    const Verdict verdict = goal_.judge(trial_);
    if (verdict.merit < bestMerit_) {
        bestMerit_ = verdict.merit;
        bestOrder_ = order;
    }
    return verdict;
}

bool Annealer::accepts(const Verdict& verdict, double heat, double progress) {
    const double cost = std::clamp(bestMerit_.cost - static_cast<double>(night_.now.count()), 0.0, goal_.bound());
    const double temperature = heat * cost / static_cast<double>(night_.size()) * std::pow(50, -progress);
    if (verdict.energy > present_.energy + temperature * dice_.exponential()) return false;
    present_ = verdict;
    std::swap(timeline_, trial_);
    return true;
}

Merit Annealer::consider(const Order& order) {
    return simulate(order).merit;
}

void Annealer::offer(DueTimes due) {
    if (accepts(simulate(due.order), 0, 0)) due_ = std::move(due);
}

void Annealer::varyDueTimes(const DueTimeMaker& maker, double progress) {
    maker.vary(due_, trialDue_, dice_);
    const double heat = (goal_.policy() == Policy::Finish ? 3 : 0.3);
    if (accepts(simulate(trialDue_.order), heat, progress)) std::swap(due_, trialDue_);
}

void Annealer::startMoving(const Order& order) {
    editor_.reset(order);
    present_ = simulate(order);
    std::swap(timeline_, trial_);
}

JobId Annealer::pickFromChainInto(JobId last) {
    JobId picked = last;
    for (std::size_t length = 2; !night_.parents[last].empty(); ++length) {
        last = std::ranges::max(night_.parents[last], {}, [&](JobId parent) { return timeline_[parent.index()].end; });
        if (dice_.below(length) == 0) picked = last;
    }
    return picked;
}

JobId Annealer::pickTask() {
    if (present_.merit.missed > 0 && dice_.chance(0.5)) {
        const auto& tasks = night_.withDeadlines;
        const std::size_t first = dice_.below(tasks.size());
        for (std::size_t offset = 0; offset < tasks.size(); ++offset) {
            const JobId task = tasks[(first + offset) % tasks.size()];
            if (timeline_[task.index()].end > *night_.task(task).deadline) return pickFromChainInto(task);
        }
    }
    const Policy policy = goal_.policy();
    if (policy != Policy::Value && dice_.chance(policy == Policy::Finish ? 0.5 : 0.2)) {
        return pickFromChainInto(present_.last);
    }
    return JobId(dice_.below(night_.size()));
}

void Annealer::moveTask(double progress) {
    const auto size = static_cast<double>(night_.size());
    for (int attempt = 0; attempt < kMostIdleMoves; ++attempt) {
        const JobId task = pickTask();
        auto place = static_cast<std::ptrdiff_t>(dice_.below(night_.size()));
        if (dice_.chance(0.7)) {
            const auto distance = static_cast<std::ptrdiff_t>(std::pow(size, dice_.uniform()));
            place = static_cast<std::ptrdiff_t>(editor_.placeOf(task)) + (dice_.chance(0.5) ? distance : -distance);
        }
        if (!editor_.move(task, place, timeline_)) continue;
        const double heat = (goal_.policy() == Policy::Finish ? 2 : size <= 100 ? 0.3 : 0.05);
        if (!accepts(simulate(editor_.order()), heat, progress)) editor_.undo();
        return;
    }
    ++steps_;
}

void Annealer::follow(const Annealer& other) {
    if (&other == this) return;
    present_ = other.present_;
    timeline_ = other.timeline_;
    due_ = other.due_;
    editor_ = other.editor_;
}

}  // namespace nightjar::plan
