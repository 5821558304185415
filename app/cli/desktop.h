#pragma once
#include "app/cli/command.h"

#include <QString>

namespace nightjar::cli {

[[nodiscard]] bool hasDisplay();
/// Empty on a server that has only the command line.
[[nodiscard]] QString desktopProgram();
/// Becomes nightjar-desktop. It returns only if that fails.
[[nodiscard]] ExitStatus startDesktop(const std::vector<std::string>& arguments);

}  // namespace nightjar::cli
