#pragma once
#include "core/model/enum_names.h"

#include <QSqlRecord>

#include <array>
#include <string>
#include <vector>

class QSqlQuery;

namespace nightjar::api {

enum class ResultFormat { Json, Csv };

constexpr auto namesOf(ResultFormat) {
    return std::array{"json", "csv"};
}

/// Writes the rows of a query as they come.
class ResultText {
public:
    ResultText(ResultFormat format, const QSqlRecord& columns);

    /// The one on which `query` stands.
    void addRow(const QSqlQuery& query);
    [[nodiscard]] std::size_t size() const { return text_.size(); }
    [[nodiscard]] std::string finish();

private:
    ResultFormat format_;
    QSqlRecord columns_;
    std::vector<std::string> keys_;
    std::string text_;
};

}  // namespace nightjar::api
