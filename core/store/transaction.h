#pragma once
#include "core/model/business_date.h"
#include "core/model/enum_names.h"
#include "core/model/ids.h"
#include "core/model/problem.h"
#include "core/model/units.h"
#include "core/store/connection.h"

#include <QSqlQuery>
#include <QVariant>

#include <array>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nightjar::store {

/// Bytes that need not be text.
struct Blob {
    std::string_view bytes;
};

/// How values stand in columns: instants and durations as milliseconds, dates and enums by their names.
namespace column {

inline QVariant from(std::string_view text) {
    // A null QString would be bound as NULL.
    return QString::fromUtf8(text.empty() ? "" : text.data(), static_cast<qsizetype>(text.size()));
}
inline QVariant from(Blob blob) {
    return QByteArray(blob.bytes.empty() ? "" : blob.bytes.data(), static_cast<qsizetype>(blob.bytes.size()));
}
inline QVariant from(std::integral auto number) {
    return static_cast<qlonglong>(number);
}
inline QVariant from(double number) {
    return number;
}
inline QVariant from(Duration duration) {
    return from(duration.count());
}
inline QVariant from(Instant instant) {
    return from(instant.time_since_epoch());
}
inline QVariant from(BusinessDate date) {
    return from(date.toString());
}
QVariant from(NamedEnum auto value) {
    return from(nameOf(value));
}
template <class Tag, class Number>
QVariant from(Id<Tag, Number> id) {
    return from(id.value);
}
template <class Value>
QVariant from(const std::optional<Value>& value) {
    return value ? from(*value) : QVariant();
}

inline void into(const QVariant& cell, std::string& text) {
    text = cell.toByteArray().toStdString();
}
template <std::integral Integer>
void into(const QVariant& cell, Integer& number) {
    number = static_cast<Integer>(cell.toLongLong());
}
inline void into(const QVariant& cell, double& number) {
    number = cell.toDouble();
}
inline void into(const QVariant& cell, Duration& duration) {
    duration = Duration(cell.toLongLong());
}
inline void into(const QVariant& cell, Instant& instant) {
    instant = Instant(Duration(cell.toLongLong()));
}
inline void into(const QVariant& cell, BusinessDate& date) {
    date = BusinessDate::parse(cell.toByteArray().toStdString()).value_or(date);
}
template <NamedEnum Enum>
void into(const QVariant& cell, Enum& value) {
    value = fromName<Enum>(cell.toByteArray().toStdString()).value_or(value);
}
template <class Tag, class Number>
void into(const QVariant& cell, Id<Tag, Number>& id) {
    into(cell, id.value);
}
template <class Value>
void into(const QVariant& cell, std::optional<Value>& value) {
    if (cell.isNull()) return value.reset();
    into(cell, value.emplace());
}

}  // namespace column

/// The answer to a query. It has to be read before the same statement runs again.
class Rows {
public:
    explicit Rows(QSqlQuery* query) : query_(query) {}
    Rows(const Rows&) = delete;
    Rows& operator=(const Rows&) = delete;
    ~Rows() {
        if (query_) query_->finish();
    }

    /// Reads the next row into `values`, column by column; false after the last.
    template <class... Values>
    bool next(Values&... values) {
        if (!query_ || !query_->next()) return false;
        [[maybe_unused]] int index = 0;
        (column::into(query_->value(index++), values), ...);
        return true;
    }

    /// For a reader that takes any table as it is. Null after the last row.
    [[nodiscard]] const QSqlQuery* nextRaw() { return query_ && query_->next() ? query_ : nullptr; }

private:
    QSqlQuery* query_;
};

/// Statements inside Store::read or Store::write. After one fails the rest do nothing and give no rows, and the whole
/// is rolled back and reported; so the functions that use it need not check each step.
class Transaction {
public:
    explicit Transaction(Connection& connection) : connection_(connection) {}

    /// `sql` is a constant, with a `?` for each value: it is prepared once and kept.
    template <class... Values>
    Rows query(std::string_view sql, const Values&... values) {
        return Rows(run(sql, std::array<QVariant, sizeof...(Values)>{column::from(values)...}));
    }

    template <class... Values>
    void execute(std::string_view sql, const Values&... values) {
        executeWith(sql, std::array<QVariant, sizeof...(Values)>{column::from(values)...});
    }
    Rows queryWith(std::string_view sql, std::span<const QVariant> values) { return Rows(run(sql, values)); }
    void executeWith(std::string_view sql, std::span<const QVariant> values);

    /// The first column of the first row; none if there is no row, or it is NULL.
    template <class Value, class... Values>
    [[nodiscard]] std::optional<Value> single(std::string_view sql, const Values&... values) {
        std::optional<Value> value;
        query(sql, values...).next(value);
        return value;
    }

    void fail(std::string message);
    /// For work with effects outside the store, which must not take "no rows" for an answer.
    [[nodiscard]] bool hasFailed() const { return fault_.has_value(); }
    [[nodiscard]] Engine engine() const { return connection_.engine(); }

private:
    friend class Store;

    QSqlQuery* run(std::string_view sql, std::span<const QVariant> values);

    Connection& connection_;
    std::optional<std::string> fault_;
};

}  // namespace nightjar::store
