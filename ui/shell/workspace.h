#pragma once
#include "core/project/project_clock.h"
#include "core/project/settings_edit.h"
#include "core/service/session.h"
#include "ui/shell/contributions.h"
#include "ui/shell/page.h"

#include <QUndoStack>

namespace nightjar::ui {

enum class NoticeKind {
    Done,
    Undoable,  ///< It offers Undo.
    Failure,   ///< It stays until it is closed.
};

/// What the pages of one open project share. They meet only here, and never name one another. It outlives them all.
class Workspace : public QObject {
    Q_OBJECT

public:
    explicit Workspace(service::Session& session, QObject* parent = nullptr);

    [[nodiscard]] service::Session& session() const { return session_; }
    [[nodiscard]] const project::ProjectClock& clock() const { return clock_; }
    /// "03:42" in the project's time zone.
    [[nodiscard]] QString timeText(Instant instant) const;
    /// "03:42:10".
    [[nodiscard]] QString exactTimeText(Instant instant) const;
    /// "03:42", or "Thu 12 Mar 03:42" if it is a day or more away.
    [[nodiscard]] QString momentText(Instant instant) const;

    /// A job's name; empty if none is selected.
    [[nodiscard]] const std::string& selectedJob() const { return selectedJob_; }
    /// In the session's present project, and good until that changes; null if none is selected.
    [[nodiscard]] const Job* findSelectedJob() const;
    void selectJob(const std::string& job);

    void showPage(PageId page) { Q_EMIT pageRequested(page); }
    /// These three turn to the Graph page.
    void showJob(const std::string& job);
    void showLog(const std::string& job);
    void showSource(const SourceLocation& where);
    void showProblems();

    /// Edits nightjar.toml as one step of the undo stack, and shows `description` ("Retired 3 jobs") in a notice with
    /// Undo. If the edit is refused, a notice says why and the answer is false.
    bool changeSettings(const QString& description, const std::vector<project::SettingChange>& changes);
    [[nodiscard]] QUndoStack& undoStack() { return undoStack_; }
    void notify(const QString& message, NoticeKind kind = NoticeKind::Done) { Q_EMIT noticeRequested(message, kind); }

    /// For `installPages`. The window takes ownership of each; sections stand in the order in which they were added.
    void addPage(Page* page) { pages_.push_back(page); }
    void addInspectorSection(InspectorSection* section) { sections_.push_back(section); }
    void addColouring(JobColouring* colouring);
    [[nodiscard]] const std::vector<Page*>& pages() const { return pages_; }
    [[nodiscard]] const std::vector<InspectorSection*>& inspectorSections() const { return sections_; }
    [[nodiscard]] const std::vector<JobColouring*>& colourings() const { return colourings_; }

Q_SIGNALS:
    void selectedJobChanged();
    void pageRequested(nightjar::ui::PageId page);
    void jobRequested();
    void logRequested();
    void sourceRequested(const nightjar::SourceLocation& where);
    void problemsRequested();
    /// Once for each alert that is raised while the project is open, oldest first.
    void alertRaised(const nightjar::Alert& alert);
    void noticeRequested(const QString& message, nightjar::ui::NoticeKind kind);

private:
    void followProject();
    void followAlerts();

    service::Session& session_;
    project::ProjectClock clock_;
    std::string selectedJob_;
    std::string vanishedJob_;  ///< Some editors take a file away for a moment while they save it.
    Instant opened_ = currentInstant();
    std::vector<Alert> knownAlerts_;
    QUndoStack undoStack_;
    std::vector<Page*> pages_;
    std::vector<InspectorSection*> sections_;
    std::vector<JobColouring*> colourings_;
};

}  // namespace nightjar::ui
