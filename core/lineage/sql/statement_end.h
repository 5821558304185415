#pragma once
#include "core/lineage/sql/tokens.h"

namespace nightjar::lineage::sql {

/// Where semicolons are optional: the first token that cannot belong to the statement or condition at `range.begin`,
/// or the range's end. `transactSql` says that the text is known to be T-SQL, which reserves every word that starts a
/// statement; in any other, `open` or `print` may as well be a column.
[[nodiscard]] Index statementEnd(const Tokens& tokens, Range range, bool transactSql);

}  // namespace nightjar::lineage::sql
