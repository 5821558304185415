#include "core/model/revision.h"

#include <algorithm>

namespace nightjar {

const ProjectFile* Revision::file(std::string_view path) const {
    const auto found = std::ranges::lower_bound(files, path, std::less<>{}, &ProjectFile::path);
    return found != files.end() && found->path == path ? &*found : nullptr;
}

}  // namespace nightjar
