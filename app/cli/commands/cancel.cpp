#include "app/cli/run_call.h"

namespace nightjar::cli {
namespace {

class CancelCommand : public Command {
public:
    std::vector<Parameter> parameters() override { return call_.parameters({{"JOB", &job_, "The job to end"}}); }

    ExitStatus run() override { return call_.submit(RequestKind::Cancel, job_); }

private:
    RunCall call_;
    std::string job_;
};

const Registration<CancelCommand> kCancelCommand(Section::Run, "cancel",
                                                 "End a job with all its processes, or keep it from starting");

}  // namespace
}  // namespace nightjar::cli
