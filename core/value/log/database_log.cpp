#include "core/project/database_url.h"
#include "core/value/log/table_log.h"
#include "core/value/text.h"

#include <QDateTime>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>

#include <fmt/format.h>

namespace nightjar::value {
namespace {

Result<> runLogQuery(QSqlQuery& query, const std::string& sql) {
    query.setForwardOnly(true);
    if (query.exec(QString::fromStdString(sql))) return {};
    return failure("the query failed: " + query.lastError().databaseText().simplified().toStdString());
}

std::string cellText(const QVariant& cell) {
    if (cell.isNull()) return {};
    if (cell.typeId() == QMetaType::Double) return fmt::format("{:.3f}", cell.toDouble());
    if (cell.typeId() == QMetaType::QDateTime)
        return cell.toDateTime().toString("yyyy-MM-dd HH:mm:ss.zzz").toStdString();
    return cell.toString().toStdString();
}

/// The query's columns are `header`; with `asJson`, it has one column, which holds them as an object.
Result<> visitQueryRows(QSqlDatabase& database, const std::string& sql, const std::vector<std::string>& header,
                        bool asJson, const RowVisitor& visit) {
    QSqlQuery query(database);
    if (auto ran = runLogQuery(query, sql); !ran) return ran;
    std::vector<std::string> texts(asJson ? 1 : header.size());
    std::vector<std::string_view> cells(texts.size());
    for (int row = 1; query.next(); ++row) {
        for (std::size_t at = 0; at < texts.size(); ++at) {
            cells[at] = texts[at] = cellText(query.value(static_cast<int>(at)));
        }
        if (!(asJson ? readJsonRow(cells[0], row, header, visit) : visit({cells, row}))) return {};
    }
    if (!query.lastError().isValid()) return {};
    return failure("the query broke off: " + query.lastError().text().simplified().toStdString());
}

}  // namespace

void readDatabase(const std::filesystem::path& folder, const ProjectSettings& settings, Reading& reading) {
    std::string_view given = trimmed(settings.value.query);
    while (given.ends_with(';')) given = trimmed(given.substr(0, given.size() - 1));
    if (given.empty() || settings.value.database.empty()) {
        return reading.fail({.message = "a live log needs both database and query under [value]"});
    }
    const auto read =
        project::withDatabase(settings.value.database, folder, [&](QSqlDatabase& database, Dialect dialect) {
            Layout layout{.form = LogForm::Database};
            {
                QSqlQuery query(database);
                if (auto ran = runLogQuery(query, fmt::format("SELECT * FROM ({}\n) AS log LIMIT 0", given)); !ran)
                    return ran;
                const QSqlRecord record = query.record();
                for (int at = 0; at < record.count(); ++at) layout.header.push_back(record.fieldName(at).toStdString());
            }
            layout.columns = Columns(layout.header, settings);

            // Qt's driver turns PostgreSQL's times with and without a zone into the same thing; JSON keeps them apart.
            const bool asJson = dialect == Dialect::Postgres;
            const std::string sql =
                asJson ? fmt::format("SELECT row_to_json(nightjar_log)::text FROM ({}\n) AS nightjar_log", given)
                       : std::string(given);
            const RowSource rows = [&](const RowVisitor& visit) {
                return visitQueryRows(database, sql, layout.header, asJson, visit);
            };
            // A connection serves one query at a time, so a second look takes another.
            const RowSource again = [&](const RowVisitor& visit) {
                return project::withDatabase(settings.value.database, folder, [&](QSqlDatabase& second, Dialect) {
                    return visitQueryRows(second, sql, layout.header, asJson, visit);
                });
            };
            readTable(layout, settings, rows, again, reading);
            return Result<>();
        });
    if (!read) reading.fail(read.error());
}

}  // namespace nightjar::value
