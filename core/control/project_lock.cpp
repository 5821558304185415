#include "core/control/project_lock.h"

#include "core/store/store.h"

#include <fcntl.h>

#include <system_error>

namespace nightjar::control {
namespace {

std::filesystem::path lockFile(const std::filesystem::path& project) {
    return store::stateFolder(project) / "controller.lock";
}

}  // namespace

// A lock of the open file, unlike one of the process, also keeps two threads of one program apart.
Result<std::optional<ProjectLock>> ProjectLock::tryTake(const std::filesystem::path& project) {
    hosts::Descriptor file(open(lockFile(project).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    struct flock whole = {.l_type = F_WRLCK};
    if (file.number() >= 0) {
        if (fcntl(file.number(), F_OFD_SETLK, &whole) == 0) return ProjectLock(std::move(file));
        if (errno == EAGAIN || errno == EACCES) return std::nullopt;
    }
    return failure("cannot be locked: " + std::generic_category().message(errno), lockFile(project));
}

bool ProjectLock::isTaken(const std::filesystem::path& project) {
    const hosts::Descriptor file(open(lockFile(project).c_str(), O_RDONLY | O_CLOEXEC));
    struct flock whole = {.l_type = F_WRLCK};
    return fcntl(file.number(), F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

}  // namespace nightjar::control
