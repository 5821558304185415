#pragma once
#include "core/project/files/file_text.h"

#include <string>
#include <string_view>

namespace nightjar::project {

/// What an editor on Windows has done to a script that its interpreter or client may not take, as in "is UTF-16";
/// empty if nothing. SQL and Python take CRLF, and Python a byte order mark.
[[nodiscard]] std::string_view windowsMarkOf(const FileText& script);

/// The script with LF and without a byte order mark. UTF-16 becomes UTF-8, and any other encoding stays.
[[nodiscard]] std::string withoutWindowsMarks(const FileText& script);

}  // namespace nightjar::project
