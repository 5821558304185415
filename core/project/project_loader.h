#pragma once
#include "core/model/revision.h"

#include <filesystem>
#include <memory>
#include <optional>

namespace nightjar::project {

struct LoadOptions {
    std::optional<Dialect> dialect;  ///< In place of the one in nightjar.toml.
};

/// Reads a folder into a revision. It remembers what it read, so a later load scans only the files that changed.
/// One thread at a time; a load itself uses every core.
class ProjectLoader {
public:
    explicit ProjectLoader(std::filesystem::path folder, LoadOptions options = {});
    ~ProjectLoader();

    /// Fails only if the folder or its nightjar.toml cannot be read; all else is among the revision's problems.
    /// Where nothing changed, it returns the very revision that it returned before.
    [[nodiscard]] Result<RevisionPtr> load();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace nightjar::project
