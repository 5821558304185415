#pragma once
#include "core/control/control_loop.h"
#include "core/model/request.h"

#include <filesystem>
#include <memory>
#include <optional>

namespace nightjar::service {

/// A program's claim to be a project's controller. It becomes that as soon as no other is, and stays it until its end.
class ControllerSeat {
public:
    ControllerSeat(std::filesystem::path project, std::shared_ptr<project::ProjectLoader> loader,
                   control::ScheduleMode schedule, control::Dispatch dispatch = control::Dispatch::On);

    /// Cheap enough to call in a loop. It fails if this program cannot be the controller, or has ceased to be.
    [[nodiscard]] Result<> tryTake();
    [[nodiscard]] bool isTaken() const { return loop_ != nullptr; }
    /// Why this controller starts nothing for now, such as a full disk.
    [[nodiscard]] std::optional<Problem> hindrance() const;

private:
    control::ControlOptions options_;
    std::unique_ptr<control::ControlLoop> loop_;
};

/// The user's login name.
[[nodiscard]] std::string requesterName();
/// Puts a request into the store under that name.
[[nodiscard]] Result<RequestId> submitRequest(store::Store& store, const Request& request);

}  // namespace nightjar::service
