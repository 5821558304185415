#pragma once
#include "app/cli/command.h"
#include "core/model/request.h"
#include "core/service/run_target.h"

#include <string>
#include <vector>

namespace nightjar::cli {

/// What the commands that go through a controller have in common.
struct RunCall {
    std::string folder;
    std::string date;
    std::string dialect;
    bool json = false;

    /// DIR, then `own`, then the shared options.
    [[nodiscard]] std::vector<Parameter> parameters(std::vector<Parameter> own = {});
    /// Reads the folder, and prints its errors.
    [[nodiscard]] Result<service::RunTarget> open() const;
    [[nodiscard]] Result<BusinessDate> businessDate(const service::RunTarget& target) const;

    /// Follows the request on the terminal until it has been carried out, and prints how the date stands then.
    [[nodiscard]] ExitStatus follow(const service::RunTarget& target, const Request& request) const;
    /// All of the above, for a request that needs no question asked.
    [[nodiscard]] ExitStatus submit(RequestKind kind, const std::string& job) const;
};

/// On a terminal, lists what a project's first run would start, and asks. Without one, it goes ahead.
[[nodiscard]] bool confirmFirstRun(const service::RunPreview& preview);

}  // namespace nightjar::cli
