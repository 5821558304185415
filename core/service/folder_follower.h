#pragma once
#include "core/project/project_loader.h"

#include <QThread>

#include <filesystem>
#include <functional>

namespace nightjar::service {

/// Loads a project again whenever its folder changes, on a thread of its own.
class FolderFollower {
public:
    /// `changed` is called on that thread, with each new revision.
    FolderFollower(std::filesystem::path folder, project::LoadOptions options,
                   std::function<void(RevisionPtr)> changed);
    ~FolderFollower();

    void reload();

private:
    class Worker;
    QThread thread_;
    Worker* worker_;  ///< It lives on the thread, and ends with it.
};

}  // namespace nightjar::service
