#pragma once
#include "core/project/jobs/job_draft.h"
#include "core/project/jobs/script_index.h"

#include <set>
#include <string>
#include <vector>

namespace nightjar::project {

inline constexpr int kMostIncludeDepth = 32;
inline constexpr std::size_t kMostIncludes = 20'000;

/// All that running a script sets off: through the files that it includes, and the routines that it calls.
class Reach {
public:
    explicit Reach(const ScriptIndex& index) : index_(&index) {}

    void addFile(FileIndex file, const std::vector<std::string>& arguments);
    /// Code that stands in nightjar.toml, on `line`.
    void addSetting(const SourceFile& code, const std::vector<std::string>& arguments, int line);
    void addCall(const RoutineBody& routine);
    /// The bodies of the routines that its files define, called or not.
    void addDefinitions();

    std::vector<Touch> tables, paths;
    std::vector<UnresolvedSql> unresolved;
    std::set<FileIndex> files;
    std::set<const RoutineBody*> routines;
    bool dropsSchema = false;

private:
    /// How a file came to be reached.
    struct Way {
        const SourceFile* root = nullptr;  ///< The script that was run, rather than sourced or imported.
        int depth = 0;
        int fixedLine = 0;
        bool takesNoTables = false;
    };
    void add(const SourceFile& source, const std::vector<std::string>& arguments, Way way);
    void addFile(FileIndex file, const std::vector<std::string>& arguments, Way way);
    void follow(const SourceFile& source, const lineage::FileReference& reference,
                const std::vector<std::string>& arguments, Way way);

    const ScriptIndex* index_;
    std::set<std::pair<FileIndex, std::vector<std::string>>> visited_;
};

}  // namespace nightjar::project
