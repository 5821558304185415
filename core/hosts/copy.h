#pragma once
#include "core/model/business_date.h"
#include "core/model/revision.h"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace nightjar::hosts {

/// A revision's files as they are to lie on a host for one date.
struct Copy {
    struct File {
        std::string path;
        std::shared_ptr<const std::string> bytes;
        bool executable = false;
    };

    std::string id;  ///< A digest of the content, so a host that has it is not sent it again.
    std::vector<File> files;
};

/// Replaces `${date}`, its sums and formats, and each declared `${name}`. Anything else stays, and a value is never
/// searched again.
[[nodiscard]] std::string substitute(std::string_view text, const Variables& variables, BusinessDate date);

/// The project's variables, under those that the job has as a member of a family.
[[nodiscard]] Variables variablesOf(const Job& job, const Revision& revision);

[[nodiscard]] std::shared_ptr<const Copy> makeCopy(const Revision& revision, BusinessDate date);

}  // namespace nightjar::hosts
