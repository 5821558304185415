#include "ui/shell/workspace.h"

#include "ui/kit/text.h"

namespace nightjar::ui {
namespace {

/// Every edit is a swap of the whole text, so undoing restores the file byte for byte.
class SwapSettingsText : public QUndoCommand {
public:
    /// The file already holds `after`.
    SwapSettingsText(Workspace& workspace, const QString& description, std::string before, std::string after)
        : QUndoCommand(description), workspace_(workspace), before_(std::move(before)), after_(std::move(after)) {}

    void undo() override { swap(after_, before_); }
    void redo() override {
        if (!std::exchange(isBeingPushed_, false)) swap(before_, after_);
    }

private:
    void swap(const std::string& expected, const std::string& text) {
        const auto written = project::replaceSettingsText(workspace_.session().folder(), expected, text);
        if (!written) {
            setObsolete(true);
            workspace_.notify(toQt(describe(written.error())), NoticeKind::Failure);
        }
        workspace_.session().reload();
    }

    Workspace& workspace_;
    std::string before_;
    std::string after_;
    bool isBeingPushed_ = true;
};

}  // namespace

Workspace::Workspace(service::Session& session, QObject* parent)
    : QObject(parent), session_(session), clock_(ProjectSettings{}) {
    connect(&session, &service::Session::projectChanged, this, &Workspace::followProject);
    connect(&session, &service::Session::controllerChanged, this, &Workspace::followAlerts);
    connect(&session, &service::Session::failed, this,
            [this](const QString& message) { notify(message, NoticeKind::Failure); });
    followProject();
}

void Workspace::followProject() {
    const auto revision = session_.project();
    if (!revision) return;
    clock_ = project::ProjectClock(revision->settings);
    const auto wanted = selectedJob_.empty() ? vanishedJob_ : selectedJob_;
    const bool isThere = revision->graph.find(wanted).has_value();
    selectJob(isThere ? wanted : std::string());
    if (!isThere) vanishedJob_ = wanted;
}

void Workspace::followAlerts() {
    const auto alerts = session_.controller().alerts;
    const auto known = std::exchange(knownAlerts_, alerts);
    for (auto alert = alerts.rbegin(); alert != alerts.rend(); ++alert) {
        if (alert->raised >= opened_ && std::ranges::find(known, *alert) == known.end()) Q_EMIT alertRaised(*alert);
    }
}

QString Workspace::timeText(Instant instant) const {
    return clock_.local(instant).time().toString(u"HH:mm");
}

QString Workspace::exactTimeText(Instant instant) const {
    return clock_.local(instant).time().toString(u"HH:mm:ss");
}

QString Workspace::momentText(Instant instant) const {
    if (std::chrono::abs(instant - currentInstant()) < std::chrono::hours(24)) return timeText(instant);
    return QLocale().toString(clock_.local(instant), u"ddd d MMM HH:mm");
}

const Job* Workspace::findSelectedJob() const {
    const auto revision = session_.project();
    const auto id = revision ? revision->graph.find(selectedJob_) : std::nullopt;
    return id ? &revision->graph.job(*id) : nullptr;
}

void Workspace::selectJob(const std::string& job) {
    vanishedJob_.clear();
    if (job == selectedJob_) return;
    selectedJob_ = job;
    Q_EMIT selectedJobChanged();
}

void Workspace::showJob(const std::string& job) {
    selectJob(job);
    showPage(PageId::Graph);
    Q_EMIT jobRequested();
}

void Workspace::showLog(const std::string& job) {
    showJob(job);
    Q_EMIT logRequested();
}

void Workspace::showSource(const SourceLocation& where) {
    showPage(PageId::Graph);
    Q_EMIT sourceRequested(where);
}

void Workspace::showProblems() {
    showPage(PageId::Graph);
    Q_EMIT problemsRequested();
}

bool Workspace::changeSettings(const QString& description, const std::vector<project::SettingChange>& changes) {
    const auto refuse = [this](const Problem& problem) {
        notify(toQt(describe(problem)), NoticeKind::Failure);
        return false;
    };
    auto before = project::readSettingsText(session_.folder());
    if (!before) return refuse(before.error());
    auto after = project::editSettings(*before, changes);
    if (!after) return refuse(after.error());
    if (*after == *before) return true;
    const auto written = project::replaceSettingsText(session_.folder(), *before, *after);
    if (!written) return refuse(written.error());

    undoStack_.push(new SwapSettingsText(*this, description, std::move(*before), std::move(*after)));
    session_.reload();
    notify(description, NoticeKind::Undoable);
    return true;
}

void Workspace::addColouring(JobColouring* colouring) {
    colouring->setParent(this);
    colourings_.push_back(colouring);
}

}  // namespace nightjar::ui

#include "moc_workspace.cpp"
