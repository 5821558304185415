#pragma once
#include "core/hosts/descriptor.h"
#include "core/model/problem.h"

#include <filesystem>
#include <optional>

namespace nightjar::control {

/// Whoever has it is the project's one controller. The kernel takes it back from a process that dies, however it dies,
/// which a lock file with a process id in it could not promise.
class ProjectLock {
public:
    /// None if another has it. The project's store has to exist.
    [[nodiscard]] static Result<std::optional<ProjectLock>> tryTake(const std::filesystem::path& project);
    /// Asks without taking it.
    [[nodiscard]] static bool isTaken(const std::filesystem::path& project);

private:
    explicit ProjectLock(hosts::Descriptor file) : file_(std::move(file)) {}

    hosts::Descriptor file_;
};

}  // namespace nightjar::control
