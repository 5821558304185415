#include "core/control/recovery.h"

#include "core/store/host_records.h"
#include "core/store/last_success.h"
#include "core/store/revisions.h"
#include "core/store/runs.h"
#include "core/store/task_lookup.h"

namespace nightjar::control {
namespace {

/// Nothing is waited for that lies before the project's first date, or that was no job yet when its date ran.
Precedents unmetPrecedents(store::Transaction& transaction, const Revision& revision, BusinessDate date) {
    Precedents unmet = precedentsOf(revision, date);
    const auto first = unmet.empty() ? std::nullopt : store::firstDate(transaction);
    std::erase_if(unmet, [&](const auto& precedent) {
        const auto& [job, earlier] = precedent;
        if (!first || earlier < *first) return true;
        const auto task = store::peekAtTask(transaction, earlier, job);
        return task ? isFollowable(*task) : store::loadRun(transaction, earlier).has_value();
    });
    return unmet;
}

}  // namespace

void completePin(store::Transaction& transaction, Pin& pin, BusinessDate date) {
    pin.unmet = unmetPrecedents(transaction, *pin.revision, date);
    const auto lastSuccess = [&](const Job& job) {
        const auto success = store::lastSuccessOf(transaction, job);
        return success ? std::optional(success->revision) : std::nullopt;
    };
    pin.canaries =
        Canaries(pin.id, *pin.revision,
                 {lastSuccess, [&](const Job& job) { return store::lastRevisionTried(transaction, date, job.name); },
                  [&](RevisionId id) { return store::loadRevision(transaction, id); }});
}

std::optional<StoredNight> loadNight(store::Transaction& transaction, const ControlOptions& options, BusinessDate date,
                                     const std::optional<Pin>& known) {
    auto run = store::loadRun(transaction, date);
    if (!run) return std::nullopt;
    if (known && known->id == run->revision) return StoredNight{*run, *known, store::loadTasks(transaction, date)};
    const RevisionPtr revision = store::loadRevision(transaction, run->revision);
    if (!revision) return std::nullopt;
    Pin pin{run->revision, revision, options.loadWorkload(*revision, transaction, run->started), run->started};
    completePin(transaction, pin, date);
    return StoredNight{*run, std::move(pin), store::loadTasks(transaction, date)};
}

Recovered recover(store::Transaction& transaction, const ControlOptions& options, Instant now) {
    Recovered recovered{.accepted = store::acceptedJobs(transaction),
                        .priorities = store::loadPriorities(transaction),
                        .holds = store::loadHolds(transaction)};
    for (const auto& [name, status] : store::loadHostStatuses(transaction)) {
        if (status.isDrained) recovered.drained.insert(name);
    }
    // An id names its attempt in the spools too. Ids follow the clock, so a restored backup gives none out again.
    const AttemptId last = store::lastAttemptId(transaction).value_or(AttemptId());
    recovered.nextAttempt = AttemptId(std::max(last.value + 1, now.time_since_epoch().count()));

    std::map<RevisionId, RevisionPtr> revisions;
    for (const BusinessDate date : store::unfinishedDates(transaction)) {
        auto night = loadNight(transaction, options, date);
        if (!night) continue;
        revisions[night->pin.id] = night->pin.revision;
        recovered.nights.push_back(std::move(*night));
    }
    for (const Attempt& attempt : store::uncollectedAttempts(transaction)) {
        if (!isLive(attempt.state)) continue;
        recovered.live.push_back(attempt);
        RevisionPtr& revision = revisions[attempt.revision];
        if (!revision) revision = store::loadRevision(transaction, attempt.revision);
        if (const auto host = revision ? hostIdOf(*revision, attempt.host) : std::nullopt) {
            recovered.liveHosts.push_back(revision->settings.hosts[host->index()]);
        }
    }
    return recovered;
}

}  // namespace nightjar::control
