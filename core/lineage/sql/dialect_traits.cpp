#include "core/lineage/sql/dialect_traits.h"

namespace nightjar::lineage::sql {

Traits traitsOf(Dialect dialect) {
    using enum Trait;
    // clang-format off
    switch (dialect) {
        case Dialect::Postgres:
            return {DollarQuotes, NestedComments, Psql, DeclareSections, SelectIntoTable, RenameKeepsSchema};
        case Dialect::Redshift:
            return {BackslashEscapes, DollarQuotes, HashNames, NestedComments, Psql, DeclareSections, NestedPaths,
                    SelectIntoTable, RenameKeepsSchema};
        case Dialect::MySql:
            return {BackslashEscapes, DoubleQuotedStrings, HashComments, ExecutableComments, MySqlClient, TargetInFrom};
        case Dialect::Sqlite:
            return {BracketNames, DotCommands, ImplicitRecursion, RenameKeepsSchema, TempSchema, StringNames,
                    TableAfterIn};
        case Dialect::DuckDb:
            return {DollarQuotes, NestedComments, DotCommands, RenameKeepsSchema, TempSchema, FileNames};
        case Dialect::Hive:
            return {BackslashEscapes, DoubleQuotedStrings, HiveClient};
        case Dialect::Spark:
            return {BackslashEscapes, DoubleQuotedStrings, DollarQuotes, NestedComments, HiveClient, StreamSources};
        case Dialect::Trino:
            return {DollarQuotes};
        case Dialect::BigQuery:
            return {BackslashEscapes, DoubleQuotedStrings, TripleQuotes, DashedNames, HashComments, NestedPaths,
                    RenameKeepsSchema};
        case Dialect::Snowflake:
            return {BackslashEscapes, DollarQuotes, Stages, SlashComments, DeclareSections, ImplicitRecursion,
                    StatementChains};
        case Dialect::ClickHouse:
            return {BackslashEscapes, DollarQuotes, NestedComments, HashComments, SlashComments, TableAfterIn};
        case Dialect::TSql:
            return {BracketNames, HashNames, NestedComments, Sqlcmd, OptionalSemicolons, BatchRoutines,
                    ImplicitRecursion, UpdatableCtes, TargetInFrom, SelectIntoTable, RenameKeepsSchema};
        case Dialect::Oracle:
            return {HashNames, SqlPlus, DeclareSections, ImplicitRecursion, RenameKeepsSchema};
        case Dialect::Generic:
            break;
    }
    return {Guesses, BackslashEscapes, DoubleQuotedStrings, TripleQuotes, DollarQuotes, BracketNames, DashedNames,
            HashNames, Stages, NestedComments, HashComments, SlashComments, ExecutableComments, Psql, DotCommands,
            MySqlClient, SqlPlus, Sqlcmd, HiveClient, OptionalSemicolons, BatchRoutines, DeclareSections,
            ImplicitRecursion, UpdatableCtes, TargetInFrom, NestedPaths, SelectIntoTable, RenameKeepsSchema,
            StringNames};
    // clang-format on
}

}  // namespace nightjar::lineage::sql
