#include "core/project/catalog/rows.h"

#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>

namespace nightjar::project {

Result<std::vector<Row>> selectRows(QSqlDatabase& database, const QString& sql) {
    QSqlQuery query(database);
    if (!query.exec(sql)) return failure(query.lastError().databaseText().simplified().toStdString());
    const int columns = query.record().count();
    std::vector<Row> rows;
    while (query.next()) {
        Row& row = rows.emplace_back();
        for (int column = 0; column < columns; ++column) row.push_back(query.value(column).toString().toStdString());
    }
    return rows;
}

}  // namespace nightjar::project
