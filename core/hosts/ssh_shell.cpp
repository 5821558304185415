#include "core/hosts/ssh_login.h"
#include "core/hosts/supervisor_calls.h"

#include <QRegularExpression>
#include <QUrl>

#include <fmt/format.h>

namespace nightjar::hosts {
namespace {

/// libssh turns a ProxyJump of ~/.ssh/config into a call of ssh, which would ask on the terminal, tell no reason for a
/// failure, and take several hosts in the wrong order. This takes it back out, as ProxyJump spells it.
std::string takeConfiguredJump(const SshSession& session) {
    static const QRegularExpression kCall(R"(^ssh(?: -l (\S+))?(?: -p (\d+))?(?: -J (\S+))? -W '\[%h\]:%p' (\S+)$)");
    const auto call = kCall.match(QString::fromStdString(sshOption(session.handle(), SSH_OPTIONS_PROXYCOMMAND)));
    if (!call.hasMatch()) return {};
    ssh_options_set(session.handle(), SSH_OPTIONS_PROXYCOMMAND, "none");
    QString jump = call.captured(4);
    if (jump.contains(u':')) jump = '[' + jump + ']';
    if (call.hasCaptured(1)) jump.prepend(call.captured(1) + '@');
    if (call.hasCaptured(2)) jump += ':' + call.captured(2);
    if (call.hasCaptured(3)) jump += ',' + call.captured(3);
    return jump.toStdString();
}

/// The last of `jumps`, which is reached through those before it.
Reachable<HostSettings> lastJumpHost(const std::string& jumps, const HostSettings& target) {
    const auto comma = jumps.rfind(',');
    const QString text = QString::fromStdString(jumps.substr(comma + 1)).trimmed();
    const QUrl url(text.startsWith("ssh://") ? text : "ssh://" + text, QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || !url.path().isEmpty() || !url.password().isEmpty()) {
        return refused("its `jump` has to be [user@]host[:port], or several of those with commas between them");
    }
    return HostSettings{.name = text.toStdString(),
                        .address = url.host().toStdString(),
                        .port = url.port(0),
                        .user = url.userName().toStdString(),
                        .identity = target.identity,
                        .knownHosts = target.knownHosts,
                        .jump = comma == std::string::npos ? "" : jumps.substr(0, comma),
                        .passwordCommand = target.passwordCommand};
}

Reachable<std::unique_ptr<SshSession>> openSession(const HostSettings& settings, SshAccess& access, int depth) {
    constexpr int kMostJumps = 8;
    if (depth > kMostJumps) return refused("its jump hosts lead in a circle; give the first one `ProxyJump none`");
    // A failure names the host at which it happened.
    const auto here = [&](Unreachable why) {
        if (depth > 0) why.reason = fmt::format("at its jump host {}: {}", settings.name, why.reason);
        return tl::unexpected(std::move(why));
    };
    auto session = std::make_unique<SshSession>(access.stop);
    if (const auto configured = session->configure(settings, access); !configured) return here(configured.error());

    const std::string jumps = settings.jump.empty() ? takeConfiguredJump(*session) : settings.jump;
    if (!jumps.empty() && jumps != "none") {
        if (depth == 0) access.jump = jumps;
        auto jump = lastJumpHost(jumps, settings).and_then([&](const HostSettings& host) {
            return openSession(host, access, depth + 1);
        });
        if (!jump) return jump;
        if (const auto forwarded = session->goThrough(std::move(*jump)); !forwarded) return here(forwarded.error());
    }
    const auto opened = session->connect(access).and_then(
        [&] { return logIn(*session, settings, depth == 0 ? HostRole::Target : HostRole::Jump, access); });
    if (!opened) return here(opened.error());
    return session;
}

}  // namespace

Reachable<std::unique_ptr<Transport>> openSshShell(const HostSettings& settings, SshAccess& access) {
    auto session = openSession(settings, access, 0);
    if (!session) return tl::unexpected(session.error());
    if (const auto started = (*session)->start("exec sh -c " + shellQuoted(kBootstrap)); !started) {
        return tl::unexpected(started.error());
    }
    return std::move(*session);
}

}  // namespace nightjar::hosts
