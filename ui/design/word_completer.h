#pragma once
#include <QCompleter>
#include <QStringListModel>

#include <functional>

class QKeyEvent;

namespace nightjar::ui {

/// Offers the names that hold what is being typed, in a list that the keyboard works.
class WordCompleter : public QCompleter {
    Q_OBJECT

public:
    /// `names` is asked whenever the list opens.
    WordCompleter(QWidget* field, std::function<QStringList()> names);

    /// Shows the list at `place`, or hides it where nothing but `word` itself fits.
    void offer(const QString& word, QRect place);
    /// Whether the key is the open list's, so that the field has to leave it alone.
    [[nodiscard]] bool takes(const QKeyEvent& key) const;

private:
    std::function<QStringList()> names_;
    QStringListModel model_;
};

}  // namespace nightjar::ui
