#pragma once
#include "ui/shell/workspace.h"

class QTableView;

namespace nightjar::ui {

class AttemptModel;

/// What one host has run on the chosen date. A job's name leads to its log.
class AttemptsCard : public Card {
    Q_OBJECT

public:
    explicit AttemptsCard(Workspace& workspace);
    void showHost(const std::string& host);

private:
    Workspace& workspace_;
    AttemptModel* model_;
    QTableView* table_;
    EmptyState* empty_;
};

}  // namespace nightjar::ui
