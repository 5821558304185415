#include "ui/graph/graph_page.h"

#include "ui/graph/banners.h"
#include "ui/graph/panel/inspector.h"
#include "ui/graph/panel/project_panel.h"
#include "ui/kit/buttons.h"
#include "ui/kit/icons.h"
#include "ui/kit/text.h"
#include "ui/night/failure_source.h"
#include "ui/night/job_actions.h"
#include "ui/night/night_words.h"

#include <QAction>
#include <QSplitter>
#include <QStackedWidget>

namespace nightjar::ui {

GraphPage::GraphPage(Workspace& workspace, const FailureSource& failures)
    : Page(PageId::Graph, tr("Graph"), QStringLiteral("diagram-3")),
      workspace_(workspace),
      failures_(failures),
      actions_(new JobActions(workspace, this)),
      view_(new GraphView),
      empty_(new EmptyState(QStringLiteral("hourglass-split"), tr("Reading the scripts…"))),
      scope_(new SegmentedControl({tr("All"), tr("Upstream"), tr("Downstream")})),
      colour_(new ChoiceButton(tr("Colour"))),
      side_(new QStackedWidget),
      inspector_(new Inspector(workspace, *actions_)),
      projectPanel_(new ProjectPanel(workspace)) {
    auto* banners = columnLayout(8);
    banners->setContentsMargins(kPageMargin, 0, kPageMargin, 0);
    banners->addWidget(new ErrorBanner(workspace));
    banners->addWidget(new HeldBanner(workspace));
    banners->addWidget(new FailureBanner(workspace, failures, *actions_));
    body()->setContentsMargins({});
    body()->setSpacing(8);
    body()->addLayout(banners);
    body()->addWidget(view_, 1);
    body()->addWidget(empty_, 1);
    view_->setObjectName("graph");
    view_->hide();
    setFocusProxy(view_);
    addControls();
    addSidePanel();
    addMenu();

    progressTick_.setInterval(std::chrono::milliseconds(250));
    connect(&progressTick_, &QTimer::timeout, view_, qOverload<>(&QWidget::update));
    connect(view_, &GraphView::jobSelected, &workspace, &Workspace::selectJob);
    connect(view_, &GraphView::jobActivated, inspector_, &Inspector::showDetails);
    connect(&failures, &FailureSource::changed, view_, qOverload<>(&QWidget::update));
    connect(inspector_, &Inspector::edgeExplained, view_, &GraphView::setExplainedParent);
    connect(&workspace, &Workspace::selectedJobChanged, this, &GraphPage::showSelection);
    connect(&workspace, &Workspace::jobRequested, view_, &GraphView::revealSelection);
    connect(&workspace.session(), &service::Session::projectChanged, this, &GraphPage::showProject);
    connect(&workspace.session(), &service::Session::nightChanged, this, &GraphPage::showNight);
    followTheme(this, [this] { showColouring(); });
    showSelection();
}

void GraphPage::addControls() {
    QStringList colourings{tr("State")};
    for (auto* entry : workspace_.colourings()) {
        colourings.append(entry->title());
        connect(entry, &JobColouring::changed, this, &GraphPage::showColouring);
    }
    colour_->setOptions(colourings);
    scope_->setToolTip(tr("Select a job to see only what it needs, or what needs it"));
    header()->addControl(scope_);
    header()->addControl(colour_);
    if (colourings.size() == 1) colour_->hide();
    connect(scope_, &SegmentedControl::chosen, this, [this](int index) { setScope(static_cast<GraphScope>(index)); });
    connect(colour_, &ChoiceButton::chosen, this, &GraphPage::showColouring);
}

void GraphPage::addSidePanel() {
    side_->addWidget(projectPanel_);
    side_->addWidget(inspector_);
    side_->setMinimumWidth(320);
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    layout()->removeWidget(mainArea());
    splitter->addWidget(mainArea());
    splitter->addWidget(side_);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({1000, 348});
    layout()->addWidget(splitter);

    connect(&workspace_, &Workspace::logRequested, inspector_, &Inspector::showLog);
    connect(&workspace_, &Workspace::problemsRequested, this, [this] {
        workspace_.selectJob({});
        projectPanel_->showProblems();
    });
    connect(&workspace_, &Workspace::sourceRequested, this, [this](const SourceLocation& where) {
        if (workspace_.selectedJob().empty()) return projectPanel_->showSource(where);
        inspector_->showSource(where);
    });
}

JobColouring* GraphPage::colouring() const {
    return colour_->current() > 0 ? workspace_.colourings()[static_cast<std::size_t>(colour_->current() - 1)] : nullptr;
}

void GraphPage::showProject() {
    const auto revision = workspace_.session().project();
    const bool isFirst = view_->isHidden();
    const bool hasJobs = revision->graph.size() > 0;
    if (hasErrors(revision->problems)) {
        empty_->set(QStringLiteral("diagram-3"), tr("No graph yet"),
                    tr("It appears as soon as you have mended the error and saved the file."));
    } else {
        empty_->set(QStringLiteral("diagram-3"), tr("No jobs in this folder"),
                    tr("A job is an SQL, shell, Python, Java or Scala file that names a table. Save one here and it "
                       "appears at once. “Other files” says why a script was not taken for one."));
    }
    empty_->setVisible(!hasJobs);
    view_->setVisible(hasJobs);
    if (isFirst && isVisible()) view_->setFocus();
    view_->setRevision(revision);
    if (scope_->current() > 0 && !revision->graph.find(scopeJob_)) setScope(GraphScope::All);
    showColouring();
}

void GraphPage::showColouring() {
    const auto revision = workspace_.session().project();
    if (!revision) return;
    std::vector<QColor> tints;
    if (const auto* chosen = colouring()) {
        for (const auto& job : revision->graph.jobs()) tints.push_back(chosen->colour(job));
    }
    view_->setTints(std::move(tints));
    showSubtitle();
    showNight();
}

void GraphPage::showNight() {
    const auto revision = view_->scene().looks.revision;
    if (!revision) return;
    const NightWords words(workspace_);
    std::vector<JobState> states;
    for (const auto& job : revision->graph.jobs()) states.push_back(words.stateOf(job));
    const bool needsLook = hasErrors(revision->problems) || std::ranges::any_of(states, isFailure);
    setAttention(needsLook ? std::optional(Tone::Danger) : std::nullopt);
    if (std::ranges::none_of(states, isLive)) {
        progressTick_.stop();
    } else if (!progressTick_.isActive()) {
        progressTick_.start();
    }
    view_->setStates(std::move(states));
    view_->setCaptions([this, words, revision, chosen = colouring()](JobId id) {
        const auto& job = revision->graph.job(id);
        auto caption = words.caption(job);
        const auto readers = words.stateOf(job) == JobState::Blocked ? failures_.peopleWhoRead(job.name) : 0;
        if (readers > 0) caption.text += countText(readers, tr(" · %1 reader"), tr(" · %1 readers"));
        const auto own = chosen ? chosen->caption(job) : QString();
        return own.isEmpty() ? caption : JobCaption{.text = own, .isOnHold = caption.isOnHold};
    });
}

void GraphPage::showSelection() {
    // The Runs page can select a job that has left the project.
    const auto job = workspace_.findSelectedJob() ? workspace_.selectedJob() : std::string();
    view_->setSelectedJob(job);
    side_->setCurrentWidget(job.empty() ? static_cast<QWidget*>(projectPanel_) : inspector_);
    scope_->segment(1)->setEnabled(!job.empty() || scope_->current() == 1);
    scope_->segment(2)->setEnabled(!job.empty() || scope_->current() == 2);
    // A scope stays with the job that it was chosen for, unless the selection has left it.
    if (!job.empty() && scope_->current() > 0 && !view_->scene().selected)
        setScope(static_cast<GraphScope>(scope_->current()));
}

void GraphPage::setScope(GraphScope scope) {
    if (!workspace_.selectedJob().empty()) scopeJob_ = workspace_.selectedJob();
    scope_->setCurrent(static_cast<int>(scope));
    view_->setScope(scope, scopeJob_);
    showSubtitle();
    if (scope == GraphScope::All) showSelection();
}

void GraphPage::showSubtitle() {
    const auto revision = workspace_.session().project();
    if (!revision) return;
    if (scope_->current() > 0) {
        header()->setSubtitle(
            (scope_->current() == 1 ? tr("all that %1 needs") : tr("all that needs %1")).arg(toQt(scopeJob_)));
    } else if (const auto* chosen = colouring()) {
        header()->setSubtitle(chosen->legend());
    } else {
        const auto scripts =
            static_cast<std::size_t>(std::ranges::count(revision->files, FileRole::Job, &ProjectFile::role));
        header()->setSubtitle(
            scripts == 0 ? QString() : countText(scripts, tr("derived from %1 script"), tr("derived from %1 scripts")));
    }
}

void GraphPage::addMenu() {
    auto* upstream = new QAction(icon("arrow-bar-left"), tr("Show what it needs"), this);
    auto* downstream = new QAction(icon("arrow-bar-right"), tr("Show what needs it"), this);
    auto* runs = new QAction(icon("clock-history"), tr("Show its runs"), this);
    connect(upstream, &QAction::triggered, this, [this] { setScope(GraphScope::Upstream); });
    connect(downstream, &QAction::triggered, this, [this] { setScope(GraphScope::Downstream); });
    connect(runs, &QAction::triggered, this, [this] { workspace_.showPage(PageId::Runs); });
    const auto showMenu = [=, this](const QPoint& position) {
        actions_->showMenu(position, {upstream, downstream, runs});
    };
    connect(view_, &GraphView::menuRequested, this, showMenu);
    connect(inspector_, &Inspector::menuRequested, this, showMenu);
}

}  // namespace nightjar::ui

#include "moc_graph_page.cpp"
