#include "core/service/controller_seat.h"

#include "core/project/member_lists.h"
#include "core/project/project_clock.h"
#include "core/service/plan_workload.h"
#include "core/service/value_review.h"
#include "core/service/value_weights.h"
#include "core/store/requests.h"

#include <pwd.h>
#include <unistd.h>

namespace nightjar::service {
namespace {

/// Use counts up to yesterday, whichever date runs.
BusinessDate yesterdayIn(const Revision& revision) {
    return project::ProjectClock(revision.settings).yesterday(currentInstant());
}

}  // namespace

ControllerSeat::ControllerSeat(std::filesystem::path project, std::shared_ptr<project::ProjectLoader> loader,
                               control::ScheduleMode schedule, control::Dispatch dispatch)
    : options_{std::filesystem::absolute(project), std::move(loader), schedule, dispatch} {
    options_.loadWorkload = [](const Revision& revision, store::Transaction& transaction, Instant start) {
        return loadWorkload(revision, transaction, ownWeights(revision, transaction, yesterdayIn(revision)), {}, start);
    };
    options_.beforeRun = [folder = options_.project](const Revision& revision, store::Store& store) {
        auto alerts = reviewValue(folder, revision, store, yesterdayIn(revision)).alerts;
        for (const Problem& problem : project::renewMemberLists(folder)) alerts.push_back(describe(problem));
        return alerts;
    };
}

Result<> ControllerSeat::tryTake() {
    if (loop_) {
        const auto fault = loop_->fault();
        if (!fault || !fault->isFatal) return {};
        loop_.reset();
        return tl::unexpected(fault->problem);
    }
    return control::ProjectLock::tryTake(options_.project).map([this](std::optional<control::ProjectLock> lock) {
        if (lock) loop_ = std::make_unique<control::ControlLoop>(std::move(*lock), options_);
    });
}

std::optional<Problem> ControllerSeat::hindrance() const {
    auto fault = loop_ ? loop_->fault() : std::nullopt;
    if (!fault) return std::nullopt;
    fault->problem.message += "; nothing new starts until the store can be written again";
    return fault->problem;
}

std::string requesterName() {
    if (const QString name = qEnvironmentVariable("USER", qEnvironmentVariable("LOGNAME")); !name.isEmpty()) {
        return name.toStdString();
    }
    // Containers and some service managers set neither.
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> strings{};
    getpwuid_r(getuid(), &entry, strings.data(), strings.size(), &found);
    return found ? found->pw_name : std::to_string(getuid());
}

Result<RequestId> submitRequest(store::Store& store, const Request& request) {
    return store.write([&](store::Transaction& transaction) {
        return store::addRequest(transaction, request, requesterName(), currentInstant());
    });
}

}  // namespace nightjar::service
