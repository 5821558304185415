#include "core/store/api_keys.h"

namespace nightjar::store {
namespace {

template <class... Values>
std::vector<ApiKey> selectKeys(Transaction& transaction, const char* clauses, const Values&... values) {
    const std::string select = "SELECT name, digest, role, rate, created, created_by, revoked FROM api_keys ";
    auto rows = transaction.query(select + clauses, values...);
    std::vector<ApiKey> keys;
    for (ApiKey key; rows.next(key.name, key.digest, key.role, key.rate, key.created, key.createdBy, key.revoked);) {
        keys.push_back(std::exchange(key, {}));
    }
    return keys;
}

}  // namespace

void addKey(Transaction& transaction, const ApiKey& key) {
    transaction.execute(
        "INSERT INTO api_keys (name, digest, role, rate, created, created_by) VALUES (?, ?, ?, ?, ?, ?)", key.name,
        key.digest, key.role, key.rate, key.created, key.createdBy);
}

std::vector<ApiKey> loadKeys(Transaction& transaction) {
    return selectKeys(transaction, "ORDER BY name");
}

std::optional<ApiKey> loadKey(Transaction& transaction, const std::string& name) {
    const auto keys = selectKeys(transaction, "WHERE name = ?", name);
    return keys.empty() ? std::nullopt : std::optional(keys.front());
}

void revokeKey(Transaction& transaction, const std::string& name, Instant now) {
    transaction.execute("UPDATE api_keys SET revoked = ? WHERE name = ? AND revoked IS NULL", now, name);
}

}  // namespace nightjar::store
