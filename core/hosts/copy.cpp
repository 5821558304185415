#include "core/hosts/copy.h"

#include "core/hosts/supervisor_calls.h"

#include <QCryptographicHash>

#include <fmt/format.h>

namespace nightjar::hosts {

std::string substitute(std::string_view text, const Variables& variables, BusinessDate date) {
    std::string result;
    for (auto open = text.find("${"); open != text.npos; open = text.find("${")) {
        result += text.substr(0, open);
        text.remove_prefix(open);
        const auto close = text.find_first_of("$}\n", 2);
        const auto name = close != text.npos && text[close] == '}' ? text.substr(2, close - 2) : std::string_view();
        const auto variable = variables.find(name);
        if (name == "date" || variable != variables.end()) {
            result += name == "date" ? date.toString() : variable->second;
            text.remove_prefix(close + 1);
        } else {
            result += "${";
            text.remove_prefix(2);
        }
    }
    return result += text;
}

std::shared_ptr<const Copy> makeCopy(const Revision& revision, BusinessDate date) {
    auto copy = std::make_shared<Copy>();
    copy->files.push_back({"attempt.sh", std::make_shared<const std::string>(wrapperScript())});
    for (const ProjectFile& file : revision.files) {
        auto bytes = file.bytes;
        if (file.isSql && bytes->find("${") != std::string::npos) {
            bytes = std::make_shared<const std::string>(substitute(*bytes, revision.settings.vars, date));
        }
        copy->files.push_back({"project/" + file.path, std::move(bytes), file.executable});
    }
    QCryptographicHash digest(QCryptographicHash::Sha256);
    for (const Copy::File& file : copy->files) {
        digest.addData(fmt::format("{} {} {} {}", file.executable, file.bytes->size(), file.path.size(), file.path));
        digest.addData(*file.bytes);
    }
    copy->id = digest.result().toHex().left(24).toStdString();
    return copy;
}

}  // namespace nightjar::hosts
