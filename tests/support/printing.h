#pragma once
#include "core/model/business_date.h"

#include <QTest>

#include <fmt/format.h>

#include <string>
#include <vector>

/// What QCOMPARE prints when our values differ.
namespace QTest {

template <>
inline char* toString(const std::vector<std::string>& texts) {
    return qstrdup(fmt::format("[{}]", fmt::join(texts, ", ")).c_str());
}

}  // namespace QTest

namespace nightjar {

inline char* toString(BusinessDate date) {
    return qstrdup(date.toString().c_str());
}

}  // namespace nightjar
