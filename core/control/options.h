#pragma once
#include "core/control/controller.h"
#include "core/project/project_loader.h"
#include "core/store/store.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace nightjar::control {

enum class ScheduleMode {
    Off,
    FromNow,  ///< Nights that were missed while no controller ran stay missed.
    CatchUp,  ///< The latest missed night starts at once.
};

struct ControlOptions {
    std::filesystem::path project;
    std::shared_ptr<project::ProjectLoader> loader;  ///< Nobody else may use it while the controller lives.
    ScheduleMode schedule = ScheduleMode::Off;
    Dispatch dispatch = Dispatch::On;

    /// The revision as the planner sees it for a date's night that starts at the given moment.
    std::function<plan::Workload(const Revision&, store::Transaction&, BusinessDate, Instant)> loadWorkload;
    /// Called before a scheduled run, off the loop's thread. It may edit nightjar.toml, and returns alerts.
    std::function<std::vector<std::string>(const Revision&, store::Store&, BusinessDate)> beforeScheduledRun;
};

}  // namespace nightjar::control
