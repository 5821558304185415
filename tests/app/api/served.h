#pragma once
#include "tests/support/program.h"
#include "tests/support/scratch_folder.h"

#include <QProcess>

#include <nlohmann/json.hpp>

#include <functional>
#include <map>
#include <string>

namespace nightjar::test {

using Json = nlohmann::json;
using HeaderMap = std::map<std::string, std::string>;

struct Response {
    int status = 0;
    HeaderMap headers;
    std::string body;

    [[nodiscard]] Json json() const { return Json::parse(body, nullptr, false); }
    /// The status, and then the JSON at `pointer`, as in `200 "running"`; all of the body if that is not there.
    [[nodiscard]] QString at(const std::string& pointer) const;
};

/// The real `nightjar serve --listen` on a free port of loopback, with the keys `viewer`, `operator` and `admin`.
/// Every answer is held to the OpenAPI file.
class Served {
public:
    explicit Served(const std::string& settings,
                    std::initializer_list<std::pair<std::string_view, std::string_view>> files = {});
    ~Served();

    /// Jobs find the folder `out` in $out.
    void configure(const std::string& settings) const;
    [[nodiscard]] bool start();
    [[nodiscard]] ProgramResult stop();
    /// `nightjar VERB... FOLDER MORE... --json`
    ProgramResult command(const QString& verb, const QStringList& more = {}) const;
    void addKey(const std::string& name, const QString& role, int rate = 1'000'000);

    /// `request` is as in "GET /v1/runs". `key` is a key's name, or else is sent as it is. For any thread.
    Response call(const std::string& request, const std::string& key = "viewer", const std::string& body = {},
                  const HeaderMap& headers = {}) const;
    [[nodiscard]] Response get(const std::string& path) const { return call("GET " + path); }
    /// Sends these bytes, and returns all that comes back until the server closes.
    [[nodiscard]] QByteArray raw(const QByteArray& bytes) const;
    /// Until Response::at gives `wanted`.
    [[nodiscard]] bool await(const std::string& path, const std::string& pointer, const QString& wanted) const;
    [[nodiscard]] double metric(const std::string& sample) const;

    ScratchFolder folder;
    ScratchFolder out;
    std::map<std::string, std::string> keys;
    int port = 0;

private:
    QProcess process_;
    QByteArray messages_;
};

}  // namespace nightjar::test
