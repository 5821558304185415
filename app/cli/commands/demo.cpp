#include "core/service/demo.h"

#include "app/cli/desktop.h"
#include "app/cli/output.h"
#include "app/cli/parameters.h"
#include "app/cli/run_call.h"

namespace nightjar::cli {
namespace {

class DemoCommand : public Command {
public:
    std::vector<Parameter> parameters() override {
        return {{"--terminal", &terminal_, "Run it here, even if there is a display"}, jsonParameter(call_.json)};
    }

    ExitStatus run() override {
        if (!terminal_ && !call_.json && hasDisplay() && !desktopProgram().isEmpty()) return startDesktop({"--demo"});
        const auto demo = service::Demo::start();
        if (!demo) return report(demo.error(), ExitStatus::WorkFailed);
        call_.folder = (*demo)->folder();
        printMessage("The demo is the night of a game-analytics warehouse. " + (*demo)->hostsNote());
        return call_.submit(RequestKind::Run, {});
    }

private:
    RunCall call_;
    bool terminal_ = false;
};

const Registration<DemoCommand> kDemoCommand(Section::Start, "demo",
                                             "Run a sample warehouse, in the window if there is a display");

}  // namespace
}  // namespace nightjar::cli
