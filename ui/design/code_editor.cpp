#include "ui/design/code_editor.h"

#include "ui/design/word_completer.h"

#include <QAbstractItemView>
#include <QRegularExpression>
#include <QTextBlock>

namespace nightjar::ui {

CodeEditor::CodeEditor(std::function<QStringList()> tables) : completer_(new WordCompleter(this, std::move(tables))) {
    setObjectName("editor");
    setProperty("editor", true);
    setAccessibleName(tr("Script editor"));
    setTextInteractionFlags(Qt::TextEditorInteraction);
    setReadOnly(false);
    setLineWrapMode(NoWrap);
    connect(completer_, qOverload<const QString&>(&QCompleter::activated), this, [this](const QString& table) {
        QTextCursor cursor = textCursor();
        cursor.movePosition(QTextCursor::Left, QTextCursor::KeepAnchor,
                            static_cast<int>(completer_->completionPrefix().size()));
        cursor.insertText(table);
    });
}

QString CodeEditor::exactText() const {
    return document()->toRawText().replace(QChar::ParagraphSeparator, u'\n');
}

void CodeEditor::replaceText(const QString& text) {
    QTextCursor cursor = textCursor();
    const int position = cursor.position();
    cursor.select(QTextCursor::Document);
    cursor.insertText(text);
    cursor.setPosition(std::min(position, static_cast<int>(text.size())));
    setTextCursor(cursor);
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    if (completer_->takes(*event)) return event->ignore();
    if (event->key() == Qt::Key_Space && event->modifiers() == Qt::ControlModifier) return offerTables(true);
    if (!isReadOnly() && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        static const QRegularExpression kIndent(QStringLiteral(R"(^[ \t]*)"));
        insertPlainText(u'\n' +
                        kIndent.match(textCursor().block().text().left(textCursor().positionInBlock())).captured());
        return ensureCursorVisible();
    }
    SourceView::keyPressEvent(event);
    if (!isReadOnly() && (!event->text().isEmpty() || completer_->popup()->isVisible())) offerTables(false);
}

void CodeEditor::offerTables(bool isAsked) {
    static const QRegularExpression kWord(
        QStringLiteral(R"((\b(?:from|join|into|update|table|exists|using)\s+)?([\w.${}]*)$)"),
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption);
    const auto match = kWord.match(textCursor().block().text().left(textCursor().positionInBlock()).right(200));
    const QString word = match.captured(2);
    const bool goesOn = !word.isEmpty() && (match.capturedLength(1) > 0 || completer_->popup()->isVisible());
    if (!isAsked && !goesOn) return completer_->popup()->hide();
    completer_->offer(word, cursorRect().translated(viewport()->pos()));
}

}  // namespace nightjar::ui

#include "moc_code_editor.cpp"
