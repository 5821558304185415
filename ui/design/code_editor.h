#pragma once
#include "ui/design/source_view.h"

#include <functional>

namespace nightjar::ui {

class WordCompleter;

/// A script to write. After FROM, JOIN, INTO and their kin, or on Ctrl+Space, it offers the project's tables.
class CodeEditor : public SourceView {
    Q_OBJECT

public:
    explicit CodeEditor(std::function<QStringList()> tables);

    /// As it stands: Qt's plain text would turn no-break spaces into spaces.
    [[nodiscard]] QString exactText() const;
    /// As one step that Ctrl+Z takes back.
    void replaceText(const QString& text);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void offerTables(bool isAsked);

    WordCompleter* completer_;
};

}  // namespace nightjar::ui
