#include "app/cli/desktop.h"
#include "app/cli/output.h"
#include "app/cli/parameters.h"

#include <filesystem>

namespace nightjar::cli {
namespace {

class OpenCommand : public Command {
public:
    std::vector<Parameter> parameters() override {
        return {folderParameter(folder_), dialectParameter(dialect_), jsonParameter(json_)};
    }

    ExitStatus run() override {
        std::error_code error;
        if (!std::filesystem::is_directory(folder_, error))
            return report({.message = "is not a folder", .path = folder_});
        std::vector<std::string> arguments{std::filesystem::absolute(folder_)};
        if (!dialect_.empty()) arguments.insert(arguments.end(), {"--dialect", dialect_});
        if (json_) printJson({{"project", arguments.front()}});
        return startDesktop(arguments);
    }

private:
    std::string folder_;
    std::string dialect_;
    bool json_ = false;
};

const Registration<OpenCommand> kOpenCommand(Section::Start, "open", "Open a folder in the window");

}  // namespace
}  // namespace nightjar::cli
