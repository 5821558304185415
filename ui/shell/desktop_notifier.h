#pragma once
#include <QString>

class QDBusConnection;

namespace nightjar::ui {

/// Asks the desktop's notification service on `bus` to show plain text. It does not wait, and does nothing where there
/// is no such service.
void notifyDesktop(const QDBusConnection& bus, const QString& summary, const QString& text);

}  // namespace nightjar::ui
