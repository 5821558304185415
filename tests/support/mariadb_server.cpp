#include "tests/support/mariadb_server.h"

#include <fmt/format.h>

#include <csignal>

namespace nightjar::test {

Result<> MariaDbServer::start(const QStringList& settings) {
    const QStringList common{"--no-defaults",
                             "--datadir=" + dataFolder(),
                             "--tmpdir=" + process_.path({}),
                             "--innodb-log-file-size=4M",
                             "--innodb-buffer-pool-size=16M",
                             "--innodb-flush-log-at-trx-commit=0",
                             "--skip-name-resolve"};
    const auto made = process_.run("mariadb-install-db",
                                   common + QStringList{"--auth-root-authentication-method=normal", "--skip-test-db"});
    if (!made) return tl::unexpected(made.error());
    QStringList arguments = common;
    arguments << "--bind-address=127.0.0.1" << QString("--port=%1").arg(port()) << "--socket=" + process_.path("socket")
              << "--character-set-server=utf8mb4";
    for (const QString& setting : settings) arguments << "--" + setting;
    return process_.start("/usr/sbin/mariadbd", arguments, SIGTERM, [&] { return execute("SELECT 1").has_value(); });
}

std::string MariaDbServer::url(const std::string& database, const std::string& user) const {
    return fmt::format("mysql://{}@127.0.0.1:{}/{}", user, port(), database);
}

Result<QByteArray> MariaDbServer::execute(const QByteArray& sql, const QString& user) const {
    return process_.run("mariadb",
                        {"--no-defaults", "--batch", "--skip-column-names", "--default-character-set=utf8mb4",
                         "--host=127.0.0.1", QString("--port=%1").arg(port()), "--user=" + user},
                        sql);
}

}  // namespace nightjar::test
