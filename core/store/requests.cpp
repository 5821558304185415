#include "core/store/requests.h"

namespace nightjar::store {

RequestId addRequest(Transaction& transaction, const Request& request, const std::string& requester, Instant now) {
    const RequestId id(transaction.single<std::int64_t>("SELECT MAX(id) FROM requests").value_or(0) + 1);
    transaction.execute(
        "INSERT INTO requests (id, made, requester, kind, date, subject, priority, policy) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        id, now, requester, request.kind, request.date, request.subject, request.priority, request.policy);
    return id;
}

std::vector<OpenRequest> openRequests(Transaction& transaction, RequestId after) {
    auto rows = transaction.query(
        "SELECT id, made, kind, date, subject, priority, policy FROM requests WHERE handled IS NULL AND id > ? "
        "ORDER BY id",
        after);
    std::vector<OpenRequest> requests;
    for (OpenRequest row; rows.next(row.id, row.made, row.request.kind, row.request.date, row.request.subject,
                                    row.request.priority, row.request.policy);) {
        requests.push_back(row);
    }
    return requests;
}

void answerRequest(Transaction& transaction, RequestId id, const std::string& refusal, Instant now) {
    transaction.execute("UPDATE requests SET handled = ?, refusal = ? WHERE id = ?", now, refusal, id);
}

std::optional<std::string> answerTo(Transaction& transaction, RequestId id) {
    return transaction.single<std::string>("SELECT refusal FROM requests WHERE id = ?", id);
}

}  // namespace nightjar::store
