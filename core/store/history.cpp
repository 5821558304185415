#include "core/store/history.h"

namespace nightjar::store {
namespace {

void addHistory(Transaction& transaction, const std::string& table, const std::string& name, Instant before,
                JobHistory& history) {
    const auto first =
        transaction.single<Instant>("SELECT started FROM " + table + " WHERE job = ? ORDER BY id LIMIT 1", name);
    if (!first) return;
    history.firstRun = std::min(*first, history.firstRun.value_or(*first));
    auto rows = transaction.query("SELECT ended - started, host, peak_memory FROM " + table +
                                      " WHERE job = ? AND state = 'succeeded' AND started < ? "
                                      "ORDER BY id DESC LIMIT ?",
                                  name, before, kRecentSuccesses - static_cast<int>(history.successes.size()));
    for (PastLength past; rows.next(past.length, past.host, past.peakMemory);) history.successes.push_back(past);
}

}  // namespace

std::vector<JobHistory> loadHistories(Transaction& transaction, const Graph& graph, std::optional<Instant> before) {
    const Instant limit = before.value_or(Instant::max());
    std::vector<JobHistory> histories(graph.size());
    for (const std::string table : {"attempts", "kept_attempts"}) {
        if (!transaction.single<int>("SELECT 1 FROM " + table + " LIMIT 1")) continue;
        for (const JobId id : graph.ids()) {
            const Job& job = graph.job(id);
            addHistory(transaction, table, job.name, limit, histories[id.index()]);
            for (const std::string& earlier : job.settings.was)
                addHistory(transaction, table, earlier, limit, histories[id.index()]);
        }
    }
    return histories;
}

}  // namespace nightjar::store
