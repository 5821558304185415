#include "ui/pages.h"

#include "ui/shell/workspace.h"

namespace nightjar::ui {

void installPages([[maybe_unused]] Workspace& workspace) {
    // Value comes first, so that its section of the inspector stands above the others.

    // Plan adds the inspector's Priority.

    // The graph comes last: it shows what the others contribute.
}

}  // namespace nightjar::ui
