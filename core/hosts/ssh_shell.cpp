#include "core/hosts/host_key.h"
#include "core/hosts/supervisor_calls.h"
#include "core/hosts/transport.h"

#include <QDir>

#include <fcntl.h>
#include <fmt/format.h>
#include <libssh/callbacks.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

namespace nightjar::hosts {
namespace {

constexpr Duration kConnectLimit = std::chrono::seconds(20);

std::string pathInProject(const std::string& path, const std::filesystem::path& project) {
    return path.starts_with("~/") ? QDir::homePath().toStdString() + path.substr(1) : (project / path).string();
}

/// Never blocks, but for looking up a name, so that a silent host cannot hold up the end of the program.
class SshShell : public Transport {
public:
    SshShell() {
        callbacks_.userdata = this;
        callbacks_.channel_data_function = [](ssh_session, ssh_channel, void* data, std::uint32_t length, int isError,
                                              void* self) {
            Streams& received = static_cast<SshShell*>(self)->received_;
            (isError != 0 ? received.errors : received.output).append(static_cast<const char*>(data), length);
            return static_cast<int>(length);
        };
        callbacks_.channel_exit_status_function = [](ssh_session, ssh_channel, int, void* self) {
            static_cast<SshShell*>(self)->exited_ = true;
        };
        ssh_callbacks_init(&callbacks_);
    }

    ~SshShell() override {
        ssh_disconnect(session_);  // This frees the channel too.
        ssh_free(session_);
    }

    Reachable<> open(const HostSettings& settings, const std::filesystem::path& project, const std::stop_token& stop) {
        stop_ = stop;
        return configure(settings, project)
            .and_then([&] { return connect(); })
            .and_then([&] { return checkHostKey(session_); })
            .and_then([&] { return logIn(settings, project); })
            .and_then([&] { return startShell(); });
    }

    Reachable<> exchange(Streams& streams, int wakeDescriptor, Duration patience) override {
        constexpr std::size_t kMostAtOnce = 256 * kKiB;
        const auto room = std::min<std::size_t>({streams.input.size(), ssh_channel_window_size(channel_), kMostAtOnce});
        int written = 0;
        if (room > 0) written = ssh_channel_write(channel_, streams.input.data(), static_cast<std::uint32_t>(room));
        if (written > 0) streams.input.erase(0, static_cast<std::size_t>(written));

        // Any call into libssh may have taken input off the socket, which then wakes nobody.
        if (written == 0 && !hasReceived()) waitForSocket(wakeDescriptor, patience);
        const int polled = ssh_channel_poll(channel_, 0);
        if (hasReceived()) {
            streams.output += std::exchange(received_.output, {});
            streams.errors += std::exchange(received_.errors, {});
            return {};
        }
        if (exited_ || polled == SSH_EOF) return away("its shell has ended");
        if (written == SSH_ERROR || polled == SSH_ERROR || ssh_is_connected(session_) == 0) {
            return away("the connection broke");
        }
        return {};
    }

private:
    [[nodiscard]] bool hasReceived() const { return !received_.output.empty() || !received_.errors.empty(); }

    void waitForSocket(int wakeDescriptor, Duration patience) const {
        const bool wantsToWrite = (ssh_get_status(session_) & SSH_WRITE_PENDING) != 0;
        std::array<pollfd, 2> watched{
            {{ssh_get_fd(session_), static_cast<short>(POLLIN | (wantsToWrite ? POLLOUT : 0)), 0},
             {wakeDescriptor, POLLIN, 0}}};
        poll(watched.data(), watched.size(), static_cast<int>(patience.count()));
    }

    /// Repeats `step` for as long as it answers `again`, up to the limit for connecting.
    template <class Step>
    int await(int again, Step step) const {
        int answer = step();
        while (answer == again && !stop_.stop_requested() && std::chrono::steady_clock::now() < deadline_) {
            waitForSocket(-1, Duration(20));
            answer = step();
        }
        return answer;
    }

    [[nodiscard]] tl::unexpected<Unreachable> brokeOff(bool outOfTime) const {
        return away(outOfTime ? fmt::format("no answer within {}", formatDuration(kConnectLimit))
                              : ssh_get_error(session_));
    }

