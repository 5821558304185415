#include "ui/pages.h"

#include "ui/graph/graph_page.h"
#include "ui/hosts/hosts_page.h"
#include "ui/plan/plan_page.h"
#include "ui/shell/workspace.h"
#include "ui/value/install_value.h"

namespace nightjar::ui {

void installPages(Workspace& workspace) {
    // Value comes first, so that its section of the inspector stands above the others.
    installValue(workspace);

    // Plan adds the inspector's Priority.
    installPlan(workspace);

    // The graph comes last: it shows what the others contribute.
    workspace.addPage(new HostsPage(workspace));
    workspace.addPage(new GraphPage(workspace));
}

}  // namespace nightjar::ui
