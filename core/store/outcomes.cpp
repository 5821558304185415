#include "core/store/outcomes.h"

namespace nightjar::store {

void forEachOutcome(Transaction& transaction, BusinessDate date,
                    const std::function<void(const std::string&, const Outcome&)>& visit) {
    auto rows = transaction.query(
        "SELECT t.job, t.state, t.attempts, a.ended - a.started FROM tasks t LEFT JOIN attempts a "
        "ON a.date = t.date AND a.job = t.job AND a.number = t.attempts AND a.state = t.state WHERE t.date = ?",
        date);
    std::string job;
    for (Outcome row; rows.next(job, row.state, row.attempts, row.length);) visit(job, row);
}

int answeredRequests(Transaction& transaction, BusinessDate date) {
    return transaction.single<int>("SELECT COUNT(handled) FROM requests WHERE date = ?", date).value_or(0);
}

}  // namespace nightjar::store
