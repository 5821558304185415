#include "app/cli/night_output.h"
#include "app/cli/output.h"
#include "app/cli/parameters.h"
#include "core/service/run_target.h"

namespace nightjar::cli {
namespace {

class StatusCommand : public Command {
public:
    std::vector<Parameter> parameters() override {
        return {folderParameter(folder_), dateParameter(date_), jsonParameter(json_)};
    }

    ExitStatus run() override {
        const auto night = givenDate(date_).and_then([this](auto date) { return service::readStatus(folder_, date); });
        if (!night) return report(night.error());
        (json_ ? printNightJson : printNightTable)(*night);
        if (night->run.state == RunState::Running && !service::hasController(folder_)) {
            printMessage("No controller follows this run, so this is what was last heard. `nightjar run` resumes it.");
        }
        return ExitStatus::Done;
    }

private:
    std::string folder_;
    std::string date_;
    bool json_ = false;
};

const Registration<StatusCommand> kStatusCommand(Section::Run, "status", "Show how the jobs of a date stand");

}  // namespace
}  // namespace nightjar::cli
