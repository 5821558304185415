#pragma once
#include "core/model/run.h"

#include <array>
#include <optional>
#include <string>

namespace nightjar {

enum class RequestKind {
    Run,              ///< Start the date, resume it, or try its failures again.
    Rerun,            ///< `subject` alone.
    RerunDownstream,  ///< `subject` and all that needs it.
    Cancel,
    SetPriority,  ///< For this date only; no `priority` takes the override back.
    Accept,       ///< Let the schedule run `subject`, or every job if it is empty, for the first time.
    Reconnect,    ///< Try the host `subject` now.
};

constexpr auto namesOf(RequestKind) {
    return std::array{"run", "rerun", "rerun-downstream", "cancel", "set-priority", "accept", "reconnect"};
}

/// What the window and the command line ask of the controller, through the store.
struct Request {
    RequestKind kind = RequestKind::Run;
    BusinessDate date;
    std::string subject;  ///< A job's or a host's name.
    std::optional<int> priority;
    std::optional<Policy> policy;
};

}  // namespace nightjar
