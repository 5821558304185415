#pragma once
#include "core/plan/dice.h"
#include "core/plan/search/due_times.h"
#include "core/plan/search/goal.h"
#include "core/plan/search/order_editor.h"

namespace nightjar::plan {

/// One thread's walk through the orders. Each step simulates one night. It remembers the best order that it has seen.
/// `progress` runs from 0 to 1 through a stage, and cools it.
class Annealer {
public:
    Annealer(const Goal& goal, std::uint64_t seed);

    /// Only judges the order, which descends by tier.
    Merit consider(const Order& order);
    /// Goes on from these due times, if they are better than its own.
    void offer(DueTimes due);
    void varyDueTimes(const DueTimeMaker& maker, double progress);

    /// Leaves the due times, for moves of single tasks from `order` on.
    void startMoving(const Order& order);
    void moveTask(double progress);

    /// Goes on from where the other is.
    void follow(const Annealer& other);

    [[nodiscard]] double energy() const { return present_.energy; }
    [[nodiscard]] const Merit& bestMerit() const { return bestMerit_; }
    [[nodiscard]] const Order& bestOrder() const { return bestOrder_; }
    [[nodiscard]] std::int64_t steps() const { return steps_; }

private:
    Verdict simulate(const Order& order);
    /// Whether the walk goes on from the night that was simulated last. `heat` is in costs per task.
    bool accepts(const Verdict& verdict, double heat, double progress);
    [[nodiscard]] JobId pickTask();
    [[nodiscard]] JobId pickFromChainInto(JobId last);

    const Goal& goal_;
    const Night& night_;
    Dice dice_;
    Simulator simulator_;
    Timeline timeline_;
    Timeline trial_;
    Verdict present_{.energy = std::numeric_limits<double>::infinity()};
    DueTimes due_;
    DueTimes trialDue_;
    OrderEditor editor_;
    Merit bestMerit_;
    Order bestOrder_;
    std::int64_t steps_ = 0;
};

}  // namespace nightjar::plan
