#include "app/cli/interrupt.h"

#include <atomic>
#include <csignal>
#include <mutex>

namespace nightjar::cli {

bool wasInterrupted() {
    static std::atomic<bool> interrupted = false;
    static std::once_flag installed;
    std::call_once(installed, [] {
        for (const int signal : {SIGINT, SIGTERM}) {
            std::signal(signal, [](int received) {
                interrupted = true;
                std::signal(received, SIG_DFL);
            });
        }
    });
    return interrupted;
}

}  // namespace nightjar::cli
