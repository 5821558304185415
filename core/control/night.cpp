#include "core/control/night.h"

#include "core/control/revision_changes.h"

#include <fmt/format.h>

#include <algorithm>

namespace nightjar::control {
namespace {

constexpr Duration kLongestStartDelay{1500};

}  // namespace

Night::Night(StoredNight stored, Surroundings& shared)
    : shared_(shared),
      run_(std::move(stored.run)),
      pin_(std::move(stored.pin)),
      board_(run_.date, pin_.revision, std::move(stored.tasks)) {
    restartPlanning();
}

void Night::adopt(Pin pin) {
    run_.message = pin.id == pin_.id ? "" : describeChanges(*pin_.revision, *pin.revision);
    pin_ = std::move(pin);
    run_.revision = pin_.id;
    board_.adopt(pin_.revision);
}

void Night::open(std::span<const JobId> again, std::optional<Policy> policy, bool byPerson, Instant now) {
    board_.reset({{again.begin(), again.end()}});
    wasOpened_ = true;
    if (run_.state == RunState::None) {
        run_.started = now;
        startsBy_ = now + kLongestStartDelay;
    }
    if (!board_.allSucceeded() || run_.state != RunState::Succeeded) {
        run_.state = RunState::Running;
        run_.ended.reset();
    }
    run_.policy = policy.value_or(run_.policy);
    shared_.decisions.runs.push_back(run_);

    std::vector<std::string> held;
    for (const JobId id : board_.graph().ids()) {
        const Task& task = board_.task(id);
        if (task.state != JobState::Waiting || isAccepted(board_.graph().job(id), shared_.accepted)) continue;
        if (byPerson) {
            shared_.accepted.insert(task.job);
            shared_.decisions.accepted.push_back(task.job);
        } else {
            held.push_back(task.job);
        }
    }
    if (!held.empty()) {
        shared_.decisions.alerts.push_back(
            fmt::format("The run of {} holds what has never run: {}. Run the date, or use `nightjar accept`.",
                        run_.date.toString(), someOf(held)));
    }
    restartPlanning();
}

void Night::cancelWaiting(JobId job) {
    board_.setState(board_.task(job).job, JobState::Cancelled);
    planning_.wantSearch();
}

void Night::restartPlanning() {
    planning_.restart(pin_, board_, shared_.priorities[run_.date], run_.policy, shared_.nextGeneration++);
    restartDispatcher();
}

void Night::restartDispatcher() {
    dispatcher_.emplace(planning_.workload(), planning_.order(), run_.policy);
    for (const HostSettings& host : pin_.revision->settings.hosts) hostChanged(host.name, false);
    for (const auto& [id, attempt] : shared_.fleet.live()) attemptStarted(attempt);
    delayed_.clear();
    toOffer_.assign(board_.graph().ids().begin(), board_.graph().ids().end());
}

void Night::attemptStarted(const Attempt& attempt) {
    if (const auto host = hostIdOf(*pin_.revision, attempt.host)) dispatcher_->occupy(*host, jobOf(attempt));
}

void Night::attemptChanged(const Attempt& attempt) {
    if (attempt.date == run_.date) board_.setState(attempt.job, attempt.state);
}

void Night::attemptEnded(const Attempt& attempt, Instant now) {
    const auto job = jobOf(attempt);
    if (const auto host = hostIdOf(*pin_.revision, attempt.host)) dispatcher_->release(*host, job);
    planning_.wantForecast();
    if (attempt.date != run_.date) return;
    if (attempt.state != JobState::Succeeded) planning_.wantSearch();

    // A lost attempt may have done its work, so only a person may repeat it.
    const bool mayRetry = job && attempt.state == JobState::Failed && attempt.stop != StopReason::Cancel &&
                          board_.task(*job).retriesUsed < board_.graph().job(*job).settings.retries;
    if (mayRetry) {
        Task& task = board_.edit(attempt.job);
        ++task.retriesUsed;
        task.notBefore = now + board_.graph().job(*job).settings.retryDelay;
    }
    board_.setState(attempt.job, mayRetry ? JobState::Waiting : attempt.state);
    // The run had given up on this attempt's host.
    if (!isRunning() && board_.allSucceeded()) run_.state = RunState::Running;
}

std::optional<JobId> Night::jobOf(const Attempt& attempt) const {
    return attempt.date == run_.date ? board_.graph().find(attempt.job) : std::nullopt;
}

void Night::hostChanged(const std::string& host, bool affectsPlan) {
    const auto id = hostIdOf(*pin_.revision, host);
    if (!id) return;
    dispatcher_->setOpen(*id, shared_.fleet.condition(host) == HostCondition::Healthy);
    if (affectsPlan) planning_.wantSearch();
}

void Night::planned(const Planned& answer, Instant now) {
    if (planning_.hear(answer, pin_, board_, now, shared_.decisions)) restartDispatcher();
}

std::string Night::obstacleTo(JobId id) const {
    const Job& job = board_.graph().job(id);
    if (job.command.empty()) return "it has no way to run; in nightjar.toml, set [project] dialect or [runners]";
    if (!isAccepted(job, shared_.accepted)) return "it has never run, so the schedule holds it until it is accepted";
    return {};
}

void Night::offer(JobId id, Instant now) {
    const Task& task = board_.task(id);
    dispatcher_->setDone(id, task.state != JobState::Waiting && !isLive(task.state));
    if (!board_.isUnblocked(id)) return dispatcher_->withdraw(id);
    if (auto obstacle = obstacleTo(id); obstacle != task.note) board_.edit(task.job).note = std::move(obstacle);
    if (!task.note.empty()) return;
    if (task.notBefore > now) {
        delayed_.emplace(*task.notBefore, id);
    } else {
        dispatcher_->markReady(id);
    }
}

void Night::release(Instant now) {
    for (; !delayed_.empty() && delayed_.begin()->first <= now; delayed_.erase(delayed_.begin())) {
        toOffer_.push_back(delayed_.begin()->second);
    }
    for (const JobId id : std::exchange(toOffer_, {})) offer(id, now);
    for (const JobId id : board_.takeTouched()) offer(id, now);
    std::erase_if(delayed_, [this](const auto& entry) { return !board_.isUnblocked(entry.second); });

    const auto isConnecting = [this](const HostSettings& host) {
        return shared_.fleet.condition(host.name) == HostCondition::Connecting;
    };
    if (startsBy_ && (now >= *startsBy_ ||
                      (planning_.hasPlan() && std::ranges::none_of(pin_.revision->settings.hosts, isConnecting)))) {
        startsBy_.reset();
    }
}

std::optional<Attempt> Night::place(Instant now) {
    const auto placement = startsBy_ ? std::nullopt : dispatcher_->next();
    if (!placement) return std::nullopt;
    Task& task = board_.edit(board_.task(placement->task).job);
    task.notBefore.reset();
    board_.setState(task.job, JobState::Running);
    return Attempt{.id = AttemptId(shared_.nextAttempt.value++),
                   .date = run_.date,
                   .job = task.job,
                   .number = ++task.attempts,
                   .host = pin_.revision->settings.hosts[placement->host.index()].name,
                   .revision = pin_.id,
                   .started = now};
}

bool Night::isWorthWaiting() const {
    const bool hasReady = dispatcher_->readyCount() > 0;
    for (const auto& [id, attempt] : shared_.fleet.live()) {
        const bool matters = attempt.date == run_.date || hasReady;
        if (matters && shared_.fleet.condition(attempt.host) != HostCondition::Refused) return true;
    }
    if (!delayed_.empty()) return true;

    // An open host that could take a ready task would have got it, unless the run has not begun.
    std::vector<HostId> expected;
    const auto& hosts = pin_.revision->settings.hosts;
    for (std::size_t index = 0; index < hosts.size(); ++index) {
        const HostCondition condition = shared_.fleet.condition(hosts[index].name);
        if (condition != HostCondition::Refused && (condition != HostCondition::Healthy || startsBy_)) {
            expected.emplace_back(index);
        }
    }
    return std::ranges::any_of(board_.graph().ids(), [&](JobId id) {
        return dispatcher_->isReady(id) && dispatcher_->canEverRun(id, expected);
    });
}

/// Empty where failed jobs say it all.
std::string Night::whyItEnded() const {
    std::map<std::string, std::vector<std::string>> stuck;
    for (const JobId id : board_.graph().ids()) {
        const Task& task = board_.task(id);
        if (isLive(task.state) || dispatcher_->isReady(id)) {
            stuck["no host can take it"].push_back(task.job);
        } else if (board_.isUnblocked(id)) {
            stuck[task.note].push_back(task.job);
        }
    }
    std::vector<std::string> sentences;
    for (const auto& [reason, jobs] : stuck) sentences.push_back(fmt::format("{}: {}.", someOf(jobs), reason));
    for (const HostSettings& host : pin_.revision->settings.hosts) {
        const HostStatus status = shared_.fleet.status(host.name);
        if (stuck.empty() || status.condition != HostCondition::Refused) continue;
        sentences.push_back(fmt::format("Host {} is refused: {}.", host.name, status.message));
    }
    return fmt::format("{}", fmt::join(sentences, " "));
}

void Night::conclude(Instant now) {
    if (isWorthWaiting()) return planning_.ask(pin_, board_, shared_.fleet, run_, now, shared_.decisions);
    run_.state = board_.allSucceeded() ? RunState::Succeeded : RunState::Failed;
    run_.ended = now;
    if (auto reason = whyItEnded(); !reason.empty()) run_.message = std::move(reason);
    shared_.decisions.runs.push_back(run_);
}

void Night::flush() {
    std::ranges::move(board_.takeEdits(), std::back_inserter(shared_.decisions.tasks));
}

std::optional<Instant> Night::wakeAt() const {
    return delayed_.empty() ? startsBy_ : delayed_.begin()->first;
}

}  // namespace nightjar::control
