#pragma once
#include "tests/app/api/served.h"

#include <string>

namespace nightjar::test {

inline constexpr const char* kDescriptionFile = "../../../resources/api/openapi.yaml";

/// The OpenAPI file with each `$ref` filled in. Every scalar is a string.
[[nodiscard]] const Json& description();

/// Empty if the file has this status and content type for the route, and the body has exactly the fields of its schema.
[[nodiscard]] std::string faultAgainstDescription(const std::string& method, const std::string& target,
                                                  const Response& response);

}  // namespace nightjar::test
