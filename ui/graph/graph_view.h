#pragma once
#include "core/model/revision.h"
#include "core/model/run.h"

#include <QWidget>

#include <functional>
#include <memory>

namespace nightjar::ui {

/// The second line of a job's card, and the bar under it.
struct JobCaption {
    QString text;
    std::optional<double> progress;  ///< From 0 to 1.
};

enum class GraphScope { All, Upstream, Downstream };

/// Jobs as cards in columns, with zoom, a minimap and selection. It knows no session: it shows what it is given.
class GraphView : public QWidget {
    Q_OBJECT

public:
    explicit GraphView(QWidget* parent = nullptr);
    ~GraphView() override;

    /// Lays the graph out in the background; the viewport and the selection stay. It forgets the states, captions
    /// and tints, which are indexed by this revision's JobId.
    void setRevision(RevisionPtr revision);
    void setStates(std::vector<JobState> states);
    /// Asked while painting, and only for cards that can be read. Call `update()` when its answers change.
    void setCaptions(std::function<JobCaption(JobId)> captions);
    /// In place of the states' colours; empty restores those.
    void setTints(std::vector<QColor> tints);

    /// Emits nothing.
    void setSelectedJob(const std::string& job);
    void fit();

Q_SIGNALS:
    /// The user chose a job; empty for none.
    void jobSelected(const std::string& job);
};

}  // namespace nightjar::ui
