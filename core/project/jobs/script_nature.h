#pragma once
#include "core/project/jobs/roles.h"

namespace nightjar::project {

/// What a script is, going by what it does and not yet by who uses it.
struct ScriptNature {
    FileVerdict verdict;
    JobKind kind = JobKind::Script;
    const RoutineBody* routine = nullptr;  ///< For a procedure.
};

/// `reach` is that of the file alone.
[[nodiscard]] ScriptNature natureOf(FileIndex file, const Reach& reach, const ProjectInput& input);

/// Whether it names a table other than the database's own catalog, or a path.
[[nodiscard]] bool namesData(const lineage::Lineage& lineage);

}  // namespace nightjar::project
