#pragma once
#include "core/model/revision.h"
#include "core/value/usage.h"

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace nightjar::value {

/// Finds the jobs whose results a log's names stand for.
class Matcher {
public:
    explicit Matcher(const Revision& revision);

    /// Sorted, each once. A view stands for the job that makes it and for all the tables behind it.
    [[nodiscard]] std::vector<JobId> jobsOf(std::string_view subject) const;

private:
    [[nodiscard]] std::string qualified(std::string_view table) const;
    [[nodiscard]] std::vector<std::string> spellingsOf(NameKind kind, std::string_view name) const;
    void addTable(NameKind kind, std::string_view name, std::vector<JobId>& jobs,
                  std::unordered_set<std::string>& visited) const;

    std::string defaultSchema_;
    std::unordered_map<std::string, std::vector<JobId>> byName_;
    std::unordered_map<std::string, std::vector<JobId>> byTable_;
    std::unordered_map<std::string, const std::vector<std::string>*> views_;
};

}  // namespace nightjar::value
