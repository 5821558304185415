#pragma once
#include "core/value/ranking.h"

#include <span>
#include <string>
#include <string_view>

namespace nightjar::value {

/// One page that needs no script, font or other file. Its table lists `jobs`.
[[nodiscard]] std::string htmlPage(const Ranking& ranking, std::string_view project,
                                   std::span<const JobValue* const> jobs);

}  // namespace nightjar::value
