#include "ui/graph/job_actions.h"

#include "ui/kit/icons.h"
#include "ui/kit/text.h"

#include <QAction>
#include <QClipboard>
#include <QDesktopServices>
#include <QGuiApplication>
#include <QUrl>

namespace nightjar::ui {

JobActions::JobActions(Workspace& workspace, QWidget* page)
    : QObject(page),
      rerun(new QAction(icon("arrow-clockwise"), tr("Rerun this job"), this)),
      rerunDownstream(new QAction(icon("arrow-repeat"), tr("Rerun from here"), this)),
      cancel(new QAction(icon("stop-circle"), tr("Cancel"), this)),
      showLog(new QAction(icon("terminal"), tr("Show log"), this)),
      openScript(new QAction(icon("box-arrow-up-right"), tr("Open script"), this)),
      copyName(new QAction(icon("clipboard"), tr("Copy name"), this)),
      workspace_(workspace) {
    rerun->setToolTip(tr("Run this job again for this date"));
    rerunDownstream->setToolTip(tr("Run this job again, and then all that needs it"));
    cancel->setToolTip(tr("Stop this job, or keep it from starting"));
    openScript->setToolTip(tr("Open the script in your editor"));
    showLog->setShortcut(Qt::CTRL | Qt::Key_L);
    openScript->setShortcut(Qt::CTRL | Qt::Key_E);
    page->addActions({showLog, openScript});

    connect(rerun, &QAction::triggered, this, [this] { request(RequestKind::Rerun); });
    connect(rerunDownstream, &QAction::triggered, this, [this] { request(RequestKind::RerunDownstream); });
    connect(cancel, &QAction::triggered, this, [this] { request(RequestKind::Cancel); });
    connect(showLog, &QAction::triggered, this, [this] { workspace_.showLog(workspace_.selectedJob()); });
    connect(openScript, &QAction::triggered, this, [this] { openInEditor(workspace_, scriptPath()); });
    connect(copyName, &QAction::triggered, this,
            [this] { QGuiApplication::clipboard()->setText(toQt(workspace_.selectedJob())); });
    connect(&workspace, &Workspace::selectedJobChanged, this, &JobActions::refresh);
    connect(&workspace.session(), &service::Session::nightChanged, this, &JobActions::refresh);
    connect(&workspace.session(), &service::Session::projectChanged, this, &JobActions::refresh);
    refresh();
}

void JobActions::refresh() {
    const auto night = workspace_.session().night();
    const auto* status = night->find(workspace_.selectedJob());
    const bool hasEnded = status && (status->state == JobState::Succeeded || isFailure(status->state));
    const bool isAhead = status && status->state == JobState::Waiting && night->run.state == RunState::Running;
    rerun->setEnabled(hasEnded);
    rerunDownstream->setEnabled(hasEnded);
    cancel->setEnabled(isAhead || (status && isLive(status->state)));
    showLog->setEnabled(status && !status->attempts.empty());
    openScript->setEnabled(!scriptPath().empty());
}

void JobActions::request(RequestKind kind) {
    workspace_.session().submit(
        {.kind = kind, .date = workspace_.session().date(), .subject = workspace_.selectedJob()});
}

std::string JobActions::scriptPath() const {
    const auto* job = workspace_.findSelectedJob();
    return job ? job->path : std::string();
}

void openInEditor(Workspace& workspace, const std::string& path) {
    const auto file = toQt((workspace.session().folder() / path).string());
    if (QDesktopServices::openUrl(QUrl::fromLocalFile(file))) return;
    workspace.notify(
        JobActions::tr(
            "This desktop has no program to open %1 with. Edit it anywhere: the graph follows when you save.")
            .arg(file),
        NoticeKind::Failure);
}

}  // namespace nightjar::ui

#include "moc_job_actions.cpp"
