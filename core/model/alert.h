#pragma once
#include "core/model/units.h"

#include <string>

namespace nightjar {

/// Something that a person should know, and that no job's state shows.
struct Alert {
    Instant raised;
    std::string message;

    friend bool operator==(const Alert&, const Alert&) = default;
};

}  // namespace nightjar
