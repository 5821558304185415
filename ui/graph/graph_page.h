#pragma once
#include "ui/graph/graph_view.h"
#include "ui/shell/workspace.h"

#include <QTimer>

class QStackedWidget;

namespace nightjar::ui {

class ChoiceButton;
class Inspector;
class JobActions;
class ProjectPanel;
class SegmentedControl;

/// The jobs of the project with their states on the chosen date, beside the selected job's inspector.
class GraphPage : public Page {
    Q_OBJECT

public:
    explicit GraphPage(Workspace& workspace);

private:
    void addControls();
    void addSidePanel();
    void showProject();
    void showNight();
    void showColouring();
    void showSelection();
    void showSubtitle();
    void showMenu(const QPoint& position);
    void setScope(GraphScope scope);
    [[nodiscard]] JobColouring* colouring() const;

    Workspace& workspace_;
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
