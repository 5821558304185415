#pragma once
#include "ui/graph/view/graph_scene.h"
#include "ui/graph/view/viewport.h"
#include "ui/kit/latest_answer.h"

#include <QWidget>

namespace nightjar::ui {

class Button;
class Minimap;

enum class GraphScope { All, Upstream, Downstream };

/// Jobs as cards in columns, with zoom, a minimap and selection. It knows no session: it shows what it is given.
class GraphView : public QWidget {
    Q_OBJECT

public:
    explicit GraphView(QWidget* parent = nullptr);
    ~GraphView() override { layoutStop_.request_stop(); }

    /// Lays the graph out in the background; the viewport and the selection stay. It forgets the states, captions
    /// and tints, which are indexed by this revision's JobId.
    void setRevision(RevisionPtr revision);
    void setStates(std::vector<JobState> states);
    /// Asked while painting, and only for cards that can be read. Call `update()` when its answers change.
    void setCaptions(std::function<JobCaption(JobId)> captions);
    /// In place of the states' colours; empty restores those.
    void setTints(std::vector<QColor> tints);
    /// Shows only `job` and all that it needs, or all that needs it.
    void setScope(GraphScope scope, const std::string& job);

    /// Emits nothing.
    void setSelectedJob(const std::string& job);
    /// Marks the edge from that job to the selected one.
    void setExplainedParent(const std::string& job);
    /// Brings the selected job into sight, large enough to read.
    void revealSelection();
    void fit();

    [[nodiscard]] bool isLayingOut() const { return layoutAnswer_.isPending(); }
    [[nodiscard]] const GraphScene& scene() const { return scene_; }
    [[nodiscard]] const Viewport& viewport() const { return viewport_; }
    /// In the widget's coordinates; empty for a job that is not shown.
    [[nodiscard]] QRect cardRect(const std::string& job) const;

Q_SIGNALS:
    /// The user chose a job; empty for none.
    void jobSelected(const std::string& job);
    /// By a double click or Enter.
    void jobActivated();
    /// For the selected job.
    void menuRequested(const QPoint& globalPosition);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    /// Until the user pans or zooms, the view follows the widget's size and the layout's.
    enum class Framing { Opening, Fitted, Free };

    void addZoomBar();
    void requestLayout();
    void adoptLayout(RevisionPtr revision, GraphLayout layout);
    void frame();
    void zoomBy(double factor, const QPointF& anchor);
    /// About the selected job if that is in sight, or else about the middle of what is.
    void zoomBy(double factor);
    void movedByUser();
    void viewportChanged();
    void choose(std::optional<JobId> job);
    void hover(std::optional<JobId> job);
    void step(int columns, int rows);
    [[nodiscard]] std::optional<JobId> jobAt(const QPointF& position) const;
    [[nodiscard]] QString describeJob(JobId job) const;

    GraphScene scene_;
    Viewport viewport_;
    Framing framing_ = Framing::Opening;
    GraphScope scope_ = GraphScope::All;
    std::string scopeJob_;
    std::string selectedJob_;
    std::string explainedParent_;
    bool revealsAfterLayout_ = false;
    LatestAnswer layoutAnswer_;
    std::stop_source layoutStop_;
    std::optional<QPointF> dragPosition_;
    bool isPanning_ = false;
    Minimap* minimap_;
    QWidget* zoomBar_ = nullptr;
    Button* zoomLevel_ = nullptr;
};

}  // namespace nightjar::ui
