#pragma once
#include <atomic>
#include <cstddef>

namespace nightjar::project {

/// How far a load has come, for any thread to read.
struct LoadProgress {
    std::atomic<std::size_t> filesScanned = 0;
    std::atomic<std::size_t> files = 0;  ///< 0 until the folder has been listed and read.
    /// Once this is set, the load under way and every later one fail as soon as they can.
    std::atomic<bool> isCancelled = false;
};

}  // namespace nightjar::project
