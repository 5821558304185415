#pragma once
#include "ui/graph/panel/log_feed.h"
#include "ui/shell/workspace.h"

class QLineEdit;

namespace nightjar::ui {

class ChoiceButton;
class EntryList;
class LogView;

/// The output of the selected job's latest attempt, or of one that the user picks.
class LogTab : public QWidget {
    Q_OBJECT

public:
    explicit LogTab(Workspace& workspace, QWidget* parent = nullptr);
    void showAttempt(AttemptId attempt);

protected:
    void showEvent(QShowEvent*) override { refresh(); }
    void hideEvent(QHideEvent*) override { feed_.follow(std::nullopt); }

private:
    void refresh();
    void findNext();

    Workspace& workspace_;
    LogFeed feed_;
    std::vector<AttemptId> attempts_;
    std::optional<AttemptId> picked_;
    QWidget* content_;
    ChoiceButton* attempt_;
    QLineEdit* find_;
    LogView* view_;
    EmptyState* empty_;
};

/// The selected job's latest attempts on any date.
class HistoryTab : public QWidget {
    Q_OBJECT

public:
    explicit HistoryTab(Workspace& workspace, QWidget* parent = nullptr);

Q_SIGNALS:
    void attemptChosen(nightjar::BusinessDate date, nightjar::AttemptId attempt);

protected:
    void showEvent(QShowEvent*) override { refresh(); }

private:
    void refresh();
    void showAttempts(const std::vector<Attempt>& attempts);

    Workspace& workspace_;
    LatestAnswer answer_;
    EntryList* list_;
    EmptyState* empty_;
};

}  // namespace nightjar::ui
