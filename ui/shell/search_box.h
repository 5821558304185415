#pragma once
#include <QLineEdit>

namespace nightjar::ui {

class Card;
class EntryList;
class Label;
class Workspace;

/// Finds a job by its name or a table's. The matches lie over `overlayParent` while the box has the focus.
class SearchBox : public QLineEdit {
    Q_OBJECT

public:
    SearchBox(Workspace& workspace, QWidget* overlayParent);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void showMatches();
    void open(const std::string& job);

    Workspace& workspace_;
    Card* overlay_;
    EntryList* matches_;
    Label* noMatch_;
};

}  // namespace nightjar::ui
