#include "core/store/transaction.h"

namespace nightjar::store {

void Transaction::fail(std::string message) {
    if (!fault_) fault_ = std::move(message);
}

QSqlQuery* Transaction::run(std::string_view sql, std::span<const QVariant> values) {
    if (fault_) return nullptr;
    const auto answer = connection_.query(sql, values);
    if (!answer) fail(answer.error().message);
    return answer.value_or(nullptr);
}

void Transaction::executeWith(std::string_view sql, std::span<const QVariant> values) {
    if (fault_) return;
    if (const auto done = connection_.execute(sql, values); !done) fail(done.error().message);
}

}  // namespace nightjar::store
