#pragma once

namespace nightjar::cli {

/// From the first call on, Ctrl+C and TERM no longer end the program but make this true. A second one does end it.
[[nodiscard]] bool wasInterrupted();

}  // namespace nightjar::cli
