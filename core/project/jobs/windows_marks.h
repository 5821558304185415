#pragma once
#include "core/model/dialect.h"
#include "core/project/files/file_text.h"

#include <optional>
#include <string>

namespace nightjar::project {

/// Whether an editor on Windows has left what the script's interpreter or client may not take: UTF-16, a byte order
/// mark outside Python, or CRLF in a shell script.
[[nodiscard]] bool hasWindowsMark(const FileText& script);
/// What goes wrong if the script runs as it is.
[[nodiscard]] std::optional<Problem> problemOfWindowsMark(const FileText& script, Dialect dialect);

/// The script with LF and without a byte order mark. UTF-16 becomes UTF-8, and any other encoding stays.
[[nodiscard]] std::string withoutWindowsMarks(const FileText& script);

}  // namespace nightjar::project
