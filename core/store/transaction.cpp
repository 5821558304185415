#include "core/store/transaction.h"

#include <QSqlError>

namespace nightjar::store {

void Transaction::fail(std::string message) {
    if (!fault_) fault_ = std::move(message);
}

QSqlQuery* Transaction::run(std::string_view sql, std::initializer_list<QVariant> values) {
    if (fault_) return nullptr;
    auto found = prepared_.find(sql);
    if (found == prepared_.end()) {
        QSqlQuery query(database_);
        query.setForwardOnly(true);
        if (!query.prepare(column::from(sql).toString())) {
            fail(query.lastError().databaseText().toStdString());
            return nullptr;
        }
        found = prepared_.emplace(sql, std::move(query)).first;
    }
    QSqlQuery& query = found->second;
    int position = 0;
    for (const QVariant& value : values) query.bindValue(position++, value);
    if (query.exec()) return &query;
    fail(query.lastError().databaseText().toStdString());
    query.finish();
    return nullptr;
}

}  // namespace nightjar::store
