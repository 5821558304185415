#include "core/store/host_records.h"

namespace nightjar::store {

void saveHostStatus(Transaction& transaction, const HostStatus& status) {
    transaction.execute(
        "INSERT INTO hosts (name, state, message, since, drained) VALUES (?, ?, ?, ?, ?) ON CONFLICT (name) DO UPDATE "
        "SET "
        "state = excluded.state, message = excluded.message, since = excluded.since, drained = excluded.drained",
        status.name, status.condition, status.message, status.since, status.isDrained);
}

std::map<std::string, HostStatus> loadHostStatuses(Transaction& transaction) {
    auto rows = transaction.query("SELECT name, state, message, since, drained FROM hosts");
    std::map<std::string, HostStatus> statuses;
    for (HostStatus row; rows.next(row.name, row.condition, row.message, row.since, row.isDrained);)
        statuses[row.name] = row;
    return statuses;
}

void forgetHostStatuses(Transaction& transaction) {
    transaction.execute("DELETE FROM hosts WHERE drained = 0");
    transaction.execute("UPDATE hosts SET state = ?, message = ''", HostCondition::Idle);
}

void saveSample(Transaction& transaction, const std::string& host, const HostSample& sample) {
    transaction.execute(
        "INSERT INTO host_samples (host, taken, cores, cpu_percent, load_average, memory_total, memory_available, "
        "disk_total, disk_available) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        host, sample.at, sample.cores, sample.cpuPercent, sample.load, sample.memoryTotal, sample.memoryAvailable,
        sample.diskTotal, sample.diskAvailable);
}

std::vector<HostSample> samplesAfter(Transaction& transaction, const std::string& host, Instant after) {
    auto rows = transaction.query(
        "SELECT taken, cores, cpu_percent, load_average, memory_total, memory_available, disk_total, disk_available "
        "FROM host_samples WHERE host = ? AND taken > ? ORDER BY taken",
        host, after);
    std::vector<HostSample> samples;
    for (HostSample row; rows.next(row.at, row.cores, row.cpuPercent, row.load, row.memoryTotal, row.memoryAvailable,
                                   row.diskTotal, row.diskAvailable);) {
        samples.push_back(row);
    }
    return samples;
}

void saveBacklog(Transaction& transaction, const BacklogSample& sample) {
    transaction.execute("INSERT INTO backlog_samples (taken, ready, running) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                        sample.at, sample.ready, sample.running);
}

std::vector<BacklogSample> backlogAfter(Transaction& transaction, Instant after) {
    auto rows =
        transaction.query("SELECT taken, ready, running FROM backlog_samples WHERE taken > ? ORDER BY taken", after);
    std::vector<BacklogSample> samples;
    for (BacklogSample row; rows.next(row.at, row.ready, row.running);) samples.push_back(row);
    return samples;
}

void thinSamples(Transaction& transaction, Instant now, Duration kept) {
    transaction.execute("DELETE FROM host_samples WHERE taken < ?", now - kept);
    transaction.execute("DELETE FROM backlog_samples WHERE taken < ?", now - kept);
}

}  // namespace nightjar::store
