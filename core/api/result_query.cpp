#include "core/api/result_query.h"

#include "core/api/limits.h"
#include "core/project/bound_query.h"
#include "core/project/database_url.h"

#include <QDeadlineTimer>
#include <QSqlDatabase>
#include <QSqlDriver>
#include <QSqlError>
#include <QSqlQuery>

#include <fmt/format.h>
#include <sqlite3.h>

#include <set>

namespace nightjar::api {
namespace {

tl::unexpected<Problem> queryFailure(const QSqlQuery& query) {
    const QSqlError error = query.lastError();
    return failure((error.databaseText().isEmpty() ? error.text() : error.databaseText()).simplified().toStdString());
}

/// The connection is read-only already. `deadline` has to outlive the connection.
Result<> confine(QSqlDatabase& database, Dialect dialect, const ResultSettings& result, QDeadlineTimer& deadline) {
    QSqlQuery query(database);
    const auto milliseconds = result.timeout.count();
    std::vector<std::string> statements;
    if (dialect == Dialect::Sqlite) {
        constexpr int kStepsBetweenChecks = 10'000;
        const auto hasExpired = [](void* timer) -> int { return static_cast<QDeadlineTimer*>(timer)->hasExpired(); };
        const QVariant handle = database.driver()->handle();
        sqlite3_progress_handler(*static_cast<sqlite3* const*>(handle.constData()), kStepsBetweenChecks, hasExpired,
                                 &deadline);
        statements = {"PRAGMA query_only = ON", fmt::format("PRAGMA busy_timeout = {}", milliseconds)};
    } else if (dialect == Dialect::Postgres) {
        statements = {fmt::format("SET statement_timeout = {}", milliseconds)};
    } else {
        const bool isMariaDb =
            query.exec("SELECT version()") && query.next() && query.value(0).toString().contains("MariaDB");
        // The driver holds all rows before it gives the first, so the server has to stop them.
        statements = {isMariaDb ? fmt::format("SET max_statement_time = {}", static_cast<double>(milliseconds) / 1000)
                                : fmt::format("SET max_execution_time = {}", milliseconds),
                      fmt::format("SET sql_select_limit = {}", result.maxRows + 1), "START TRANSACTION READ ONLY"};
    }
    for (const std::string& statement : statements) {
        if (!query.exec(QString::fromStdString(statement))) return queryFailure(query);
    }
    return {};
}

Result<std::string> readRows(QSqlQuery& query, int maxRows, ResultFormat format) {
    const QSqlRecord columns = query.record();
    std::set<QString> names;
    for (int at = 0; at < columns.count(); ++at) {
        if (names.insert(columns.fieldName(at)).second) continue;
        return failure(
            fmt::format("two of its columns are called {}; rename one with AS", columns.fieldName(at).toStdString()));
    }
    ResultText text(format, columns);
    for (int rows = 1; query.next(); ++rows) {
        if (rows > maxRows)
            return failure(fmt::format("it has more rows than its max_rows of {}; narrow it, or raise that", maxRows));
        text.addRow(query);
        if (text.size() > kMostResultBytes)
            return failure(fmt::format("it is above {}; narrow it", formatBytes(kMostResultBytes)));
    }
    if (query.lastError().isValid()) return queryFailure(query);
    return text.finish();
}

}  // namespace

Answer<std::string> queryResult(const ResultSettings& result, const ResultArguments& arguments, ResultFormat format,
                                const std::filesystem::path& folder) {
    std::string text;
    QDeadlineTimer deadline(QDeadlineTimer::Forever);
    const auto done =
        project::withDatabase(result.database, folder, [&](QSqlDatabase& database, Dialect dialect) -> Result<> {
            const auto bound = project::boundQueryOf(result.query, dialect);
            if (!bound) return failure("its query " + bound.error().message);
            if (auto confined = confine(database, dialect, result, deadline); !confined) return confined;
            deadline.setRemainingTime(result.timeout, Qt::PreciseTimer);
            QSqlQuery query(database);
            query.setForwardOnly(true);
            query.setNumericalPrecisionPolicy(QSql::HighPrecision);
            if (!query.prepare(QString::fromStdString(bound->sql))) return queryFailure(query);
            for (const std::string& name : bound->parameters) query.addBindValue(arguments.at(name));
            if (!query.exec()) return queryFailure(query);
            return readRows(query, result.maxRows, format).map([&](std::string rows) { text = std::move(rows); });
        });
    if (done) return text;
    if (!deadline.hasExpired()) return refuse(Status::BadGateway, done.error().message);
    return refuse(Status::GatewayTimeout,
                  fmt::format("it took more than its timeout of {}", formatDuration(result.timeout)));
}

}  // namespace nightjar::api
