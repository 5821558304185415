// How the controller answers what people and the schedule ask of it.
#include "core/control/controller.h"

#include "core/control/request_scope.h"

#include <fmt/format.h>

#include <algorithm>

namespace nightjar::control {

void Controller::handle(Requested requested, Instant now) {
    if (requested.stored && !holds(requested.request.date)) nights_.emplace_back(std::move(*requested.stored), shared_);
    const Refusal refusal = carryOut(requested, now);
    if (requested.id) {
        shared_.decisions.answers.push_back({*requested.id, refusal});
    } else if (!refusal.empty()) {
        shared_.decisions.alerts.push_back(
            fmt::format("The scheduled run of {} did not start: {}", requested.request.date.toString(), refusal));
    }
}

Controller::Refusal Controller::carryOut(Requested& requested, Instant now) {
    const Request& request = requested.request;
    Night* night = find(request.date);
    if (request.kind == RequestKind::Reconnect) {
        shared_.fleet.retry(request.subject, now, shared_.decisions);
        return {};
    }
    if (request.kind == RequestKind::Run) return startRun(night, requested, now);
    if (request.kind == RequestKind::Accept) return accept(night, requested, now);
    if (request.kind == RequestKind::SetPriority) return setPriority(night, requested);
    if (!night) return fmt::format("{} has not run yet; run the date first", request.date.toString());
    if (request.kind == RequestKind::Rerun || request.kind == RequestKind::RerunDownstream) {
        return rerun(*night, requested, now);
    }
    const auto job = night->board().graph().find(request.subject);
    return job ? cancel(*night, *job) : noSuchJob(request.subject);
}

Controller::Refusal Controller::setPriority(Night* night, const Requested& requested) {
    const Request& request = requested.request;
    const bool isKnown = (night && night->board().graph().find(request.subject)) ||
                         (requested.newest && requested.newest->revision->graph.find(request.subject));
    if (!isKnown) return noSuchJob(request.subject);
    Priorities& priorities = shared_.priorities[request.date];
    priorities.erase(request.subject);
    if (request.priority) priorities[request.subject] = *request.priority;
    shared_.decisions.priorities.push_back({request.date, request.subject, request.priority});
    if (night) night->restartPlanning();
    return {};
}

Controller::Refusal Controller::startRun(Night* night, Requested& requested, Instant now) {
    if (night && night->isRunning() && night->wasOpened()) {
        // It joins the run that is under way, whose revision stays.
        if (requested.id) open(*night, {}, requested, now);
        return {};
    }
    // Nobody is there to mend the folder for the schedule, but a person who starts a date can.
    if (!requested.newest || (!night && requested.id && !requested.projectError.empty())) return requested.projectError;
    if (night) {
        night->adopt(std::move(*requested.newest));
    } else {
        const Run run{.date = requested.request.date,
                      .revision = requested.newest->id,
                      .policy = requested.newest->revision->settings.schedule.policy};
        night = &nights_.emplace_back(StoredNight{run, std::move(*requested.newest), {}}, shared_);
    }
    open(*night, scopeOf(requested.request, night->board(), night->run().state)->jobs, requested, now);
    return {};
}

Controller::Refusal Controller::rerun(Night& night, Requested& requested, Instant now) {
    if (!requested.newest) return requested.projectError;
    const std::string& name = requested.request.subject;
    const Graph& graph = requested.newest->revision->graph;
    const auto first = graph.find(name);
    if (!first) return noSuchJob(name);
    if (graph.job(*first).settings.retired) return fmt::format("{} is retired; revive it first", name);

    const auto stateOf = [&](JobId id) {
        const auto known = night.board().graph().find(graph.job(id).name);
        return known ? night.board().task(*known).state : JobState::Skipped;
    };
    std::vector<JobId> again;
    if (requested.request.kind == RequestKind::RerunDownstream) again = graph.downstreamOf(*first);
    again.insert(again.begin(), *first);
    for (const JobId id : again) {
        if (!isLive(stateOf(id))) continue;
        return fmt::format("{} is still running; wait for it, or cancel it first", graph.job(id).name);
    }
    for (const JobId id : graph.upstreamOf(*first)) {
        if (!isFailure(stateOf(id))) continue;
        return fmt::format("{} needs {}, which has not succeeded; rerun that first", name, graph.job(id).name);
    }
    night.adopt(std::move(*requested.newest));
    open(night, again, requested, now);
    return {};
}

Controller::Refusal Controller::accept(Night* night, Requested& requested, Instant now) {
    if (!requested.newest) return requested.projectError;
    const std::string& name = requested.request.subject;
    const Graph& graph = requested.newest->revision->graph;
    if (!name.empty() && !graph.find(name)) return noSuchJob(name);
    bool freesOne = false;
    for (const Job& job : graph.jobs()) {
        if ((!name.empty() && job.name != name) || !shared_.accepted.insert(job.name).second) continue;
        shared_.decisions.accepted.push_back(job.name);
        const auto held = night ? night->board().graph().find(job.name) : std::nullopt;
        freesOne |= held && night->board().task(*held).state == JobState::Waiting;
    }
    if (freesOne) open(*night, {}, requested, now);
    return {};
}

Controller::Refusal Controller::cancel(Night& night, JobId job) {
    const Task& task = night.board().task(job);
    if (task.state == JobState::Waiting || task.state == JobState::Blocked) {
        night.cancelWaiting(job);
        return {};
    }
    for (auto& [id, attempt] : shared_.fleet.live()) {
        if (attempt.date != task.date || attempt.job != task.job) continue;
        attempt.stop = StopReason::Cancel;
        shared_.decisions.attempts.push_back(attempt);
        shared_.decisions.cancels.push_back(attempt);
        return {};
    }
    if (task.state == JobState::Cancelled) return {};
    return fmt::format("there is nothing to cancel: the state of {} is {}", task.job, nameOf(task.state));
}

void Controller::open(Night& night, std::span<const JobId> again, const Requested& requested, Instant now) {
    // A date that had ended takes its place behind those that are running.
    if (!night.isRunning()) {
        const auto place = std::ranges::find(nights_, &night, [](const Night& each) { return &each; });
        nights_.splice(nights_.end(), nights_, place);
    }
    const bool acceptsAll = requested.id && requested.request.kind != RequestKind::Accept;
    night.open(again, requested.request.policy, acceptsAll, now);
    shared_.fleet.retryRefused(now, shared_.decisions);
    chooseHosts(now);
}

}  // namespace nightjar::control
