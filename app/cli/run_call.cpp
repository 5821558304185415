#include "app/cli/run_call.h"

#include "app/cli/interrupt.h"
#include "app/cli/night_output.h"
#include "app/cli/output.h"
#include "app/cli/parameters.h"
#include "core/service/follow.h"
#include "core/service/news_feed.h"

#include <fmt/format.h>

#include <iostream>

namespace nightjar::cli {
namespace {

void showNightProgress(ProgressLine& line, const service::NightStatus& night) {
    std::vector<std::string_view> running;
    for (const service::JobStatus& job : night.jobs) {
        if (isLive(job.state)) running.push_back(job.name);
    }
    const std::size_t done = night.jobs.size() - running.size() - night.count(JobState::Waiting);
    line.show(static_cast<double>(done) / static_cast<double>(std::max<std::size_t>(1, night.jobs.size())),
              fmt::format("{} of {}  {}", done, night.jobs.size(), fmt::join(running, ", ")));
}

}  // namespace

std::vector<Parameter> RunCall::parameters(std::vector<Parameter> own) {
    own.insert(own.begin(), folderParameter(folder));
    own.insert(own.end(), {dateParameter(date), dialectParameter(dialect), jsonParameter(json)});
    return own;
}

Result<service::RunTarget> RunCall::open() const {
    auto target = service::RunTarget::open(folder, {fromName<Dialect>(dialect)});
    if (target) printProblems(target->errors());
    return target;
}

Result<BusinessDate> RunCall::businessDate(const service::RunTarget& target) const {
    return chosenDate(date, target.revision->settings);
}

ExitStatus RunCall::follow(const service::RunTarget& target, const Request& request) const {
    ProgressLine line;
    const service::Watcher watcher{
        .tell =
            [&](const std::string& news) {
                line.clear();
                printMessage(news);
            },
        .progress = [&](const service::NightStatus& night) { showNightProgress(line, night); },
        .wantsToLeave = wasInterrupted};
    const auto followed = service::submitAndFollow(target, request, watcher);
    line.clear();
    if (!followed) return report(followed.error(), ExitStatus::WorkFailed);
    if (json) printNightJson(followed->night);
    if (!followed->refusal.empty()) {
        const bool isMisnamed = !request.subject.empty() && !target.revision->graph.find(request.subject);
        return report({.message = followed->refusal}, isMisnamed ? ExitStatus::WrongCall : ExitStatus::WorkFailed);
    }
    if (!json) printLine(service::summarise(followed->night));
    if (wasInterrupted()) {
        printMessage("Jobs that have started run on. `nightjar run` picks them up again; `nightjar cancel` ends one.");
        return ExitStatus::WorkFailed;
    }
    const bool hasFailed = request.kind != RequestKind::Cancel && followed->night.run.state == RunState::Failed;
    return hasFailed ? ExitStatus::WorkFailed : ExitStatus::Done;
}

ExitStatus RunCall::submit(RequestKind kind, const std::string& job) const {
    const auto target = open();
    const auto chosen = target.and_then([this](const service::RunTarget& opened) { return businessDate(opened); });
    if (!chosen) return report(chosen.error());
    return follow(*target, {.kind = kind, .date = *chosen, .subject = job});
}

bool confirmFirstRun(const service::RunPreview& preview) {
    if (!preview.isFirstRun || preview.jobs.empty() || !isTerminal(stdin) || !isTerminal(stderr)) return true;
    printMessage("This project has never run. These are its jobs:");
    for (const std::string& job : preview.jobs) printMessage("  " + job);
    std::cerr << fmt::format("Run {}? [y/N] ", counted(preview.jobs.size(), "job"));
    std::string answer;
    std::getline(std::cin, answer);
    if (answer.starts_with('y') || answer.starts_with('Y')) return true;
    printMessage("Nothing was run.");
    return false;
}

}  // namespace nightjar::cli
