#include "ui/shell/main_window.h"

#include "core/service/demo.h"
#include "ui/kit/icons.h"
#include "ui/kit/text.h"
#include "ui/pages.h"
#include "ui/shell/notice.h"
#include "ui/shell/project_view.h"
#include "ui/shell/rail.h"
#include "ui/shell/welcome_view.h"

#include <QActionGroup>
#include <QApplication>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QScreen>
#include <QUndoGroup>

namespace nightjar::ui {

/// In this order, because each needs those before it for as long as it lives.
struct MainWindow::OpenProject {
    OpenProject(const std::filesystem::path& folder, const project::LoadOptions& options,
                std::unique_ptr<service::Demo> itsDemo)
        : demo(std::move(itsDemo)), session(folder, options), workspace(session) {}

    std::unique_ptr<service::Demo> demo;
    service::Session session;
    Workspace workspace;
};

MainWindow::MainWindow(Preferences preferences)
    : preferences_(std::move(preferences)), undoGroup_(new QUndoGroup(this)) {
    if (qApp->styleSheet().isEmpty()) applyTheme(preferences_.theme());
    notice_ = new Notice(this);
    connect(notice_, &Notice::undoRequested, undoGroup_, &QUndoGroup::undo);
    connect(undoGroup_, &QUndoGroup::indexChanged, notice_, &Notice::withdrawUndo);
    setWindowIcon(logoIcon());
    setMinimumSize(1024, 600);
    if (!restoreGeometry(preferences_.geometry())) resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
    addProjectMenu();
    addSettingsMenu();
    showWelcome();
}

MainWindow::~MainWindow() {
    delete takeCentralWidget();
}

Workspace* MainWindow::workspace() const {
    return project_ ? &project_->workspace : nullptr;
}

void MainWindow::addProjectMenu() {
    projectMenu_ = new QMenu(this);
    // Queued, since most of these take down the very button whose menu is open.
    const auto add = [this](QMenu* menu, const QString& text, const QKeySequence& keys, auto act) {
        auto* action = menu->addAction(text);
        action->setShortcut(keys);
        connect(action, &QAction::triggered, this, act, Qt::QueuedConnection);
        return action;
    };
    add(projectMenu_, tr("Open a folder…"), QKeySequence::Open, [this] { browse(); });
    auto* recent = projectMenu_->addMenu(tr("Recent projects"));
    connect(projectMenu_, &QMenu::aboutToShow, this, [this, recent, add] {
        recent->clear();
        for (const auto& folder : preferences_.recentProjects()) {
            add(recent, plainMenuText(folder), {}, [this, folder] { openFolder(folder); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    add(projectMenu_, tr("Run the demo"), {}, [this] { startDemo(); });
    projectMenu_->addSeparator();

    auto* undo = undoGroup_->createUndoAction(this);
    auto* redo = undoGroup_->createRedoAction(this);
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts(QKeySequence::Redo);
    projectMenu_->addActions({undo, redo});
    projectMenu_->addSeparator();

    projectActions_ = {
        add(projectMenu_, tr("Read the folder again"), Qt::Key_F5, [this] { project_->session.reload(); }),
        add(projectMenu_, tr("Problems"), Qt::CTRL | Qt::SHIFT | Qt::Key_M,
            [this] { project_->workspace.showProblems(); }),
        add(projectMenu_, tr("Close project"), Qt::CTRL | Qt::Key_W, [this] { leave([this] { closeProject(); }); })};
    add(projectMenu_, tr("Quit"), Qt::CTRL | Qt::Key_Q, [this] { leave([this] { close(); }); });
    addActions(projectMenu_->actions());
}

void MainWindow::addSettingsMenu() {
    settingsMenu_ = new QMenu(this);
    auto* themes = new QActionGroup(this);
    for (const auto& [choice, text] : {std::pair(ThemeChoice::Light, tr("Light theme")),
                                       {ThemeChoice::Dark, tr("Dark theme")},
                                       {ThemeChoice::System, tr("System theme")}}) {
        auto* action = themes->addAction(settingsMenu_->addAction(text));
        action->setCheckable(true);
        action->setChecked(choice == themeChoice());
        connect(action, &QAction::triggered, this, [this, chosen = choice] {
            preferences_.setTheme(chosen);
            applyTheme(chosen);
        });
    }
    settingsMenu_->addSeparator();
    settingsMenu_->addAction(tr("About Nightjar"), this, [this] {
        QMessageBox::about(this, tr("About Nightjar"),
                           tr("Nightjar %1 plans and runs nightly data jobs.\n\nBuilt with Qt and Qt Charts. Icons: "
                              "Bootstrap Icons, under the MIT licence.")
                               .arg(QApplication::applicationVersion()));
    });
}

void MainWindow::openProject(const std::filesystem::path& folder, const project::LoadOptions& options) {
    const QFileInfo place(folder);
    if (!place.isDir()) {
        notice_->post(tr("%1 is not a folder.").arg(place.filePath()), NoticeKind::Failure);
        return;
    }
    preferences_.addRecentProject(place.canonicalFilePath());
    present(place.filesystemCanonicalFilePath(), options, nullptr);
}

Result<> MainWindow::openDemo() {
    auto demo = service::Demo::start();
    if (!demo) return tl::unexpected(demo.error());
    const auto folder = (*demo)->folder();
    present(folder, {}, std::move(*demo));
    auto* session = &project_->session;
    connect(
        session, &service::Session::projectChanged, session,
        [session] { session->submit({.kind = RequestKind::Run, .date = session->date()}); }, Qt::SingleShotConnection);
    return {};
}

void MainWindow::present(const std::filesystem::path& folder, const project::LoadOptions& options,
                         std::unique_ptr<service::Demo> demo) {
    releaseProject();
    project_ = std::make_unique<OpenProject>(folder, options, std::move(demo));
    connect(&project_->workspace, &Workspace::noticeRequested, notice_, &Notice::post);
    connect(&project_->workspace, &Workspace::alertRaised, this, [this](const Alert& alert) {
        QApplication::alert(this);
        Q_EMIT alertRaised(windowTitle(), toQt(alert.message));
    });
    options_ = options;
    installPages(project_->workspace);
    undoGroup_->addStack(&project_->workspace.undoStack());
    undoGroup_->setActiveStack(&project_->workspace.undoStack());
    for (auto* action : projectActions_) action->setEnabled(true);

    auto* view = new ProjectView(project_->workspace, projectMenu_, settingsMenu_);
    if (project_->demo) view->setNote(toQt(project_->demo->hostsNote()));
    setCentralWidget(view);
    view->setFocus();
    setWindowTitle(tr("%1 – Nightjar").arg(toQt(folder.filename().string())));
}

void MainWindow::releaseProject() {
    leaving_.drop();
    notice_->hide();
    delete takeCentralWidget();
    project_.reset();
}

void MainWindow::closeProject() {
    releaseProject();
    showWelcome();
}

void MainWindow::showWelcome() {
    auto* welcome = new WelcomeView(preferences_.recentProjects());
    connect(welcome, &WelcomeView::demoRequested, this, &MainWindow::startDemo, Qt::QueuedConnection);
    connect(welcome, &WelcomeView::browsingRequested, this, &MainWindow::browse, Qt::QueuedConnection);
    connect(welcome, &WelcomeView::folderChosen, this, &MainWindow::openFolder, Qt::QueuedConnection);
    for (auto* action : projectActions_) action->setEnabled(false);
    setCentralWidget(welcome);
    welcome->setFocus();
    setWindowTitle(tr("Nightjar"));
}

void MainWindow::browse() {
    const auto folder = QFileDialog::getExistingDirectory(this, tr("Open a folder of scripts"));
    if (!folder.isEmpty()) openFolder(folder);
}

void MainWindow::openFolder(const QString& folder) {
    leave([this, folder] { openProject(folder.toStdString()); });
}

void MainWindow::startDemo() {
    leave([this] {
        if (const auto opened = openDemo(); !opened) notice_->post(toQt(describe(opened.error())), NoticeKind::Failure);
    });
}

bool MainWindow::isController() const {
    return project_ && !project_->demo && project_->session.controller().place == service::ControllerPlace::Here;
}

}  // namespace nightjar::ui

#include "moc_main_window.cpp"
