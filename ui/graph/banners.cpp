#include "ui/graph/banners.h"

#include "ui/kit/buttons.h"
#include "ui/kit/text.h"

namespace nightjar::ui {
namespace {

/// Ranking a failure walks the graph, so of a great many only the first are ranked.
constexpr std::size_t kMostRankedFailures = 20;

/// "a, b, c and 4 more".
QString someNames(const std::vector<std::string>& all) {
    constexpr std::size_t kNamed = 3;
    QStringList names;
    for (const auto& name : std::span(all).first(std::min(kNamed, all.size()))) names.append(toQt(name));
    if (all.size() <= kNamed) return QLocale().createSeparatedList(names);
    return FailureBanner::tr("%1 and %2 more").arg(names.join(u", "), numberText(all.size() - kNamed));
}

std::vector<std::string> blockedBehind(const service::NightStatus& night, const std::string& job) {
    std::vector<std::string> names;
    const auto id = night.revision ? night.revision->graph.find(job) : std::nullopt;
    if (!id) return names;
    for (const auto later : night.revision->graph.downstreamOf(*id)) {
        const auto* status = night.find(night.revision->graph.job(later).name);
        if (status && status->state == JobState::Blocked) names.push_back(status->name);
    }
    return names;
}

}  // namespace

Banner::Banner(const QString& icon, Tone tone)
    : headline_(new Label({}, TextStyle::Heading)),
      detail_(new Label({}, TextStyle::Small, Tone::Muted)),
      row_(rowLayout(12)) {
    setWash(tone);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    headline_->setObjectName("headline");
    auto* words = columnLayout(2);
    words->addWidget(headline_);
    words->addWidget(detail_);
    row_->addWidget(new IconLabel(icon, tone, 20));
    row_->addLayout(words, 1);
    body()->setContentsMargins(kCardPadding, 10, 13, 10);
    body()->addLayout(row_);
    hide();
}

void Banner::addButton(Button* button) {
    row_->addWidget(button);
}

void Banner::announce(const QString& headline, const QString& detail) {
    headline_->setText(headline);
    detail_->setText(detail.simplified());
    show();
}

ErrorBanner::ErrorBanner(Workspace& workspace) : workspace_(workspace) {
    setObjectName("errorBanner");
    auto* button = new Button(tr("Show problems"));
    addButton(button);
    connect(button, &Button::clicked, &workspace, &Workspace::showProblems);
    connect(&workspace.session(), &service::Session::projectChanged, this, &ErrorBanner::refresh);
}

void ErrorBanner::refresh() {
    const auto revision = workspace_.session().project();
    const auto& problems = revision->problems;
    const auto first = std::ranges::find(problems, Severity::Error, &Problem::severity);
    if (first == problems.end()) return hide();
    const auto count = static_cast<std::size_t>(std::ranges::count(problems, Severity::Error, &Problem::severity));
    announce(countText(count, tr("%1 error keeps this project from running"),
                       tr("%1 errors keep this project from running")),
             toQt(describe(*first)));
}

HeldBanner::HeldBanner(Workspace& workspace)
    : Banner(QStringLiteral("pause-circle-fill"), Tone::Warning), workspace_(workspace) {
    setObjectName("heldBanner");
    auto* accept = new Button(tr("Accept and run"), ButtonKind::Primary);
    addButton(accept);
    connect(accept, &Button::clicked, this, [this] {
        auto& session = workspace_.session();
        for (const auto& job : held_)
            session.submit({.kind = RequestKind::Accept, .date = session.date(), .subject = job});
    });
    connect(&workspace.session(), &service::Session::nightChanged, this, &HeldBanner::refresh);
}

void HeldBanner::refresh() {
    const auto night = workspace_.session().night();
    held_.clear();
    for (const auto& status : night->jobs) {
        if (status.isHeld) held_.push_back(status.name);
    }
    if (held_.empty()) return hide();
    announce(countText(held_.size(), tr("The schedule holds %1 job that has never run"),
                       tr("The schedule holds %1 jobs that have never run")),
             tr("Look at %1 first.").arg(someNames(held_)));
}

FailureBanner::FailureBanner(Workspace& workspace)
    : workspace_(workspace),
      showLog_(new Button(tr("Show log"))),
      rerun_(new Button(tr("Rerun from here"), ButtonKind::Primary, QStringLiteral("arrow-clockwise"))),
      showHosts_(new Button(tr("Show hosts"))) {
    setObjectName("failureBanner");
    for (auto* button : {showLog_, rerun_, showHosts_}) addButton(button);
    connect(showLog_, &Button::clicked, this, [this] { workspace_.showLog(std::string(job_)); });
    connect(showHosts_, &Button::clicked, this, [this] { workspace_.showPage(PageId::Hosts); });
    connect(rerun_, &Button::clicked, this, [this] {
        workspace_.session().submit(
            {.kind = RequestKind::RerunDownstream, .date = workspace_.session().date(), .subject = job_});
    });
    connect(&workspace.session(), &service::Session::nightChanged, this, &FailureBanner::refresh);
    connect(&workspace, &Workspace::selectedJobChanged, this, &FailureBanner::refresh);
}

void FailureBanner::refresh() {
    const auto night = workspace_.session().night();
    const service::JobStatus* worst = nullptr;
    std::vector<std::string> blocked;
    std::size_t failures = 0;
    for (const auto& status : night->jobs) {
        if (!isFailure(status.state)) continue;
        const bool isSelected = status.name == workspace_.selectedJob();
        if (++failures > kMostRankedFailures && !isSelected) continue;
        if (worst && worst->name == workspace_.selectedJob()) continue;
        auto behind = blockedBehind(*night, status.name);
        if (worst && !isSelected && behind.size() <= blocked.size()) continue;
        worst = &status;
        blocked = std::move(behind);
    }
    showLog_->setVisible(worst && !worst->attempts.empty());
    rerun_->setVisible(worst != nullptr);
    showHosts_->setVisible(worst == nullptr);
    if (!worst) return announceRun(night->run);

    job_ = worst->name;
    auto headline = (worst->state == JobState::Cancelled ? tr("%1 was cancelled")
                     : worst->state == JobState::Lost    ? tr("%1 was lost")
                                                         : tr("%1 failed"))
                        .arg(toQt(job_));
    if (!blocked.empty())
        headline += countText(blocked.size(), tr(": %1 job is waiting for it"), tr(": %1 jobs are waiting for it"));

    auto detail = blocked.empty() ? tr("No other job needs it.") : tr("It holds up %1.").arg(someNames(blocked));
    if (failures > 1)
        detail.prepend(
            countText(failures - 1, tr("%1 other job has failed too. "), tr("%1 other jobs have failed too. ")));
    announce(headline, detail);
}

void FailureBanner::announceRun(const Run& run) {
    if (run.state != RunState::Failed) return hide();
    announce(tr("The run could not finish"), toQt(run.message));
}

}  // namespace nightjar::ui

#include "moc_banners.cpp"
