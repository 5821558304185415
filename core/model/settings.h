#pragma once
#include "core/model/dialect.h"
#include "core/model/host.h"
#include "core/model/policy.h"
#include "core/model/units.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace nightjar {

using Variables = std::map<std::string, std::string, std::less<>>;

/// The `[schedule]` table.
struct ScheduleSettings {
    std::string cron;        ///< Empty: nothing starts by itself.
    std::string controller;  ///< The only machine on which the schedule fires; empty: any.
    bool overlap = false;    ///< Whether several dates may run at once.
    Policy policy = Policy::Balanced;
};

/// The `[value]` table.
struct ValueSettings {
    std::vector<std::string> logs;  ///< Globs.
    int windowDays = 30;
    double k = 7.9;
    std::vector<std::string> ignoreUsers;
    double retireBelow = 0;
    std::optional<Duration> autoRetireAfter;
    std::map<std::string, std::string> columns;  ///< "result", "sql", "user" or "time" -> the header in the log.
    std::string dateOrder;                       ///< "dmy" or "mdy" settles dates like 3/4/2026; empty: refuse them.
    std::string encoding;                        ///< Of the logs; empty: UTF-8.
    std::string database;                        ///< URL of a live database that holds a log ...
    std::string query;                           ///< ... and the query that lists its entries.
};

/// All of `nightjar.toml` but its jobs, with the defaults filled in.
struct ProjectSettings {
    Dialect dialect = Dialect::Generic;
    std::string timezone;  ///< An IANA name; empty: the system's.
    std::string encoding;  ///< Of the scripts; empty: UTF-8.
    std::vector<std::string> sources{"."};
    std::vector<std::string> exclude;
    std::string defaultSchema;
    std::vector<std::string> ignoreTables;
    std::string catalog;
    Variables vars;
    std::map<std::string, std::string> runners;  ///< By file extension.
    ScheduleSettings schedule;
    ValueSettings value;
    std::vector<HostSettings> hosts;  ///< Indexed by HostId, in the file's order. Never empty.
};

}  // namespace nightjar
