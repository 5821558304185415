#include "app/cli/listing/listing.h"

#include <fmt/format.h>

#include <map>

namespace nightjar::cli {
namespace {

constexpr std::string_view kBashScript =
    R"(# Made by `nightjar commands --as bash`. Where nothing is offered, bash completes file names.
_nightjar() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} offers=
    # Only the words before the one that is being typed count.
    case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}    esac
    mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}}
complete -o default -F _nightjar nightjar
)";

std::string bashArm(const ListedCommand& command) {
    std::string arm = fmt::format("        '{} '*)\n            case $previous in\n", command.name);
    std::string names = "--help";
    for (const ListedParameter& option : command.options) {
        names += ' ' + option.name;
        if (option.choices.empty()) continue;
        arm += fmt::format("                {}) offers='{}' ;;\n", option.name, fmt::join(option.choices, " "));
    }
    return arm + fmt::format("                *) [[ $word != -* ]] || offers='{}' ;;\n            esac ;;\n", names);
}

}  // namespace

std::string bashCompletion(const Listing& commands) {
    std::map<std::string, std::string> nextWords{{"", "--help --version"}};
    std::string arms;
    for (const ListedCommand& command : commands) {
        if (!nextWords.contains(command.verb())) nextWords[""] += ' ' + command.verb();
        if (!command.object().empty()) nextWords[command.verb()] += ' ' + command.object();
        arms += bashArm(command);
    }
    for (const auto& [typed, words] : nextWords) arms += fmt::format("        '{} ') offers='{}' ;;\n", typed, words);
    return fmt::format(kBashScript, arms);
}

}  // namespace nightjar::cli
