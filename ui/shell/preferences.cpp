#include "ui/shell/preferences.h"

#include "ui/kit/text.h"

#include <QFileInfo>
#include <QSettings>
#include <QStandardPaths>

namespace nightjar::ui {
namespace {

constexpr int kMostRecentProjects = 8;

}  // namespace

Preferences::Preferences(const QString& file) : settings_(std::make_shared<QSettings>(file, QSettings::IniFormat)) {}

Preferences Preferences::ofUser() {
    return Preferences(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
                       "/nightjar/window.ini");
}

QVariant Preferences::read(const char* key) const {
    return settings_ ? settings_->value(key) : QVariant();
}

void Preferences::write(const char* key, const QVariant& value) {
    if (settings_) settings_->setValue(key, value);
}

ThemeChoice Preferences::theme() const {
    return fromName<ThemeChoice>(read("theme").toString().toStdString()).value_or(ThemeChoice::System);
}

void Preferences::setTheme(ThemeChoice choice) {
    write("theme", toQt(nameOf(choice)));
}

QStringList Preferences::recentProjects() const {
    auto folders = read("recent").toStringList();
    folders.removeIf([](const QString& folder) { return !QFileInfo(folder).isDir(); });
    return folders;
}

void Preferences::addRecentProject(const QString& folder) {
    auto folders = read("recent").toStringList();
    folders.removeAll(folder);
    folders.prepend(folder);
    write("recent", folders.mid(0, kMostRecentProjects));
}

QByteArray Preferences::geometry() const {
    return read("geometry").toByteArray();
}

void Preferences::setGeometry(const QByteArray& geometry) {
    write("geometry", geometry);
}

}  // namespace nightjar::ui
