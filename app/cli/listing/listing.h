#pragma once
#include "app/cli/command.h"

#include <string>
#include <vector>

/// The table of commands in other words: a manual page and completions, which so cannot fall behind the program.
namespace nightjar::cli {

enum class ValueKind { None, Optional, One, Several };

struct ListedParameter {
    std::string name;
    std::string help;
    std::vector<std::string> choices;
    ValueKind value = ValueKind::One;
    bool isRequired = false;
};

struct ListedCommand {
    Section section;
    std::string name;
    std::string summary;
    std::vector<ListedParameter> arguments;
    std::vector<ListedParameter> options;

    /// The first word of the name, and the second if it has one.
    [[nodiscard]] std::string verb() const;
    [[nodiscard]] std::string object() const;
    /// "rerun DIR [JOB]".
    [[nodiscard]] std::string usage() const;
};

using Listing = std::vector<ListedCommand>;

/// In the order of `--help`.
[[nodiscard]] Listing listCommands();

[[nodiscard]] std::string manualPage(const Listing& commands);
[[nodiscard]] std::string bashCompletion(const Listing& commands);
[[nodiscard]] std::string zshCompletion(const Listing& commands);

}  // namespace nightjar::cli
