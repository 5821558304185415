#include "core/project/jobs/windows_marks.h"

#include <QByteArray>

namespace nightjar::project {
namespace {

bool startsWithUtf8Mark(const FileText& script) {
    return script.bytes()->starts_with("\xEF\xBB\xBF");
}

}  // namespace

std::string_view windowsMarkOf(const FileText& script) {
    if (!script.language()) return {};
    if (script.isWide()) return "is UTF-16";
    if (script.language() == lineage::Language::Shell && script.text().find("\r\n") != std::string::npos) {
        return "has Windows line ends";
    }
    const bool mindsTheMark = script.language() != lineage::Language::Python;
    return mindsTheMark && startsWithUtf8Mark(script) ? "starts with a byte order mark" : "";
}

std::string withoutWindowsMarks(const FileText& script) {
    const std::string& bytes = script.isWide() || startsWithUtf8Mark(script) ? script.text() : *script.bytes();
    return script.isSql() ? bytes : QByteArray::fromStdString(bytes).replace("\r\n", "\n").toStdString();
}

}  // namespace nightjar::project
