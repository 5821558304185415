#include "ui/plan/apply_button.h"

#include "ui/kit/text.h"

#include <QMenu>

namespace nightjar::ui {

Button* makeApplyButton(PlanDesk& desk) {
    auto* button = new Button(PlanDesk::tr("Apply"), ButtonKind::Primary);
    auto* menu = new QMenu(button);
    QAction* tonight = menu->addAction(PlanDesk::tr("Tonight only"), &desk, &PlanDesk::applyTonight);
    QAction* always = menu->addAction(PlanDesk::tr("Always: write it to nightjar.toml"), &desk, &PlanDesk::applyAlways);
    tonight->setObjectName("applyTonight");
    always->setObjectName("applyAlways");
    QObject::connect(menu, &QMenu::aboutToShow, &desk, [&desk, tonight] {
        if (!desk.basis()) return;
        const QString date = QLocale().toString(toQt(desk.basis()->date), PlanDesk::tr("ddd d MMM"));
        tonight->setText(PlanDesk::tr("Tonight only: the run for %1").arg(date));
    });
    button->setObjectName("apply");
    button->setMenu(menu);
    return button;
}

}  // namespace nightjar::ui
