#pragma once
#include "tests/support/server_process.h"

#include <string>

namespace nightjar::test {

/// A real MariaDB on 127.0.0.1, whose `root` needs no password.
class MariaDbServer {
public:
    /// Each setting is `name=value`, as in my.cnf.
    [[nodiscard]] Result<> start(const QStringList& settings = {});
    /// Flushes the logs. The files stay until the object goes.
    void stop() { process_.stop(); }

    [[nodiscard]] int port() const { return process_.port(); }
    [[nodiscard]] std::string url(const std::string& database, const std::string& user = "root") const;
    /// A log with a relative name, as in `general_log_file=general.log`, is written here.
    [[nodiscard]] QString dataFolder() const { return process_.path("data"); }

    /// Runs a script through the client, up to its first error. Rows come back as lines, with tabs between the columns.
    [[nodiscard]] Result<QByteArray> execute(const QByteArray& sql, const QString& user = "root") const;

private:
    ServerProcess process_;
};

}  // namespace nightjar::test
