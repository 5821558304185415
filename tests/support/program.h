#pragma once
#include <QProcess>
#include <QStringList>

namespace nightjar::test {

struct ProgramResult {
    int status = -1;  ///< -1 if it crashed or did not end.
    QByteArray output;
    QByteArray messages;
};

/// Starts the built `nightjar` without a terminal or a display.
void startNightjar(QProcess& process, const QStringList& arguments, const QString& workingFolder = {});
[[nodiscard]] ProgramResult finish(QProcess& process);
[[nodiscard]] ProgramResult runNightjar(const QStringList& arguments, const QString& workingFolder = {});

}  // namespace nightjar::test
