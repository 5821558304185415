#pragma once
#include "ui/kit/theme.h"

#include <QStringList>

#include <memory>

class QSettings;

namespace nightjar::ui {

/// What the window remembers for its user between starts.
class Preferences {
public:
    /// Remembers nothing.
    Preferences() = default;
    explicit Preferences(const QString& file);
    /// In the user's configuration folder.
    [[nodiscard]] static Preferences ofUser();

    [[nodiscard]] ThemeChoice theme() const;
    void setTheme(ThemeChoice choice);
    /// Newest first, without those that are gone.
    [[nodiscard]] QStringList recentProjects() const;
    void addRecentProject(const QString& folder);
    [[nodiscard]] QByteArray geometry() const;
    void setGeometry(const QByteArray& geometry);

private:
    [[nodiscard]] QVariant read(const char* key) const;
    void write(const char* key, const QVariant& value);

    std::shared_ptr<QSettings> settings_;
};

}  // namespace nightjar::ui
