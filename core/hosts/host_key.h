#pragma once
#include "core/hosts/transport.h"

#include <libssh/libssh.h>

namespace nightjar::hosts {

/// libssh connects and logs in whatever the host's key is. This accepts only one that is known and not revoked.
[[nodiscard]] Reachable<> checkHostKey(ssh_session session, SshAccess& access);

}  // namespace nightjar::hosts
