#pragma once

namespace nightjar::ui {

class Workspace;

/// Adds every page, with what it contributes to the others. The one place that knows them all.
void installPages(Workspace& workspace);

}  // namespace nightjar::ui
