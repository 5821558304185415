#pragma once
#include "core/model/problem.h"

#include <string>
#include <vector>

class QSqlDatabase;
class QString;

namespace nightjar::project {

using Row = std::vector<std::string>;

/// A query's result, with each value as text; NULL is empty.
[[nodiscard]] Result<std::vector<Row>> selectRows(QSqlDatabase& database, const QString& sql);

}  // namespace nightjar::project
