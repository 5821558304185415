#include "app/cli/run_call.h"

namespace nightjar::cli {
namespace {

class RerunCommand : public Command {
public:
    std::vector<Parameter> parameters() override {
        return call_.parameters(
            {{"JOB", &job_, "The job to run again"}, {"--downstream", &downstream_, "And all that needs it"}});
    }

    ExitStatus run() override {
        return call_.submit(downstream_ ? RequestKind::RerunDownstream : RequestKind::Rerun, job_);
    }

private:
    RunCall call_;
    std::string job_;
    bool downstream_ = false;
};

const Registration<RerunCommand> kRerunCommand(Section::Run, "rerun", "Run one job of a date again");

}  // namespace
}  // namespace nightjar::cli
