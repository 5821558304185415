#include "core/project/database_url.h"

#include "core/project/files/folder_listing.h"
#include "core/project/names.h"

#include <QSettings>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QUrl>
#include <QUrlQuery>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

namespace nightjar::project {
namespace {

constexpr int kConnectSeconds = 10;

struct DatabaseAddress {
    Dialect dialect = Dialect::Generic;
    QString driver, host, user, password, name;
    int port = -1;
    QStringList options;
    QStringList sessionStatements;
    std::string shown;  ///< The URL without its password.
};

/// `sqlite:data.db`, `sqlite:/srv/data.db` or `sqlite:///srv/data.db`.
Result<DatabaseAddress> sqliteAddress(std::string_view url, const std::filesystem::path& folder) {
    std::string_view path = url.substr(url.find(':') + 1);
    if (path.starts_with("//")) path.remove_prefix(2);
    std::filesystem::path file = resolvedPath(std::string(path), folder);
    // SQLAlchemy and its kin mean a relative path by three slashes.
    if (!stampOf(file) && url.find(":///") != std::string_view::npos) file = folder / path.substr(1);
    if (const auto stamp = stampOf(file); !stamp || stamp->isFolder)
        return failure(fmt::format("there is no SQLite database at {}", path));
    return DatabaseAddress{.dialect = Dialect::Sqlite,
                           .driver = "QSQLITE",
                           .name = QString::fromStdString(file),
                           .options = {"QSQLITE_OPEN_READONLY", "QSQLITE_BUSY_TIMEOUT=10000"},
                           .sessionStatements = {"SELECT count(*) FROM sqlite_master"},
                           .shown = std::string(url)};
}

Result<DatabaseAddress> serverAddress(std::string_view text) {
    const QUrl url(QString::fromStdString(std::string(text)));
    if (!url.isValid()) {
        return failure(
            "this is not a database URL like postgresql://user@host:5432/database; write @, / and : in a name as %40, "
            "%2F and %3A");
    }
    const bool isPostgres = url.scheme().startsWith("postgres");
    DatabaseAddress address{
        .dialect = isPostgres ? Dialect::Postgres : Dialect::MySql,
        .driver = isPostgres ? "QPSQL" : "QMYSQL",
        .host = url.host(),
        .user = url.userName(),
        .password = url.password(),
        .name = url.path().mid(1),
        .port = url.port(),
        .shown = url.toString(QUrl::RemovePassword | QUrl::RemoveQuery | QUrl::RemoveFragment).toStdString()};
    if (isPostgres) {
        address.options = {QString("connect_timeout=%1").arg(kConnectSeconds), "application_name=nightjar"};
        address.sessionStatements = {"SET default_transaction_read_only = on"};
    } else {
        address.options = {QString("MYSQL_OPT_CONNECT_TIMEOUT=%1").arg(kConnectSeconds)};
        address.sessionStatements = {"SET SESSION TRANSACTION READ ONLY"};
    }
    for (auto [key, value] : QUrlQuery(url).queryItems(QUrl::FullyDecoded)) {
        if (key == "password") {
            address.password = value;
        } else if (isPostgres) {
            address.options << QString("%1='%2'").arg(key, value.replace('\\', "\\\\").replace('\'', "\\'"));
        } else {
            address.options << QString("%1=%2").arg(key == "socket" ? QString("UNIX_SOCKET") : key.toUpper(), value);
        }
    }
    return address;
}

/// libpq finds ~/.pgpass and PGPASSWORD by itself; Qt's MySQL driver reads no option file.
void addMySqlLogin(DatabaseAddress& address) {
    if (address.password.isEmpty()) address.password = qEnvironmentVariable("MYSQL_PWD");
    const QSettings options(QString::fromStdString(resolvedPath("~/.my.cnf", {})), QSettings::IniFormat);
    if (address.user.isEmpty()) address.user = options.value("client/user").toString();
    if (address.password.isEmpty()) address.password = options.value("client/password").toString();
}

Result<> useDatabase(QSqlDatabase database, const DatabaseAddress& address,
                     const std::function<Result<>(QSqlDatabase&, Dialect)>& work) {
    const auto failed = [&](const QSqlError& error) {
        const QString reason = error.databaseText().isEmpty() ? error.text() : error.databaseText();
        return failure(fmt::format("cannot open {}: {}", address.shown, reason.simplified().toStdString()));
    };
    database.setHostName(address.host);
    database.setPort(address.port);
    database.setDatabaseName(address.name);
    database.setConnectOptions(address.options.join(';'));
    if (!database.open(address.user, address.password)) return failed(database.lastError());
    for (const QString& statement : address.sessionStatements) {
        if (QSqlQuery query(database); !query.exec(statement)) return failed(query.lastError());
    }
    return work(database, address.dialect);
}

}  // namespace

bool isDatabaseUrl(std::string_view text) {
    const std::string start = lowerCase(text.substr(0, 16));
    return std::ranges::any_of(std::array{"postgresql://", "postgres://", "mysql://", "mariadb://", "sqlite:"},
                               [&](const char* scheme) { return start.starts_with(scheme); });
}

Dialect dialectOfUrl(std::string_view url) {
    const std::string scheme = lowerCase(url.substr(0, url.find(':')));
    if (scheme == "sqlite") return Dialect::Sqlite;
    return scheme.starts_with("postgres") ? Dialect::Postgres : Dialect::MySql;
}

Result<> withDatabase(std::string_view url, const std::filesystem::path& folder,
                      const std::function<Result<>(QSqlDatabase&, Dialect)>& work) {
    if (!isDatabaseUrl(url))
        return failure("a database URL starts with postgresql://, mysql://, mariadb:// or sqlite:");
    auto address = lowerCase(url).starts_with("sqlite:") ? sqliteAddress(url, folder) : serverAddress(url);
    if (!address) return tl::unexpected(address.error());
    if (address->dialect == Dialect::MySql) addMySqlLogin(*address);
    if (!QSqlDatabase::isDriverAvailable(address->driver)) {
        return failure(fmt::format("Qt's driver {} is not installed; Debian has it in libqt6sql6-{}",
                                   address->driver.toStdString(), address->driver.mid(1).toLower().toStdString()));
    }
    static std::atomic<int> connections;
    const QString connection = QString("nightjar-source-%1").arg(++connections);
    Result<> result = useDatabase(QSqlDatabase::addDatabase(address->driver, connection), *address, work);
    QSqlDatabase::removeDatabase(connection);
    return result;
}

}  // namespace nightjar::project
