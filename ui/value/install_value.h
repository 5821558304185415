#pragma once

namespace nightjar::ui {

class Workspace;

/// Adds the Value page, the inspector's Value section and the graph's colouring by value.
void installValue(Workspace& workspace);

}  // namespace nightjar::ui
