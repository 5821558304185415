#include "app/cli/record_output.h"

#include <QDateTime>

#include <fmt/format.h>

namespace nightjar::cli {
namespace {

Json hostSampleJson(const HostSample& sample) {
    return {{"taken", momentJson(sample.at)},
            {"cores", sample.cores},
            {"cpu_percent", sample.cpuPercent},
            {"load", sample.load},
            {"memory_total", sample.memoryTotal},
            {"memory_available", sample.memoryAvailable},
            {"swap_total", sample.swapTotal},
            {"swap_used", sample.swapUsed},
            {"disk_total", sample.diskTotal},
            {"disk_available", sample.diskAvailable},
            {"disk_read_per_second", sample.diskRead},
            {"disk_written_per_second", sample.diskWritten},
            {"network_received_per_second", sample.networkReceived},
            {"network_sent_per_second", sample.networkSent},
            {"device_fault", textOrNull(sample.deviceFault)}};
}

Json nodesJson(std::span<const ClusterNode> nodes) {
    Json rows = Json::array();
    for (const ClusterNode& node : nodes) {
        rows.push_back({{"name", node.name},
                        {"state", node.state},
                        {"reason", textOrNull(node.reason)},
                        {"cpus", node.cpus},
                        {"cpus_allocated", node.cpusAllocated},
                        {"memory", node.memory},
                        {"memory_allocated", node.memoryAllocated}});
    }
    return rows;
}

std::vector<std::string> hostRow(const service::HostReport& host) {
    std::vector<std::string> row{
        host.settings.name,
        fmt::format("{}{}", nameOf(host.status.condition), host.status.isDrained ? ", drained" : ""),
        fmt::format("{} of {}", host.live.size(), host.settings.slots)};
    if (host.samples.empty()) {
        row.insert(row.end(), 5, "-");
    } else {
        const HostSample& sample = host.samples.back();
        row.insert(row.end(), {fmt::format("{:.0f}%", sample.cpuPercent), fmt::format("{:.2f}", sample.load),
                               formatBytes(sample.memoryAvailable), formatBytes(sample.diskAvailable),
                               formatDuration(std::max(Duration(), currentInstant() - sample.at)) + " ago"});
    }
    row.push_back(host.status.message);
    return row;
}

}  // namespace

std::string momentText(Instant instant) {
    return QDateTime::fromMSecsSinceEpoch(instant.time_since_epoch().count())
        .toString("yyyy-MM-dd HH:mm:ss")
        .toStdString();
}

Json hostsJson(std::span<const service::HostReport> hosts) {
    Json rows = Json::array();
    for (const service::HostReport& host : hosts) {
        Json running = Json::array();
        for (const Attempt& attempt : host.live) {
            running.push_back(
                {{"job", attempt.job}, {"date", attempt.date.toString()}, {"state", nameOf(attempt.state)}});
        }
        rows.push_back({{"name", host.settings.name},
                        {"state", nameOf(host.status.condition)},
                        {"message", host.status.message},
                        {"drained", host.status.isDrained},
                        {"slots", host.settings.slots},
                        {"attempts", running},
                        {"nodes", nodesJson(host.cluster.nodes)},
                        {"sample", host.samples.empty() ? Json() : hostSampleJson(host.samples.back())}});
    }
    return {{"hosts", rows}};
}

void printHostsTable(std::span<const service::HostReport> hosts) {
    std::vector<std::vector<std::string>> rows;
    for (const service::HostReport& host : hosts) rows.push_back(hostRow(host));
    printTable({{"Host"},
                {"State"},
                {"Slots", Align::Right},
                {"CPU", Align::Right},
                {"Load", Align::Right},
                {"Free memory", Align::Right},
                {"Free disk", Align::Right},
                {"Sampled", Align::Right},
                {"Detail"}},
               rows);
}

}  // namespace nightjar::cli
