#include "app/cli/night_output.h"

#include "app/cli/output.h"
#include "core/service/news_feed.h"

#include <QDateTime>

namespace nightjar::cli {
namespace {

Json instantJson(const std::optional<Instant>& instant) {
    if (!instant) return nullptr;
    const auto utc = QDateTime::fromMSecsSinceEpoch(instant->time_since_epoch().count(), Qt::UTC);
    return utc.toString(Qt::ISODateWithMs).toStdString();
}

Json attemptJson(const Attempt& attempt) {
    return {{"number", attempt.number},
            {"host", attempt.host},
            {"state", nameOf(attempt.state)},
            {"exit", attempt.exit ? Json(*attempt.exit) : Json()},
            {"started", instantJson(attempt.started)},
            {"ended", instantJson(attempt.ended)},
            {"message", attempt.message}};
}

Json jobStatusJson(const service::JobStatus& job) {
    Json row{{"name", job.name}, {"state", nameOf(job.state)}, {"note", job.note}, {"attempts", Json::array()}};
    for (const Attempt& attempt : job.attempts) row["attempts"].push_back(attemptJson(attempt));
    row["forecast"] = !job.forecast ? Json()
                                    : Json{{"host", job.forecast->host},
                                           {"start", instantJson(job.forecast->start)},
                                           {"end", instantJson(job.forecast->end)}};
    return row;
}

}  // namespace

Json nightJson(const service::NightStatus& night) {
    Json document{{"date", night.date.toString()},
                  {"state", nameOf(night.run.state)},
                  {"message", night.run.message},
                  {"jobs", Json::array()}};
    for (const service::JobStatus& job : night.jobs) document["jobs"].push_back(jobStatusJson(job));
    return document;
}

void printNightJson(const service::NightStatus& night) {
    printJson(nightJson(night));
}

void printNightTable(const service::NightStatus& night) {
    std::vector<std::vector<std::string>> rows;
    for (const service::JobStatus& job : night.jobs) {
        const bool showsAttempt = job.note.empty() && !job.attempts.empty();
        rows.push_back({job.name, std::string(nameOf(job.state)), std::to_string(job.attempts.size()),
                        showsAttempt ? service::describeAttempt(job.attempts.back()) : job.note});
    }
    if (!rows.empty()) printTable({{"Job"}, {"State"}, {"Attempts", Align::Right}, {"Detail"}}, rows);
    if (!night.run.message.empty()) printLine(night.run.message);
    printLine(service::summarise(night));
}

}  // namespace nightjar::cli
