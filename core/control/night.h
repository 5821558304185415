#pragma once
#include "core/control/decisions.h"
#include "core/control/fleet.h"
#include "core/control/night_planning.h"
#include "core/control/task_board.h"
#include "core/plan/dispatcher.h"

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace nightjar::control {

/// A date as the store has it, with the revision that its run pins.
struct StoredNight {
    Run run;
    Pin pin;
    std::vector<Task> tasks;
};

/// What all the nights of a controller share.
struct Surroundings {
    Fleet fleet;
    std::set<std::string> accepted;
    std::map<BusinessDate, Priorities> priorities;
    AttemptId nextAttempt;
    int nextGeneration = 1;
    Decisions decisions;
};

/// The run of one date: it hands unblocked tasks to the dispatcher, and turns the ends of attempts into states.
class Night {
public:
    /// A `stored` whose run has the state None is a date that has never run.
    Night(StoredNight stored, Surroundings& shared);

    [[nodiscard]] const Run& run() const { return run_; }
    [[nodiscard]] const Pin& pin() const { return pin_; }
    [[nodiscard]] const TaskBoard& board() const { return board_; }
    [[nodiscard]] bool isRunning() const { return run_.state == RunState::Running; }
    /// Whether this controller has been asked to run it, as opposed to finding it unfinished.
    [[nodiscard]] bool wasOpened() const { return wasOpened_; }
    [[nodiscard]] int readyCount() const { return static_cast<int>(dispatcher_->readyCount()); }

    /// Takes `pin` for all that has not started. `open` has to follow.
    void adopt(Pin pin);
    /// Sets the run going, with new attempts for `again`. If a person asked, all that will run is accepted.
    void open(std::span<const JobId> again, std::optional<Policy> policy, bool byPerson, Instant now);
    void cancelWaiting(JobId job);
    /// After a change to its priorities.
    void restartPlanning();

    /// These three are told of every date's attempts, since all share the hosts' slots.
    void attemptStarted(const Attempt& attempt);
    void attemptChanged(const Attempt& attempt);
    void attemptEnded(const Attempt& attempt, Instant now);
    void hostChanged(const std::string& host, bool affectsPlan);
    void planned(const Planned& answer, Instant now);

    /// Makes ready what has been unblocked, or has waited long enough for a retry.
    void release(Instant now);
    /// The next attempt to start, which has to be passed to the other nights' attemptStarted.
    [[nodiscard]] std::optional<Attempt> place(Instant now);
    /// Ends the run if nothing is left to start or wait for; else keeps its plan current.
    void conclude(Instant now);
    void flush();
    /// When time alone will next change something.
    [[nodiscard]] std::optional<Instant> wakeAt() const;

private:
    [[nodiscard]] std::optional<JobId> jobOf(const Attempt& attempt) const;
    [[nodiscard]] std::string obstacleTo(JobId id) const;
    [[nodiscard]] bool isWorthWaiting() const;
    [[nodiscard]] std::string whyItEnded() const;
    void restartDispatcher();
    void offer(JobId id, Instant now);

    Surroundings& shared_;
    Run run_;
    Pin pin_;
    TaskBoard board_;
    NightPlanning planning_;
    std::optional<plan::Dispatcher> dispatcher_;
    std::vector<JobId> toOffer_;
    std::set<std::pair<Instant, JobId>> delayed_;
    /// A new run waits until then for its first plan and for hosts that are still connecting.
    std::optional<Instant> startsBy_;
    bool wasOpened_ = false;
};

}  // namespace nightjar::control
