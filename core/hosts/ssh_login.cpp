#include "core/hosts/ssh_login.h"

#include "core/hosts/password_command.h"

#include <fmt/format.h>

namespace nightjar::hosts {
namespace {

constexpr int kPasswordMethods = SSH_AUTH_METHOD_PASSWORD | SSH_AUTH_METHOD_INTERACTIVE;

class SshLogin {
public:
    SshLogin(SshSession& session, const HostSettings& settings, SshAccess& access)
        : session_(session), handle_(session.handle()), settings_(settings), access_(access) {}

    Reachable<> run(HostRole role) {
        // The answer to this one lists the host's methods.
        offer("no secret at all", [this] { return ssh_userauth_none(handle_, nullptr); });
        const bool hasPassword = role == HostRole::Target && !settings_.passwordCommand.empty();
        if (!settings_.identity.empty() && takes(SSH_AUTH_METHOD_PUBLICKEY)) {
            if (auto offered = offerIdentity(); !offered) return offered;
        }
        // Each key that is turned down uses up one of the few tries that a host allows.
        const bool wantsUsualKeys =
            role == HostRole::Jump || (settings_.identity.empty() && !(hasPassword && takes(kPasswordMethods)));
        if (wantsUsualKeys && takes(SSH_AUTH_METHOD_PUBLICKEY)) {
            // An empty passphrase keeps the library from asking for one on the terminal.
            offer("the agent or one of your usual keys",
                  [this] { return ssh_userauth_publickey_auto(handle_, nullptr, ""); });
        }
        if (hasPassword && takes(kPasswordMethods) && !identityIsLocked()) {
            if (auto offered = offerPassword(); !offered) return offered;
        }
        if (answer_ == SSH_AUTH_SUCCESS) return {};
        if (!isOpen()) return session_.brokeOff(answer_ == SSH_AUTH_AGAIN);
        if (role == HostRole::Target && !hasPassword && takes(kPasswordMethods)) {
            access_.lacksSecret = true;
            if (!identityIsLocked()) advice_ += ", or set `password_command`";
        }
        return refused(fmt::format("it does not accept the login; {}", advice_));
    }

private:
    using Key = std::unique_ptr<ssh_key_struct, decltype(&ssh_key_free)>;

    [[nodiscard]] bool isOpen() const {
        return (answer_ == SSH_AUTH_DENIED || answer_ == SSH_AUTH_PARTIAL) && ssh_is_connected(handle_) != 0;
    }
    [[nodiscard]] bool takes(int methods) const {
        return isOpen() && (ssh_userauth_list(handle_, nullptr) & methods) != 0;
    }

    void offer(std::string method, const std::function<int()>& step) {
        answer_ = session_.await(SSH_AUTH_AGAIN, step);
        access_.method = std::move(method);
    }

    [[nodiscard]] std::pair<Key, int> importIdentity(const std::string& passphrase) const {
        ssh_key key = nullptr;
        const int status = ssh_pki_import_privkey_file(access_.resolve(settings_.identity).c_str(), passphrase.c_str(),
                                                       nullptr, nullptr, &key);
        return {Key(key, &ssh_key_free), status};
    }
    [[nodiscard]] bool identityIsLocked() const { return !settings_.identity.empty() && !importIdentity("").first; }

    Reachable<std::string> askForSecret() {
        auto secret = runPasswordCommand(settings_.passwordCommand, access_);
        session_.renewDeadline();
        return secret;
    }

    Reachable<> offerIdentity() {
        const std::string file = access_.resolve(settings_.identity);
        auto imported = importIdentity("");
        Key& key = imported.first;
        if (imported.second == SSH_EOF) return refused(fmt::format("its identity {} cannot be read", file));
        if (!key && settings_.passwordCommand.empty()) {
            offer("the agent", [this] { return ssh_userauth_agent(handle_, nullptr); });
            access_.lacksSecret = answer_ == SSH_AUTH_DENIED;
            advice_ = fmt::format(
                "{} is no private key, or has a passphrase: then add it to your agent, or set `password_command`",
                file);
            return {};
        }
        if (!key) {
            const auto passphrase = askForSecret();
            if (!passphrase) return tl::unexpected(passphrase.error());
            key = importIdentity(*passphrase).first;
            if (!key) return refused(fmt::format("what its `password_command` prints does not unlock {}", file));
        }
        offer("the key " + settings_.identity, [&] { return ssh_userauth_publickey(handle_, nullptr, key.get()); });
        advice_ = fmt::format("add the public half of {} to the user's authorized_keys", file);
        return {};
    }

    /// Once only: a second wrong try would bring a lockout nearer.
    Reachable<> offerPassword() {
        const auto password = askForSecret();
        if (!password) return tl::unexpected(password.error());
        advice_ = "check the user, and what its `password_command` prints";
        if (takes(SSH_AUTH_METHOD_PASSWORD)) {
            offer("a password", [&] { return ssh_userauth_password(handle_, nullptr, password->c_str()); });
            return {};
        }
        constexpr int kMostExchanges = 8;
        int prompts = 0;
        for (int exchange = 0; exchange < kMostExchanges; ++exchange) {
            offer("a password", [this] { return ssh_userauth_kbdint(handle_, nullptr, nullptr); });
            if (answer_ != SSH_AUTH_INFO) return {};
            const int asked = ssh_userauth_kbdint_getnprompts(handle_);
            if ((prompts += asked) > 1) break;
            if (asked == 1) ssh_userauth_kbdint_setanswer(handle_, 0, password->c_str());
        }
        return refused("it asks for more than a password, such as a one-time code; let this user in with a key");
    }

    SshSession& session_;
    ssh_session handle_;
    const HostSettings& settings_;
    SshAccess& access_;
    int answer_ = SSH_AUTH_DENIED;
    std::string advice_ = "add a key to your agent, or name one with `identity`";
};

}  // namespace

Reachable<> logIn(SshSession& session, const HostSettings& settings, HostRole role, SshAccess& access) {
    access.user = sshOption(session.handle(), SSH_OPTIONS_USER);
    return SshLogin(session, settings, access).run(role);
}

}  // namespace nightjar::hosts
