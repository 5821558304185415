#include "core/control/housekeeping.h"

#include "core/store/host_records.h"
#include "core/store/store.h"

namespace nightjar::control {
namespace {

constexpr Duration kThinningInterval = std::chrono::minutes(10);

}  // namespace

void keepHouse(const std::filesystem::path& project, Mailbox<Pulse>& pulses, const std::stop_token& stop) {
    const auto store = store::Store::open(project, store::WhenMissing::Create);
    for (Instant nextThinning; store && !stop.stop_requested();) {
        const auto taken = pulses.take(stop, std::chrono::hours(1));
        const Instant now = currentInstant();
        if (taken.empty() || !taken.back().newest || now < nextThinning) continue;
        nextThinning = now + kThinningInterval;
        const Duration kept = taken.back().newest->settings.retention.samples;
        std::ignore =
            (*store)->write([&](store::Transaction& transaction) { store::thinSamples(transaction, now, kept); });
    }
}

}  // namespace nightjar::control
