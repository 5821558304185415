#pragma once
#include "ui/graph/graph_view.h"
#include "ui/shell/workspace.h"

#include <QTimer>

class QStackedWidget;

namespace nightjar::ui {

class ChoiceButton;
class FailureSource;
class Inspector;
class JobActions;
class ProjectPanel;
class SegmentedControl;

/// The jobs of the project with their states on the chosen date, beside the selected job's inspector.
class GraphPage : public Page {
    Q_OBJECT

public:
    GraphPage(Workspace& workspace, const FailureSource& failures);

private:
    void addControls();
    void addSidePanel();
    void showProject();
    void showNight();
    void showColouring();
    void showSelection();
    void showSubtitle();
    void addMenu();
    void setScope(GraphScope scope);
    [[nodiscard]] JobColouring* colouring() const;

    Workspace& workspace_;
    const FailureSource& failures_;
    JobActions* actions_;
    GraphView* view_;
    EmptyState* empty_;
    SegmentedControl* scope_;
    std::string scopeJob_;
    ChoiceButton* colour_;
    QStackedWidget* side_;
    Inspector* inspector_;
    ProjectPanel* projectPanel_;
    QTimer progressTick_;
};

}  // namespace nightjar::ui
