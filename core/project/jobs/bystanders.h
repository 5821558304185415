#pragma once
#include "core/project/jobs/roles.h"

#include <optional>

namespace nightjar::project {

/// Migrations, tools and installers write tables as jobs do, and are told from them by convention. Gives the role of a
/// script that is one of those. `reach` is that of the call where the job would call `procedure`.
[[nodiscard]] std::optional<FileVerdict> bystanderVerdict(const SourceFile& source, const Reach& reach,
                                                          const lineage::Routine* procedure);

/// Whether it lies where tests do, or is named and written like one.
[[nodiscard]] bool isTestScript(const FileText& script);

}  // namespace nightjar::project
