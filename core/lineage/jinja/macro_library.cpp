#include "core/lineage/jinja/macro_library.h"

namespace nightjar::lineage {

void MacroLibrary::add(std::string_view) {}

}  // namespace nightjar::lineage
