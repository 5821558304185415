#include "core/store/migrations.h"

#include <QDir>
#include <QFile>
#include <QRandomGenerator>

#include <fmt/format.h>

namespace nightjar::store {
namespace {

QFileInfoList migrationFiles() {
    return QDir(":/migrations").entryInfoList(QDir::Files, QDir::Name);
}

/// The drivers take one statement at a time. In these files, only a statement's last line ends in a semicolon.
void runMigration(Transaction& transaction, const QFileInfo& source) {
    QFile file(source.filePath());
    file.open(QFile::ReadOnly);
    for (const QString& statement : QString::fromUtf8(file.readAll()).split(";\n", Qt::SkipEmptyParts)) {
        transaction.execute(statement.toStdString());
    }
}

}  // namespace

int currentVersion() {
    return static_cast<int>(migrationFiles().size());
}

int storedVersion(Transaction& transaction) {
    if (!transaction.single<int>("SELECT 1 FROM sqlite_master WHERE name = 'store_info'")) return 0;
    return transaction.single<int>("SELECT version FROM store_info").value_or(0);
}

void migrate(Transaction& transaction) {
    const auto files = migrationFiles();
    const int version = storedVersion(transaction);
    if (version > files.size()) {
        return transaction.fail(fmt::format(
            "was written by a newer Nightjar (version {} of the store; this one reads up to {}); upgrade to open it",
            version, files.size()));
    }
    for (const QFileInfo& file : files.mid(version)) runMigration(transaction, file);
    if (version == 0) {
        transaction.execute("INSERT INTO store_info (id, version) VALUES (?, 0)",
                            fmt::format("{:016x}", QRandomGenerator::system()->generate64()));
    }
    transaction.execute("UPDATE store_info SET version = ?", files.size());
}

}  // namespace nightjar::store
