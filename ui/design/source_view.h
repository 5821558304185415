#pragma once
#include "ui/design/source_text.h"

#include <QPlainTextEdit>

namespace nightjar::ui {

class Highlighter;

/// A script to read: numbered and coloured lines, with the tables that it reads and writes marked in the text and the
/// margin.
class SourceView : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit SourceView(QWidget* parent = nullptr);

    /// Keeps the scroll position.
    void setSource(SourceText source);
    void setPath(const std::string& path);
    void setMarks(std::vector<TableMark> marks);
    void unlightLine();
    /// Lights the line up and scrolls to it; 0 goes to the top.
    void showLine(int line);
    [[nodiscard]] int shownLine() const { return line_; }

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void applyMarks();
    void placeMargin();
    void paintMargin();

    QWidget* margin_;
    Highlighter* highlighter_;
    QString shownText_;
    std::vector<TableMark> marks_;
    int line_ = 0;
};

}  // namespace nightjar::ui
