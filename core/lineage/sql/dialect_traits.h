#pragma once
#include "core/model/dialect.h"

#include <cstdint>
#include <initializer_list>

namespace nightjar::lineage::sql {

/// The points on which dialects contradict each other. Syntax that only one of them has, and that means nothing else
/// in another, needs no trait: it is understood everywhere.
enum class Trait {
    Guesses,  ///< The dialect is not known: each trait below holds only where the text around it looks like it.

    BackslashEscapes,     ///< `'it\'s'`
    DoubleQuotedStrings,  ///< `"text"`
    TripleQuotes,         ///< `"""text"""` and `r'raw'`
    DollarQuotes,         ///< `$tag$text$tag$`
    BracketNames,         ///< `[Order Lines]`
    DashedNames,          ///< `acme-prod.shop.orders`
    HashNames,            ///< `#scratch` and `order#`
    Stages,               ///< `@landing/2024/*.csv`
    NestedComments,
    HashComments,
    SlashComments,
    ExecutableComments,  ///< `/*!50001 CREATE VIEW ... */`

    Psql,         ///< `:name` and inline COPY data. Backslash commands are taken in every dialect.
    DotCommands,  ///< `.read`, `.import`
    MySqlClient,  ///< `DELIMITER`, `source`
    SqlPlus,      ///< `@file`, `&name`, `/`, `PROMPT`
    Sqlcmd,       ///< `GO`, `:r`, `$(name)`
    HiveClient,   ///< `set name=any text`, `dfs`, `source`

    OptionalSemicolons,
    BatchRoutines,      ///< A routine's body runs to the end of the batch, and `SELECT INTO` makes a table there too.
    DeclareSections,    ///< One DECLARE starts many declarations.
    ImplicitRecursion,  ///< A CTE can name itself without RECURSIVE.
    UpdatableCtes,      ///< An UPDATE or DELETE of a CTE changes the table under it.
    TargetInFrom,       ///< The target of an UPDATE or DELETE may be an item of its FROM list.
    NestedPaths,        ///< `FROM orders o, o.items`
    SelectIntoTable,
    RenameKeepsSchema,  ///< `ALTER TABLE s.a RENAME TO b` makes `s.b`.
    TempSchema,         ///< `temp.x` is a temporary table.
    StringNames,        ///< `FROM 'x'` is a table, where elsewhere it is a file.
    FileNames,          ///< `FROM "in.csv"` is a file too.
    TableAfterIn,       ///< `WHERE id IN wanted`
    StreamSources,      ///< `FROM STREAM orders`, where elsewhere `orders` is an alias.
    StatementChains,    ///< `a ->> b` is two statements, and `$1` in the second is the result of the first.
};

class Traits {
public:
    constexpr Traits(std::initializer_list<Trait> traits) {
        for (const Trait trait : traits) bits_ |= bit(trait);
    }
    [[nodiscard]] constexpr bool has(Trait trait) const { return (bits_ & bit(trait)) != 0; }
    /// The dialect is known, and has the trait.
    [[nodiscard]] constexpr bool surely(Trait trait) const { return has(trait) && !has(Trait::Guesses); }

private:
    static constexpr std::uint64_t bit(Trait trait) { return std::uint64_t{1} << static_cast<int>(trait); }
    std::uint64_t bits_ = 0;
};

[[nodiscard]] Traits traitsOf(Dialect dialect);

}  // namespace nightjar::lineage::sql
