#include "core/project/jobs/windows_marks.h"

#include "core/project/grave_problems.h"

#include <QByteArray>

#include <fmt/format.h>

namespace nightjar::project {
namespace {

bool startsWithUtf8Mark(const FileText& script) {
    return script.bytes()->starts_with("\xEF\xBB\xBF");
}

std::string_view windowsMarkOf(const FileText& script) {
    if (!script.language()) return {};
    if (script.isWide()) return "is UTF-16";
    if (script.language() == lineage::Language::Shell && script.text().find("\r\n") != std::string::npos) {
        return "has Windows line ends";
    }
    const bool mindsTheMark = script.language() != lineage::Language::Python;
    return mindsTheMark && startsWithUtf8Mark(script) ? "starts with a byte order mark" : "";
}

}  // namespace

bool hasWindowsMark(const FileText& script) {
    return !windowsMarkOf(script).empty();
}

std::optional<Problem> problemOfWindowsMark(const FileText& script, Dialect dialect) {
    // The usual SQL clients skip a byte order mark, and SQL Server's reads UTF-16.
    if (!hasWindowsMark(script) || (script.isSql() && (!script.isWide() || dialect == Dialect::TSql))) return {};
    // The others stop at once, but a shell goes on with wrong names and values, which makes this warning a grave one.
    const bool isShell = script.language() == lineage::Language::Shell;
    return Problem{Severity::Warning,
                   fmt::format("this script {}, so {}; save it as UTF-8 without a byte order mark, and with LF",
                               windowsMarkOf(script), isShell ? kMisreadByAShell : "it will fail"),
                   script.path(), 1};
}

std::string withoutWindowsMarks(const FileText& script) {
    const std::string& bytes = script.isWide() || startsWithUtf8Mark(script) ? script.text() : *script.bytes();
    return script.isSql() ? bytes : QByteArray::fromStdString(bytes).replace("\r\n", "\n").toStdString();
}

}  // namespace nightjar::project
