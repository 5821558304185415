#include "core/api/result_text.h"

#include "core/api/http.h"

#include <QDateTime>
#include <QSqlField>
#include <QSqlQuery>

#include <csv.h>
#include <fmt/format.h>

#include <cmath>

namespace nightjar::api {
namespace {

struct Cell {
    std::string text;
    bool isBare = false;  ///< A number or a boolean.
};

/// A decimal comes from the driver as text, and keeps all its digits. JSON has no NaN, so that is a string.
Cell numberCell(std::string digits) {
    const bool isNumber = digits.find_first_not_of("0123456789+-.eE") == digits.npos && Json::accept(digits);
    return {std::move(digits), isNumber};
}

Cell realCell(double number) {
    if (std::isfinite(number)) return {fmt::to_string(number), true};
    return {std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity"};
}

Cell cellOf(const QVariant& value, const QSqlField& column) {
    constexpr int kPostgresTimestampWithZone = 1184;
    switch (value.typeId()) {
        case QMetaType::Bool:
            return {value.toBool() ? "true" : "false", true};
        case QMetaType::Double:
            return realCell(value.toDouble());
        case QMetaType::Char:
        case QMetaType::SChar:
        case QMetaType::UChar:
        case QMetaType::Short:
        case QMetaType::UShort:
        case QMetaType::Int:
        case QMetaType::UInt:
        case QMetaType::LongLong:
            return {fmt::to_string(value.toLongLong()), true};
        case QMetaType::ULongLong:
            return {fmt::to_string(value.toULongLong()), true};
        case QMetaType::QByteArray:
            return {value.toByteArray().toBase64().toStdString()};
        case QMetaType::QDateTime: {
            const QDateTime moment = value.toDateTime();
            const bool hasZone = column.typeID() == kPostgresTimestampWithZone;
            return {(hasZone ? moment.toUTC() : moment).toString(Qt::ISODateWithMs).toStdString()};
        }
        default:
            std::string text = value.toString().toStdString();
            const bool isDecimal = column.metaType().id() == QMetaType::Double;
            return isDecimal ? numberCell(std::move(text)) : Cell{std::move(text)};
    }
}

/// An empty text is quoted, which tells it from NULL.
std::string csvCell(const std::string& text) {
    if (!text.empty() && text.find_first_of(",\"\r\n") == text.npos) return text;
    std::string quoted(2 * text.size() + 2, '\0');
    quoted.resize(csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
    return quoted;
}

}  // namespace

ResultText::ResultText(ResultFormat format, const QSqlRecord& columns) : format_(format), columns_(columns) {
    for (int at = 0; at < columns.count(); ++at) {
        const std::string name = columns.fieldName(at).toStdString();
        keys_.push_back(format == ResultFormat::Csv ? csvCell(name) : jsonText(name));
    }
    text_ = format == ResultFormat::Csv ? fmt::format("{}\r\n", fmt::join(keys_, ","))
                                        : fmt::format(R"({{"columns":[{}],"rows":[)", fmt::join(keys_, ","));
}

void ResultText::addRow(const QSqlQuery& query) {
    const bool isCsv = format_ == ResultFormat::Csv;
    if (!isCsv) text_ += text_.back() == '[' ? "{" : ",{";
    for (int at = 0; at < columns_.count(); ++at) {
        if (at > 0) text_ += ',';
        if (!isCsv) text_ += keys_[static_cast<std::size_t>(at)] + ':';
        if (query.isNull(at)) {
            text_ += isCsv ? "" : "null";
            continue;
        }
        const Cell cell = cellOf(query.value(at), columns_.field(at));
        text_ += cell.isBare ? cell.text : isCsv ? csvCell(cell.text) : jsonText(cell.text);
    }
    text_ += isCsv ? "\r\n" : "}";
}

std::string ResultText::finish() {
    if (format_ == ResultFormat::Json) text_ += "]}\n";
    text_.shrink_to_fit();
    return std::move(text_);
}

}  // namespace nightjar::api
