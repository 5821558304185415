#pragma once
#include <span>

namespace nightjar::ui {

/// The shapes of the core's sentences that the window translates, with `%1` and so on for what varies. What fills a
/// blank is translated in its turn. A test holds each shape to the core's source.
[[nodiscard]] std::span<const char* const> corePhrases();

}  // namespace nightjar::ui
