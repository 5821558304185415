#include "core/hosts/copy.h"

#include "core/hosts/supervisor_calls.h"
#include "core/model/placeholders.h"

#include <QCryptographicHash>

#include <fmt/format.h>

namespace nightjar::hosts {

std::string substitute(std::string_view text, const Variables& variables, BusinessDate date) {
    return rewritePlaceholders(text, std::identity(), [&](const Placeholder& placeholder) {
        const std::string spelling(placeholder.spelling);
        if (placeholder.isAboutTheDate()) return placeholder.dateText(date).value_or(spelling);
        const auto variable = variables.find(placeholder.content);
        return placeholder.isClosed && variable != variables.end() ? variable->second : spelling;
    });
}

Variables variablesOf(const Job& job, const Revision& revision) {
    Variables variables = job.member;
    variables.insert(revision.settings.vars.begin(), revision.settings.vars.end());
    return variables;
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
