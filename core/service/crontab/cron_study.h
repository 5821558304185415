#pragma once
#include "core/project/file_edits.h"
#include "core/project/project_loader.h"
#include "core/service/crontab/cron_audit.h"

#include <filesystem>

namespace nightjar::service {

/// What importing a crontab would do, and what is wrong with its times.
struct CronStudy {
    CronImport import;
    CronAudit audit;
    std::vector<Problem> errors;  ///< Of the project, once the changes are made.
};

/// It writes nothing, and runs nothing. It fails for a file that is no crontab.
[[nodiscard]] Result<CronStudy> studyCrontab(project::ProjectLoader& loader, const std::filesystem::path& folder,
                                             const std::filesystem::path& file, std::optional<CrontabForm> form);

}  // namespace nightjar::service
