#include "ui/shell/date_stepper.h"

#include "ui/kit/buttons.h"
#include "ui/kit/icons.h"
#include "ui/kit/panels.h"
#include "ui/kit/text.h"

#include <QCalendarWidget>
#include <QMenu>
#include <QPainter>
#include <QTextCharFormat>
#include <QToolButton>
#include <QWidgetAction>

namespace nightjar::ui {

DateStepper::DateStepper(service::Session& session, QWidget* parent)
    : QWidget(parent), session_(session), date_(new Button({}, ButtonKind::Quiet)) {
    auto* earlier = Button::iconOnly(QStringLiteral("chevron-left"), tr("Previous date"));
    auto* later = Button::iconOnly(QStringLiteral("chevron-right"), tr("Next date"));
    earlier->setShortcut(Qt::ALT | Qt::Key_Left);
    later->setShortcut(Qt::ALT | Qt::Key_Right);
    date_->setObjectName("date");
    date_->setCaption(tr("Business date"));
    date_->setToolTip(tr("The day that the data is about. Tonight’s run is about yesterday."));
    date_->setFixedHeight(26);
    auto* layout = rowLayout(0, this);
    layout->setContentsMargins(2, 2, 2, 2);
    for (auto* button : {earlier, date_, later}) layout->addWidget(button);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);

    const auto showDate = [this] { date_->setText(QLocale().toString(toQt(session_.date()), u"ddd d MMM yyyy")); };
    connect(earlier, &Button::clicked, this, [this] { session_.setDate(session_.date() - std::chrono::days(1)); });
    connect(later, &Button::clicked, this, [this] { session_.setDate(session_.date() + std::chrono::days(1)); });
    connect(date_, &Button::clicked, this, &DateStepper::showCalendar);
    connect(&session, &service::Session::dateChanged, this, showDate);
    showDate();
}

void DateStepper::showCalendar() {
    auto* menu = new QMenu(this);
    auto* calendar = new QCalendarWidget;
    calendar->setVerticalHeaderFormat(QCalendarWidget::NoVerticalHeader);
    calendar->setSelectedDate(toQt(session_.date()));
    QTextCharFormat weekend;
    weekend.setForeground(colourOf(Tone::Faint));
    for (const auto day : {Qt::Saturday, Qt::Sunday}) calendar->setWeekdayTextFormat(day, weekend);
    for (const auto& [name, arrow] :
         {std::pair("qt_calendar_prevmonth", "chevron-left"), {"qt_calendar_nextmonth", "chevron-right"}}) {
        if (auto* button = calendar->findChild<QToolButton*>(name)) button->setIcon(icon(arrow));
    }
    auto* holder = new QWidgetAction(menu);
    holder->setDefaultWidget(calendar);
    menu->addAction(holder);
    menu->setAttribute(Qt::WA_DeleteOnClose);

    const auto choose = [this, menu](QDate date) {
        session_.setDate(toBusinessDate(date));
        menu->close();
    };
    connect(calendar, &QCalendarWidget::clicked, this, choose);
    connect(calendar, &QCalendarWidget::activated, this, choose);
    menu->popup(mapToGlobal(QPoint(0, height() + 4)));
    calendar->setFocus();
}

void DateStepper::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().outline);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
}

}  // namespace nightjar::ui

#include "moc_date_stepper.cpp"