    Reachable<> configure(const HostSettings& settings, const std::filesystem::path& project) {
        const auto set = [this](ssh_options_e option, const void* value) {
            return ssh_options_set(session_, option, value) == SSH_OK;
        };
        // ~/.ssh/config is read first: left to libssh, it would override what nightjar.toml says.
        const int on = 1;
        bool accepted = set(SSH_OPTIONS_HOST, settings.address.c_str()) &&
                        ssh_options_parse_config(session_, nullptr) == SSH_OK &&
                        set(SSH_OPTIONS_STRICTHOSTKEYCHECK, &on) && set(SSH_OPTIONS_NODELAY, &on);
        if (settings.port != 0) accepted = accepted && set(SSH_OPTIONS_PORT, &settings.port);
        if (!settings.user.empty()) accepted = accepted && set(SSH_OPTIONS_USER, settings.user.c_str());
        if (!settings.knownHosts.empty()) {
            const auto file = QByteArray::fromStdString(pathInProject(settings.knownHosts, project)).replace("%", "%%");
            accepted = accepted && set(SSH_OPTIONS_KNOWNHOSTS, file.constData()) &&
                       set(SSH_OPTIONS_GLOBAL_KNOWNHOSTS, "/dev/null");
        }
        if (!accepted) return refused(fmt::format("its settings are wrong: {}", ssh_get_error(session_)));
        ssh_set_blocking(session_, 0);
        return {};
    }

    Reachable<> connect() {
        const int connected = await(SSH_AGAIN, [this] {
            const int answer = ssh_connect(session_);
            fcntl(ssh_get_fd(session_), F_SETFD, FD_CLOEXEC);
            return answer;
        });
        if (connected != SSH_OK) return brokeOff(connected == SSH_AGAIN);
        const int on = 1;
        setsockopt(ssh_get_fd(session_), SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
        return {};
    }

    Reachable<> logIn(const HostSettings& settings, const std::filesystem::path& project) {
        // An empty passphrase keeps the library from asking for one on the terminal.
        int answer = SSH_AUTH_DENIED;
        std::string advice = "add a key to your agent, or name one with `identity`";
        if (settings.identity.empty()) {
            answer = await(SSH_AUTH_AGAIN, [this] { return ssh_userauth_publickey_auto(session_, nullptr, ""); });
        } else {
            const std::string file = pathInProject(settings.identity, project);
            ssh_key key = nullptr;
            const int imported = ssh_pki_import_privkey_file(file.c_str(), "", nullptr, nullptr, &key);
            if (imported == SSH_EOF) return refused(fmt::format("its identity {} cannot be read", file));
            answer = await(SSH_AUTH_AGAIN, [&] {
                return key ? ssh_userauth_publickey(session_, nullptr, key) : ssh_userauth_agent(session_, nullptr);
            });
            advice = key ? fmt::format("add the public half of {} to the user's authorized_keys", file)
                         : fmt::format("{} is no private key, or has a passphrase: then add it to your agent", file);
            ssh_key_free(key);
        }
        if (answer == SSH_AUTH_SUCCESS) return {};
        if (answer == SSH_AUTH_AGAIN || answer == SSH_AUTH_ERROR || ssh_is_connected(session_) == 0) {
            return brokeOff(answer == SSH_AUTH_AGAIN);
        }
        return refused(fmt::format("it does not accept the login; {}", advice));
    }

    Reachable<> startShell() {
        channel_ = ssh_channel_new(session_);
        if (!channel_) return brokeOff(false);
        ssh_set_channel_callbacks(channel_, &callbacks_);
        const std::string command = "exec sh -c " + shellQuoted(kBootstrap);
        int answer = await(SSH_AGAIN, [this] { return ssh_channel_open_session(channel_); });
        if (answer == SSH_OK) {
            answer = await(SSH_AGAIN, [&] { return ssh_channel_request_exec(channel_, command.c_str()); });
        }
        return answer == SSH_OK ? Reachable<>() : brokeOff(answer == SSH_AGAIN);
    }

    ssh_session session_ = ssh_new();
    ssh_channel channel_ = nullptr;
    ssh_channel_callbacks_struct callbacks_{};
    Streams received_;
    bool exited_ = false;
    std::stop_token stop_;
    std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + kConnectLimit;
};

}  // namespace

Reachable<std::unique_ptr<Transport>> openSshShell(const HostSettings& settings, const std::filesystem::path& project,
                                                   const std::stop_token& stop) {
    auto shell = std::make_unique<SshShell>();
    if (auto opened = shell->open(settings, project, stop); !opened) return tl::unexpected(opened.error());
    return shell;
}

}  // namespace nightjar::hosts
