#include "core/api/metrics.h"

#include <QByteArray>

#include <fmt/format.h>

namespace nightjar::api {

MetricsText& MetricsText::family(std::string_view name, std::string_view type, std::string_view help) {
    name_ = fmt::format("nightjar_{}", name);
    text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help, type);
    return *this;
}

void MetricsText::sample(double value, const Headers& labels, std::string_view suffix) {
    std::vector<std::string> pairs;
    for (const auto& [label, text] : labels) {
        const auto escaped =
            QByteArray::fromStdString(text).replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        pairs.push_back(fmt::format(R"({}="{}")", label, escaped.toStdString()));
    }
    text_ += fmt::format("{}{}{} {}\n", name_, suffix,
                         pairs.empty() ? "" : fmt::format("{{{}}}", fmt::join(pairs, ",")), value);
}

void RequestCounts::add(std::string_view route, Status status, std::chrono::duration<double> length) {
    const std::scoped_lock lock(mutex_);
    Counts& counts = routes_[route];
    ++counts.byStatus[status];
    ++counts.requests;
    counts.seconds += length.count();
}

void RequestCounts::write(MetricsText& metrics) const {
    const std::scoped_lock lock(mutex_);
    metrics.family("http_requests_total", "counter", "Requests that were answered.");
    for (const auto& [route, counts] : routes_) {
        for (const auto& [status, count] : counts.byStatus) {
            metrics.sample(static_cast<double>(count),
                           {{"route", std::string(route)}, {"code", std::to_string(static_cast<int>(status))}});
        }
    }
    metrics.family("http_request_duration_seconds", "summary", "Time taken to make the answers.");
    for (const auto& [route, counts] : routes_) {
        metrics.sample(counts.seconds, {{"route", std::string(route)}}, "_sum");
        metrics.sample(static_cast<double>(counts.requests), {{"route", std::string(route)}}, "_count");
    }
}

}  // namespace nightjar::api
