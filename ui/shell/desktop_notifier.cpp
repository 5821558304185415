#include "ui/shell/desktop_notifier.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QVariantMap>

namespace nightjar::ui {

// Qt's own way, QSystemTrayIcon::showMessage, needs a tray, which GNOME lacks.
void notifyDesktop(const QDBusConnection& bus, const QString& summary, const QString& text) {
    constexpr uint kReplacesNone = 0;
    constexpr int kDesktopsOwnTimeout = -1;
    const auto service = QStringLiteral("org.freedesktop.Notifications");
    auto call = QDBusMessage::createMethodCall(service, QStringLiteral("/org/freedesktop/Notifications"), service,
                                               QStringLiteral("Notify"));
    // The body is read as markup, in which a quote needs no escape.
    const auto body = text.toHtmlEscaped().replace(QStringLiteral("&quot;"), QStringLiteral("\""));
    const QStringList actions;
    const QVariantMap hints{{QStringLiteral("desktop-entry"), QStringLiteral("nightjar")}};
    call.setArguments({QStringLiteral("Nightjar"), kReplacesNone, QStringLiteral("dialog-warning"), summary, body,
                       actions, hints, kDesktopsOwnTimeout});
    bus.send(call);
}

}  // namespace nightjar::ui
