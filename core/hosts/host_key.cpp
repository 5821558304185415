#include "core/hosts/host_key.h"

#include "core/hosts/ssh_session.h"

#include <QFile>
#include <QStringConverter>
#include <QTextStream>

#include <fmt/format.h>

namespace nightjar::hosts {
namespace {

std::string takeText(char* text) {
    std::string copy = text ? text : "";
    ssh_string_free_char(text);
    return copy;
}

std::string fingerprintOf(ssh_key key) {
    unsigned char* hash = nullptr;
    std::size_t length = 0;
    if (ssh_get_publickey_hash(key, SSH_PUBLICKEY_HASH_SHA256, &hash, &length) != SSH_OK) return {};
    auto fingerprint = takeText(ssh_get_fingerprint_hash(SSH_PUBLICKEY_HASH_SHA256, hash, length));
    ssh_clean_pubkey_hash(&hash);
    return fingerprint;
}

/// libssh skips `@revoked` lines. A key that is revoked for any host is taken as revoked for all.
bool isRevokedIn(const std::string& knownHosts, const std::string& encodedKey) {
    QFile file(QString::fromStdString(knownHosts));
    if (knownHosts.empty() || !file.open(QFile::ReadOnly)) return false;
    const QString key = QString::fromStdString(encodedKey);
    QTextStream stream(&file);
    for (QString line; stream.readLineInto(&line);) {
        if (line.trimmed().startsWith("@revoked") && line.simplified().split(u' ').contains(key)) return true;
    }
    return false;
}

/// What keeps libssh from finding a key in the file, with its remedy; empty if nothing.
std::string_view obstacleIn(const std::string& knownHosts) {
    constexpr Bytes kMostThatLibsshReads = 16 * kMiB;
    QFile file(QString::fromStdString(knownHosts));
    if (knownHosts.empty() || !file.open(QFile::ReadOnly)) return {};
    if (file.size() > kMostThatLibsshReads) return "it is above 16 MiB; name a smaller file with `known_hosts`";
    const QByteArray bytes = file.readAll();
    if (!QStringConverter::encodingForData(bytes) && !bytes.contains("\r\n")) return {};
    return "it has a byte order mark or Windows line ends; save it as UTF-8 without a mark, and with LF";
}

}  // namespace

Reachable<> checkHostKey(ssh_session session, SshAccess& access) {
    ssh_key key = nullptr;
    if (ssh_get_server_publickey(session, &key) != SSH_OK) return away(ssh_get_error(session));
    const std::string fingerprint = fingerprintOf(key);
    char* encoded = nullptr;
    ssh_pki_export_pubkey_base64(key, &encoded);
    const std::string encodedKey = takeText(encoded);
    const std::string type = ssh_key_type_to_char(ssh_key_type(key));
    ssh_key_free(key);
    char* entry = nullptr;
    ssh_session_export_known_hosts_entry(session, &entry);
    const std::string line = takeText(entry);

    const std::string knownHosts = sshOption(session, SSH_OPTIONS_KNOWNHOSTS);
    for (const std::string& file : {knownHosts, sshOption(session, SSH_OPTIONS_GLOBAL_KNOWNHOSTS)}) {
        if (isRevokedIn(file, encodedKey)) {
            return refused(fmt::format("its key {} is revoked in {}; give the host a new key", fingerprint, file));
        }
    }
    const HostKey shown{line.substr(0, line.find(' ')), type, fingerprint, line, knownHosts};
    const ssh_known_hosts_e standing = ssh_session_is_known_server(session);
    const bool isMissed = standing == SSH_KNOWN_HOSTS_UNKNOWN || standing == SSH_KNOWN_HOSTS_NOT_FOUND ||
                          standing == SSH_KNOWN_HOSTS_ERROR;
    if (const auto obstacle = isMissed ? obstacleIn(knownHosts) : ""; !obstacle.empty()) {
        return refused(fmt::format("its key cannot be looked up in {}: {}", knownHosts, obstacle));
    }
    switch (standing) {
        case SSH_KNOWN_HOSTS_OK:
            access.key = shown;
            return {};
        case SSH_KNOWN_HOSTS_CHANGED:
        case SSH_KNOWN_HOSTS_OTHER:
            return refused(fmt::format("its key has changed, to {}; if that is expected, replace the host's line in {}",
                                       fingerprint, knownHosts));
        case SSH_KNOWN_HOSTS_ERROR:
            return refused(fmt::format("its key cannot be looked up in {}: {}", knownHosts, ssh_get_error(session)));
        default:
            access.unknownKey = shown;
            return refused(
                fmt::format("its key {} is unknown; if that is the host's key, log in once with ssh to add it to {}",
                            fingerprint, knownHosts));
    }
}

}  // namespace nightjar::hosts
