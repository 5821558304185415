#include "core/project/jobs/commands.h"

#include "core/project/names.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace nightjar::project {
namespace {

bool isWordLetter(unsigned char letter) {
    return letter == '_' || letter >= 0x80 || (letter >= '0' && letter <= '9') ||
           ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

std::string runnerFor(std::string_view extension, const ProjectSettings& settings) {
    const auto runner = settings.runners.find(std::string(extension));
    return runner == settings.runners.end() ? std::string() : runner->second;
}

/// These clients would work on a database in memory, and lose all, unless they are told a file.
std::string fileDatabaseCommand(std::string_view client, const ProjectSettings& settings) {
    for (const char* variable : {"database", "db"}) {
        if (settings.vars.contains(variable)) return fmt::format(R"({} "${}" < "$NIGHTJAR_FILE")", client, variable);
    }
    return {};
}

std::string usualClient(const ProjectSettings& settings) {
    switch (settings.dialect) {
        case Dialect::Generic:
            return {};
        case Dialect::Postgres:
        case Dialect::Redshift:
            return R"(psql -X -v ON_ERROR_STOP=1 -f "$NIGHTJAR_FILE")";
        case Dialect::MySql:
            return R"(mysql --batch --skip-force < "$NIGHTJAR_FILE")";
        case Dialect::Sqlite:
            return fileDatabaseCommand("sqlite3 -bail -cmd '.timeout 600000'", settings);
        case Dialect::DuckDb:
            return fileDatabaseCommand("duckdb -bail", settings);
        case Dialect::Hive:
            return R"(hive -f "$NIGHTJAR_FILE")";
        case Dialect::Spark:
            return R"(spark-sql -f "$NIGHTJAR_FILE")";
        case Dialect::Trino:
            return R"(trino --file "$NIGHTJAR_FILE")";
        case Dialect::BigQuery:
            return R"(bq query --use_legacy_sql=false < "$NIGHTJAR_FILE")";
        case Dialect::Snowflake:
            return R"(snowsql -o exit_on_error=true -f "$NIGHTJAR_FILE")";
        case Dialect::ClickHouse:
            return R"(clickhouse-client --multiquery --queries-file "$NIGHTJAR_FILE")";
        case Dialect::TSql:
            return R"(sqlcmd -b -i "$NIGHTJAR_FILE")";
        case Dialect::Oracle:
            // The login goes through the pipe, where no process list shows it.
            return R"(printf 'WHENEVER SQLERROR EXIT FAILURE\nWHENEVER OSERROR EXIT FAILURE\nCONNECT %s\n@"%s"\nEXIT\n' )"
                   R"("${ORACLE_CONNECT:-/}" "$NIGHTJAR_FILE" | sqlplus -S -L /nolog)";
    }
    return {};
}

/// The routine's name as its definition spells it, since quotes and letter case can matter.
std::string spellingOf(const lineage::Routine& routine, std::string_view definition, Dialect dialect) {
    static const QRegularExpression kName(
        R"re(\b(?:procedure|proc|function)\s+(?:if\s+not\s+exists\s+)?((?:(?:"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]|[\w$#]+)\.?)+))re",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption);
    for (auto matches = kName.globalMatch(QString::fromStdString(std::string(definition))); matches.hasNext();) {
        const QString spelt = matches.next().captured(1);
        QString bare = spelt.toLower();
        for (const char quote : {'"', '`', '[', ']'}) bare.remove(quote);
        if (bare == QString::fromStdString(routine.name).toLower()) return spelt.toStdString();
    }
    return quotedName(routine.name, dialect);
}

}  // namespace

std::string shellWord(std::string_view text) {
    const auto isPlain = [](char letter) {
        return isWordLetter(letter) || std::string_view("/.-+").find(letter) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, isPlain)) return std::string(text);
    std::string quoted = "'";
    for (const char letter : text) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + '\'';
}

std::string withoutTerminator(std::string_view query) {
    static const QRegularExpression kEnd(R"((;|\n[ \t]*(?i:go)\b)(\s|;|--[^\n]*+|/\*.*?\*/|\b(?i:go)\b)*+$)",
                                         QRegularExpression::DotMatchesEverythingOption);
    const QString text = QString::fromStdString(std::string(query));
    for (auto end = kEnd.match(text); end.hasMatch(); end = kEnd.match(text, end.capturedStart() + 1)) {
        const QString before = text.left(end.capturedStart());
        const bool isInString = before.section('\n', -1).count('\'') % 2 == 1;
        if (!isInString) return before.toStdString();
    }
    return text.trimmed().toStdString();
}

std::string sqlCommand(std::string_view extension, const ProjectSettings& settings) {
    for (const std::string_view key : {extension, std::string_view("sql")}) {
        if (std::string runner = runnerFor(key, settings); !runner.empty()) return runner;
    }
    return usualClient(settings);
}

std::string scriptCommand(const SourceFile& script, const ProjectSettings& settings) {
    const std::string extension = extensionOf(script.path());
    if (std::string runner = runnerFor(extension, settings); !runner.empty()) return runner;
    std::string interpreter;
    std::istringstream words{std::string(script.shebang())};
    for (std::string word; words >> word;) interpreter += shellWord(word) + ' ';
    if (interpreter.empty() && script.language() == lineage::Language::Python) interpreter = "python3 ";
    if (interpreter.empty() && script.language() == lineage::Language::Shell) {
        interpreter = extension == "bash" || extension == "ksh" || extension == "zsh" ? extension + ' ' : "sh ";
    }
    return interpreter.empty() ? interpreter : interpreter + R"("$NIGHTJAR_FILE" "$@")";
}

std::string dbtCommand(std::string_view projectFolder, std::string_view selection, const ProjectSettings& settings) {
    const std::string runner = runnerFor("dbt", settings);
    // By default dbt would also run the tests that join this model to one that is not built yet.
    return fmt::format(
        R"({}export DBT_INDIRECT_SELECTION="${{DBT_INDIRECT_SELECTION:-buildable}}" && )"
        R"({} --select {} --vars "{{\"date\": \"$NIGHTJAR_DATE\"}}" "$@")",
        projectFolder.empty() ? std::string() : fmt::format("cd {} && ", shellWord(fmt::format("./{}", projectFolder))),
        runner.empty() ? "dbt build" : runner, selection.empty() ? R"("${NIGHTJAR_JOB##*/}")" : shellWord(selection));
}

std::optional<std::string> passingArguments(std::string_view command) {
    static const QRegularExpression kUsesArguments(R"(\$\{?[@*1-9])");
    if (kUsesArguments.match(QString::fromStdString(std::string(command))).hasMatch()) return std::string(command);
    command = command.substr(0, command.find_last_not_of(" \t\r\n") + 1);
    if (command.find_first_of("\n;|#") != std::string_view::npos) return std::nullopt;
    return fmt::format(R"({} "$@")", command);
}

std::string quotedName(std::string_view name, Dialect dialect) {
    const bool backticks = dialect == Dialect::MySql || dialect == Dialect::Hive || dialect == Dialect::Spark ||
                           dialect == Dialect::BigQuery;
    const char open = backticks ? '`' : dialect == Dialect::TSql ? '[' : '"';
    const char close = open == '[' ? ']' : open;
    std::vector<std::string> parts;
    std::istringstream stream{std::string(name)};
    for (std::string part; std::getline(stream, part, '.');) {
        const bool isVariable = part.starts_with("${") && part.ends_with('}') &&
                                std::all_of(part.begin() + 2, part.end() - 1, isWordLetter);
        if (isVariable || (std::ranges::all_of(part, isWordLetter) && !(part[0] >= '0' && part[0] <= '9'))) {
            parts.push_back(part);
            continue;
        }
        std::string& quoted = parts.emplace_back(1, open);
        for (const char letter : part) quoted.append(letter == close ? 2 : 1, letter);
        quoted += close;
    }
    return fmt::format("{}", fmt::join(parts, "."));
}

std::string callStatement(const lineage::Routine& routine, std::string_view definition, Dialect dialect) {
    const std::string name = spellingOf(routine, definition, dialect);
    std::string date = routine.requiredArguments == 1 ? "'${date}'" : "";
    if (dialect == Dialect::TSql) return fmt::format("EXEC {}{}{};\n", name, date.empty() ? "" : " ", date);
    if (routine.kind == lineage::RoutineKind::Function) return fmt::format("SELECT {}({});\n", name, date);
    if (dialect != Dialect::Oracle) return fmt::format("CALL {}({});\n", name, date);
    // The text then suits a DATE parameter as well as a VARCHAR2.
    return fmt::format("ALTER SESSION SET NLS_DATE_FORMAT = 'YYYY-MM-DD';\nBEGIN\n    {}({});\nEND;\n/\n", name, date);
}

std::string materializeStatements(std::string_view query, std::string_view table, Materialization as, Dialect dialect) {
    const std::string select = withoutTerminator(query);
    const auto statements = [&](std::string_view pattern) {
        return fmt::format(fmt::runtime(pattern), fmt::arg("query", select),
                           fmt::arg("name", quotedName(table, dialect)),
                           fmt::arg("kind", as == Materialization::View ? "VIEW" : "TABLE"));
    };
    // The semicolon has a line of its own, as the query may end in a comment.
    if (dialect == Dialect::TSql) {
        return statements(as == Materialization::View
                              ? "CREATE OR ALTER VIEW {name} AS\n{query}\n"
                              : "DROP TABLE IF EXISTS {name};\nSELECT * INTO {name} FROM (\n{query}\n) AS result;\n");
    }
    const bool replacesTables =
        dialect == Dialect::BigQuery || dialect == Dialect::Snowflake || dialect == Dialect::DuckDb;
    if (replacesTables || (as == Materialization::View && dialect != Dialect::Sqlite)) {
        return statements("CREATE OR REPLACE {kind} {name} AS\n{query}\n;\n");
    }
    if (dialect == Dialect::ClickHouse) {
        return statements("CREATE OR REPLACE TABLE {name} ENGINE = MergeTree ORDER BY tuple() AS\n{query}\n;\n");
    }
    if (dialect == Dialect::Oracle) {
        return statements(
            "BEGIN\n    EXECUTE IMMEDIATE q'[DROP TABLE {name}]';\nEXCEPTION\n    WHEN OTHERS THEN IF SQLCODE != -942 "
            "THEN "
            "RAISE; END IF;\nEND;\n/\nSET SQLBLANKLINES ON\nCREATE TABLE {name} AS\n{query}\n;\n");
    }
    const std::string replacement = statements("DROP {kind} IF EXISTS {name};\nCREATE {kind} {name} AS\n{query}\n;\n");
    // Where a transaction can hold both, a query that fails leaves yesterday's table in place.
    if (dialect == Dialect::Sqlite) return fmt::format("BEGIN IMMEDIATE;\n{}COMMIT;\n", replacement);
    if (dialect == Dialect::Postgres || dialect == Dialect::Redshift)
        return fmt::format("BEGIN;\n{}COMMIT;\n", replacement);
    return replacement;
}

}  // namespace nightjar::project
