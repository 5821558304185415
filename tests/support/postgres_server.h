#pragma once
#include "tests/support/server_process.h"

#include <string>

namespace nightjar::test {

/// A real PostgreSQL on 127.0.0.1, which trusts every role. Its superuser and its first database are both `postgres`.
class PostgresServer {
public:
    /// Each setting is `name=value`, as in postgresql.conf.
    [[nodiscard]] Result<> start(const QStringList& settings = {});
    /// Flushes the logs. The files stay until the object goes.
    void stop() { process_.stop(); }
    /// After `stop`: the same data on the same port.
    [[nodiscard]] Result<> startAgain();
    /// From now on that user, unlike all others, has to give its password. It restarts the server.
    [[nodiscard]] Result<> askForPasswordOf(const QByteArray& user);
    /// Returns its name.
    [[nodiscard]] std::string addDatabase(const std::string& owner = "postgres");

    [[nodiscard]] int port() const { return process_.port(); }
    [[nodiscard]] std::string url(const std::string& database = "postgres", const std::string& user = "postgres") const;
    /// With `logging_collector=on`, the logs are in its `log` folder.
    [[nodiscard]] QString dataFolder() const { return process_.path("data"); }

    /// Runs a script through psql, up to its first error. Rows come back as lines, with `|` between the columns.
    [[nodiscard]] Result<QByteArray> execute(const QByteArray& sql, const QString& database = "postgres",
                                             const QString& user = "postgres") const;

private:
    ServerProcess process_;
    QStringList settings_;
    int databases_ = 0;
};

}  // namespace nightjar::test
