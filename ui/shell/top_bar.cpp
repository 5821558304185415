#include "ui/shell/top_bar.h"

#include "ui/kit/entry_list.h"
#include "ui/kit/text.h"
#include "ui/shell/date_stepper.h"
#include "ui/shell/run_button.h"
#include "ui/shell/search_box.h"

#include <QMenu>
#include <QWidgetAction>

namespace nightjar::ui {

TopBar::TopBar(Workspace& workspace, QMenu* projectMenu, QWidget* overlayParent)
    : workspace_(workspace),
      controllerDot_(new IconLabel({}, Tone::Waiting, 8)),
      controller_(new Label({}, TextStyle::SmallMedium)),
      nextStart_(new Label({}, TextStyle::Small, Tone::Faint)),
      alerts_(new Button({}, ButtonKind::Quiet)) {
    auto& session = workspace.session();
    auto* project = new Button(toQt(session.folder().filename().string()), ButtonKind::Quiet);
    project->setObjectName("project");
    project->setIconName(QStringLiteral("folder2"), Tone::Muted);
    project->setFont(fontOf(TextStyle::Heading));
    project->setToolTip(plainToolTip(toQt(session.folder().string())));
    project->setMenu(projectMenu);
    project->allowEliding();
    project->setMaximumWidth(260);
    controller_->setObjectName("controller");
    alerts_->setAccessibleName(tr("Alerts"));
    alerts_->setToolTip(tr("Alerts"));

    setFixedHeight(51);
    auto* layout = rowLayout(8, this);
    layout->setContentsMargins(kPageMargin - 8, 0, kPageMargin, 0);
    layout->addWidget(project);
    layout->addSpacing(4);
    layout->addWidget(new DateStepper(session));
    layout->addStretch(1);
    layout->addWidget(new SearchBox(workspace, overlayParent), 6);
    layout->addStretch(1);
    for (auto* part : std::initializer_list<QWidget*>{controllerDot_, controller_, nextStart_, alerts_})
        layout->addWidget(part);
    layout->addSpacing(6);
    layout->addWidget(new RunButton(workspace));

    connect(alerts_, &Button::clicked, this, &TopBar::showAlerts);
    connect(&session, &service::Session::controllerChanged, this, &TopBar::showController);
    showController();
}

QString TopBar::momentText(Instant instant) const {
    if (std::chrono::abs(instant - currentInstant()) < std::chrono::hours(24)) return workspace_.timeText(instant);
    return QLocale().toString(workspace_.clock().local(instant), u"ddd d MMM HH:mm");
}

void TopBar::showController() {
    const auto& report = workspace_.session().controller();
    const auto show = [this](Tone tone, const QString& text, const QString& explanation) {
        controllerDot_->setIcon(QStringLiteral("circle-fill"), tone);
        controller_->setText(text);
        controller_->setToolTip(plainToolTip(explanation));
    };
    if (report.place == service::ControllerPlace::Here) {
        show(Tone::Success, tr("Controller running"), tr("This window starts the jobs, for as long as it is open."));
    } else if (report.place == service::ControllerPlace::Elsewhere) {
        show(Tone::Success, tr("Controller elsewhere"),
             tr("Another program starts the jobs. This window follows it, and hands it your requests."));
    } else if (report.fault.empty()) {
        show(Tone::Waiting, tr("Controller starting"), {});
    } else {
        show(Tone::Danger, tr("No controller"), toQt(report.fault));
    }
    nextStart_->setText(report.nextStart ? tr("next start %1").arg(momentText(*report.nextStart)) : tr("no schedule"));
    nextStart_->setVisible(report.place != service::ControllerPlace::Nowhere);

    const auto unseen =
        std::ranges::count_if(report.alerts, [this](const auto& alert) { return alert.raised > alertsSeen_; });
    alerts_->setVisible(!report.alerts.empty());
    alerts_->setText(unseen > 0 ? QString::number(unseen) : QString());
    alerts_->setIconName(unseen > 0 ? QStringLiteral("bell-fill") : QStringLiteral("bell"),
                         unseen > 0 ? Tone::Warning : Tone::Muted);
}

void TopBar::showAlerts() {
    std::vector<Entry> entries;
    for (const auto& alert : workspace_.session().controller().alerts) {
        entries.push_back({.icon = QStringLiteral("exclamation-triangle"),
                           .tone = Tone::Warning,
                           .title = toQt(alert.message),
                           .aside = momentText(alert.raised)});
        alertsSeen_ = std::max(alertsSeen_, alert.raised);
    }
    auto* list = new EntryList(EntryText::Wrapped);
    list->setAccessibleName(tr("Alerts"));
    list->setSelectionMode(QAbstractItemView::NoSelection);
    list->setFixedSize(440, std::clamp(62 * static_cast<int>(entries.size()), 80, 380));
    list->setEntries(std::move(entries));
    auto* menu = new QMenu(this);
    auto* holder = new QWidgetAction(menu);
    holder->setDefaultWidget(list);
    menu->addAction(holder);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->popup(alerts_->mapToGlobal(QPoint(alerts_->width() - menu->sizeHint().width(), alerts_->height() + 4)));
    showController();
}

}  // namespace nightjar::ui

#include "moc_top_bar.cpp"
