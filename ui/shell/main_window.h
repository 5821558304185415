#pragma once
#include "core/project/project_loader.h"
#include "ui/shell/preferences.h"

#include <QMainWindow>

#include <filesystem>
#include <memory>

class QUndoGroup;

namespace nightjar::service {
class Demo;
}

namespace nightjar::ui {

class Notice;
class Workspace;

/// Holds one open project, or the welcome.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Preferences preferences = {});
    ~MainWindow() override;

    void openProject(const std::filesystem::path& folder, const project::LoadOptions& options = {});
    /// Starts its run too.
    [[nodiscard]] Result<> openDemo();
    void closeProject();

    /// Null while no project is open.
    [[nodiscard]] Workspace* workspace() const;

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    struct OpenProject;

    void addProjectMenu();
    void addSettingsMenu();
    void present(const std::filesystem::path& folder, const project::LoadOptions& options,
                 std::unique_ptr<service::Demo> demo);
    void showWelcome();
    void releaseProject();
    void browse();
    void openFolder(const QString& folder);
    void startDemo();
    /// Asks first if this window is the controller of a run under way.
    [[nodiscard]] bool mayLeave();

    Preferences preferences_;
    std::unique_ptr<OpenProject> project_;
    QUndoGroup* undoGroup_;
    QMenu* projectMenu_;
    QMenu* settingsMenu_;
    QList<QAction*> projectActions_;
    Notice* notice_;
};

}  // namespace nightjar::ui
