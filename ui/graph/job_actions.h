#pragma once
#include "ui/shell/workspace.h"

class QAction;

namespace nightjar::ui {

/// What can be done to the selected job, for the context menu, the inspector and the keyboard alike.
class JobActions : public QObject {
    Q_OBJECT

public:
    /// The shortcuts work while `page` is shown.
    JobActions(Workspace& workspace, QWidget* page);

    QAction* const rerun;
    QAction* const rerunDownstream;
    QAction* const cancel;
    QAction* const showLog;
    QAction* const openScript;
    QAction* const copyName;

private:
    void refresh();
    void request(RequestKind kind);
    [[nodiscard]] std::string scriptPath() const;

    Workspace& workspace_;
};

/// Hands a file of the project to the desktop's editor for it.
void openInEditor(Workspace& workspace, const std::string& path);

}  // namespace nightjar::ui
