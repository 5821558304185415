#include "tests/ui/window/driver.h"

#include <QMenu>
#include <QTabBar>

namespace nightjar::test {

Driver::Driver(const ScratchFolder& project) {
    window.openProject(project.path());
    window.resize(1280, 720);
    window.show();
    window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window, kPatienceMs));
    WAIT_FOR(graph().scene().revision);
}

QAbstractButton* Driver::button(const QString& text, const QWidget* within) const {
    for (auto* each : (within ? within : &window)->findChildren<QAbstractButton*>()) {
        if (each->isVisible() && (each->text() == text || each->accessibleName() == text)) return each;
    }
    return nullptr;
}

QString Driver::labelText(const char* name, const char* within) const {
    const auto* label = (within ? find<QWidget>(within) : &window)->findChild<QLabel*>(name);
    return label && label->isVisible() ? label->text() : QString();
}

QStringList Driver::titlesIn(const char* list) const {
    QStringList titles;
    for (const auto& entry : find<ui::EntryList>(list)->entries()) titles.append(entry.title);
    return titles;
}

std::optional<JobState> Driver::drawnState(const std::string& job) const {
    const auto id = graph().scene().findShown(job);
    return id ? std::optional(graph().scene().stateOf(*id)) : std::nullopt;
}

bool Driver::drawsEdge(const std::string& from, const std::string& to) const {
    const auto& scene = graph().scene();
    const auto earlier = scene.findShown(from);
    const auto later = scene.findShown(to);
    return earlier && later && scene.graph().edge(*earlier, *later);
}

void Driver::click(const QString& buttonText, const QWidget* within) const {
    WAIT_FOR(button(buttonText, within) && button(buttonText, within)->isEnabled());
    QTest::mouseClick(button(buttonText, within), Qt::LeftButton);
}

void Driver::clickJob(const std::string& job) const {
    QCoreApplication::processEvents();
    const auto card = graph().cardRect(job);
    QVERIFY2(card.isValid() && graph().rect().contains(card.center()), job.c_str());
    QTest::mouseClick(&graph(), Qt::LeftButton, {}, card.center());
}

void Driver::clickRow(const char* name, int row) const {
    auto* list = find<ui::EntryList>(name);
    WAIT_FOR(list->isVisible() && list->visualRect(list->model()->index(row, 0)).isValid());
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(list->model()->index(row, 0)).center());
}

void Driver::clickTab(const char* panel, int index) const {
    auto* tabs = find<QWidget>(panel)->findChild<QTabBar*>();
    QVERIFY(tabs->isVisible());
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
}

void Driver::chooseFromMenuOf(const std::string& job, const QString& entry) const {
    QCoreApplication::processEvents();
    // Through the native window, which is what turns a right click into a context menu event.
    QTest::mouseClick(window.windowHandle(), Qt::RightButton, {},
                      graph().mapTo(&window, graph().cardRect(job).center()));
    chooseFromOpenMenu(entry);
}

void Driver::chooseFromOpenMenu(const QString& entry) const {
    WAIT_FOR(QApplication::activePopupWidget());
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    const auto actions = menu->actions();
    const auto action = std::ranges::find(actions, entry, &QAction::text);
    QVERIFY2(action != actions.end() && (*action)->isEnabled(), qPrintable(entry));
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
}

void Driver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) const {
    QTest::keyClick(window.windowHandle(), key, modifiers);
}

void Driver::type(const QString& text) const {
    for (const auto letter : text) QTest::keyClick(window.windowHandle(), letter.toLatin1());
}

}  // namespace nightjar::test
