#pragma once
#include "core/model/revision.h"
#include "core/model/run.h"
#include "ui/graph/layout/graph_layout.h"
#include "ui/night/job_caption.h"

#include <QColor>
#include <QString>

#include <functional>

namespace nightjar::ui {

/// How the jobs of one revision stand; each part may be empty.
struct JobLooks {
    RevisionPtr revision;
    std::vector<JobState> states;
    std::vector<QColor> tints;
    std::function<JobCaption(JobId)> captions;
};

/// All that the view draws. While the next layout is under way the looks are already those of the next revision, and
/// are found by name.
struct GraphScene {
    RevisionPtr revision;  ///< Null until the first layout has ended.
    GraphLayout layout;
    JobLooks looks;
    std::optional<JobId> selected;
    std::optional<JobId> hovered;
    std::optional<JobId> explainedParent;  ///< Its edge to the selected job stands out.

    [[nodiscard]] const Graph& graph() const { return revision->graph; }
    [[nodiscard]] const Spot& cardOf(JobId job) const { return layout.spots[layout.cardOf[job.index()]]; }
    /// None if there is no such job, or it is outside the scope.
    [[nodiscard]] std::optional<JobId> findShown(std::string_view name) const;

    [[nodiscard]] JobState stateOf(JobId job) const;
    [[nodiscard]] QColor tintOf(JobId job) const;
    [[nodiscard]] JobCaption captionOf(JobId job) const;
    /// The one colour that stands for the job where it is too small for more.
    [[nodiscard]] QColor blockColourOf(JobId job) const;

    /// The cards of a column that reach into the heights from `top` to `bottom`.
    [[nodiscard]] std::span<const SpotIndex> cardsBetween(std::size_t column, double top, double bottom) const;
    /// The card of that column whose middle is nearest to `y`.
    [[nodiscard]] std::optional<JobId> nearestIn(std::size_t column, double y) const;

private:
    [[nodiscard]] std::optional<JobId> idInLooks(JobId job) const;
};

}  // namespace nightjar::ui
