#pragma once
#include "core/project/jobs/job_draft.h"
#include "core/project/jobs/roles.h"

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace nightjar::project {

/// The tables and the command of each dbt model.
class DbtModels {
public:
    DbtModels(std::span<const JobCandidate> candidates, const ProjectInput& input);

    /// `draft` comes with the tables that a scan of its file found.
    void complete(JobDraft& draft, const SourceFile& model) const;

private:
    /// What a macro's body refers to.
    struct Macro {
        std::vector<Touch> reads;
        std::vector<std::string_view> calls;
    };
    using Macros = std::map<std::string_view, Macro>;

    [[nodiscard]] static Macros macrosOf(const DbtProject& project, const ScriptIndex& scripts);
    static void addMacroReads(JobDraft& draft, const SourceFile& model, const Macros& macros);

    const ProjectInput& input_;
    std::map<std::string, std::set<const DbtProject*>, std::less<>> ownersByModel_;
    std::map<const DbtProject*, Macros> macros_;
};

}  // namespace nightjar::project
