#pragma once
#include "core/model/revision.h"

#include <string>
#include <string_view>

namespace nightjar::store {

/// All of a revision but its files' bytes, as JSON. Equal revisions give equal text. It holds no password.
[[nodiscard]] std::string encodeRevision(const Revision& revision);

/// A missing key takes its default, so a document from an earlier release opens unchanged. Files come back empty.
[[nodiscard]] Result<Revision> decodeRevision(std::string_view text);

}  // namespace nightjar::store
