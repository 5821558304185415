#pragma once
#include "core/hosts/ssh_access.h"
#include "core/hosts/transport.h"

#include <libssh/callbacks.h>

#include <functional>

namespace nightjar::hosts {

class Tunnel;

/// The text of one of a session's options; empty if it is not set.
[[nodiscard]] std::string sshOption(ssh_session session, ssh_options_e option);

/// One SSH connection with one channel. It never blocks, but for looking up a name and asking the agent, so that a
/// silent host cannot hold up the end of the program.
class SshSession : public Transport {
public:
    explicit SshSession(std::stop_token stop);
    SshSession(const SshSession&) = delete;
    SshSession& operator=(const SshSession&) = delete;
    ~SshSession() override;

    /// Reads ~/.ssh/config for what `settings` leave open.
    [[nodiscard]] Reachable<> configure(const HostSettings& settings, const SshAccess& access);
    /// Makes `connect` go through `jump`, which is logged in, instead of a socket of its own.
    [[nodiscard]] Reachable<> goThrough(std::unique_ptr<SshSession> jump);
    /// Accepts only a host whose key is known.
    [[nodiscard]] Reachable<> connect(SshAccess& access);
    [[nodiscard]] Reachable<> start(const std::string& command);

    [[nodiscard]] Reachable<> exchange(Streams& streams, int wakeDescriptor, Duration patience) override;

    [[nodiscard]] ssh_session handle() const { return session_; }
    /// Repeats `step` for as long as it answers `again`, up to the limit for connecting.
    [[nodiscard]] int await(int again, const std::function<int()>& step) const;
    /// For time that was not the host's.
    void renewDeadline() { deadline_ = std::chrono::steady_clock::now() + kConnectLimit; }
    [[nodiscard]] tl::unexpected<Unreachable> brokeOff(bool outOfTime) const;

private:
    [[nodiscard]] Reachable<> openChannel(const std::function<int()>& open);
    [[nodiscard]] bool hasReceived() const { return !received_.output.empty() || !received_.errors.empty(); }
    void waitForSocket(int wakeDescriptor, Duration patience) const;

    ssh_session session_ = ssh_new();
    ssh_channel channel_ = nullptr;
    ssh_channel_callbacks_struct callbacks_{};
    Streams received_;
    bool exited_ = false;
    std::stop_token stop_;
    std::chrono::steady_clock::time_point deadline_;
    std::unique_ptr<Tunnel> tunnel_;
};

}  // namespace nightjar::hosts
