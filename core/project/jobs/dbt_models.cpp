#include "core/project/jobs/dbt_models.h"

#include "core/project/jobs/commands.h"
#include "core/project/names.h"

#include <fmt/format.h>

#include <algorithm>

namespace nightjar::project {
namespace {

constexpr std::string_view kJinjaNameLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// Each word inside `{{ }}` or `{% %}` that a parenthesis follows.
std::vector<std::string_view> jinjaCalls(std::string_view text) {
    std::vector<std::string_view> calls;
    for (std::size_t open = text.find('{'); open != std::string_view::npos && open + 1 < text.size();
         open = text.find('{', open + 1)) {
        const char kind = text[open + 1];
        if (kind != '{' && kind != '%' && kind != '#') continue;
        const std::size_t close = std::min(text.find(kind == '{'   ? "}}"
                                                     : kind == '%' ? "%}"
                                                                   : "#}",
                                                     open),
                                           text.size());
        const std::string_view tag = text.substr(open, kind == '#' ? 0 : close - open);
        for (std::size_t at = tag.find('('); at != std::string_view::npos; at = tag.find('(', at + 1)) {
            const std::size_t start = tag.find_last_not_of(kJinjaNameLetters, at - 1) + 1;
            if (start < at) calls.push_back(tag.substr(start, at - start));
        }
        open = close;
    }
    return calls;
}

struct JinjaBlock {
    std::string_view name;
    std::string_view body;
    int firstLine = 0, lastLine = 0;
};

/// The blocks `{% KEYWORD name ... %} ... {% endKEYWORD %}`.
std::vector<JinjaBlock> jinjaBlocks(std::string_view text, std::string_view keyword) {
    std::vector<JinjaBlock> blocks;
    const std::string closing = fmt::format("end{}", keyword);
    std::size_t counted = 0;
    int line = 1;
    const auto lineAt = [&](std::size_t offset) {
        line += static_cast<int>(std::ranges::count(text.substr(counted, offset - counted), '\n'));
        counted = offset;
        return line;
    };
    for (std::size_t open = text.find("{%"); open != std::string_view::npos; open = text.find("{%", open + 2)) {
        const std::size_t word = text.find_first_not_of("-+ \t\r\n", open + 2);
        if (word == std::string_view::npos || !text.substr(word).starts_with(keyword)) continue;
        const std::size_t name = text.find_first_not_of(" \t\r\n", word + keyword.size());
        const std::size_t body = text.find_first_not_of(kJinjaNameLetters, name);
        const std::size_t end = text.find(closing, body);
        if (end == std::string_view::npos) break;
        blocks.push_back({text.substr(name, body - name), text.substr(body, end - body), lineAt(open), lineAt(end)});
        open = end;
    }
    return blocks;
}

void takeManifestNode(JobDraft& draft, const DbtNode& node, const std::vector<Touch>& scanned) {
    const auto add = [&](const std::string& name, lineage::Access access) {
        const auto seen = std::ranges::find(scanned, name, &Touch::name);
        draft.tables.push_back({name, access, seen == scanned.end() ? SourceLocation{draft.job.path, 1} : seen->where});
    };
    add(node.name, lineage::Access::Build);
    if (!node.relation.empty()) add(node.relation, lineage::Access::Build);
    for (const std::string& name : node.reads) add(name, lineage::Access::Read);
    for (const std::string& name : node.sourceRelations) add(name, lineage::Access::Read);
}

}  // namespace

DbtModels::DbtModels(std::span<const JobCandidate> candidates, const ProjectInput& input) : input_(input) {
    for (const JobCandidate& job : candidates) {
        if (job.kind != JobKind::DbtModel) continue;
        const std::string& path = input.scripts.source(*job.file).path();
        ownersByModel_[lowerCase(stemOf(path))].insert(input.dbt.ownerOfModel(path));
    }
    for (const DbtProject& project : input.dbt.projects) {
        if (!project.manifest) macros_[&project] = macrosOf(project, input.scripts);
    }
}

DbtModels::Macros DbtModels::macrosOf(const DbtProject& project, const ScriptIndex& scripts) {
    Macros macros;
    for (FileIndex file = 0; file < scripts.size(); ++file) {
        const SourceFile& source = scripts.source(file);
        const auto holdsIt = [&](const std::string& folder) { return isWithin(source.path(), folder); };
        if (!source.isSql() || std::ranges::none_of(project.macroFolders, holdsIt)) continue;
        for (const JinjaBlock& block : jinjaBlocks(source.text(), "macro")) {
            Macro& macro = macros[block.name];
            macro.calls = jinjaCalls(block.body);
            for (const lineage::Use& use : source.lineage().tables) {
                if (use.access != lineage::Access::Read || use.line < block.firstLine || use.line > block.lastLine)
                    continue;
                // Only what ref() or source() names in quotes: a macro's bare names are mostly its caller's CTEs.
                const std::string_view table = unqualified(use.name);
                const auto isQuoted = [&](char quote) {
                    return block.body.find(fmt::format("{0}{1}{0}", quote, table)) != std::string_view::npos;
                };
                if (isQuoted('\'') || isQuoted('"'))
                    macro.reads.push_back({use.name, use.access, {source.path(), use.line}});
            }
        }
    }
    return macros;
}

void DbtModels::addMacroReads(JobDraft& draft, const SourceFile& model, const Macros& macros) {
    std::set<std::string_view> seen;
    for (auto pending = jinjaCalls(model.text()); !pending.empty();) {
        const auto macro = macros.find(pending.back());
        pending.pop_back();
        if (macro == macros.end() || !seen.insert(macro->first).second) continue;
        std::ranges::copy(macro->second.reads, std::back_inserter(draft.tables));
        std::ranges::copy(macro->second.calls, std::back_inserter(pending));
    }
}

void DbtModels::complete(JobDraft& draft, const SourceFile& model) const {
    const DbtProject* project = input_.dbt.ownerOfModel(model.path());
    const std::string stem = lowerCase(stemOf(model.path()));
    std::vector<std::string_view> snapshots;
    for (const JinjaBlock& block : jinjaBlocks(model.text(), "snapshot")) snapshots.push_back(block.name);

    if (project && project->manifest) {
        const std::vector<Touch> scanned = std::exchange(draft.tables, {});
        draft.job.unresolved.clear();
        const auto [first, last] = project->manifest->equal_range(project->pathOf(model.path()));
        for (auto node = first; node != last; ++node) takeManifestNode(draft, node->second, scanned);
    } else {
        if (project) addMacroReads(draft, model, macros_.at(project));
        if (snapshots.empty()) draft.tables.push_back({stem, lineage::Access::Build, {model.path(), 1}});
        for (const std::string_view name : snapshots) {
            draft.tables.push_back({lowerCase(name), lineage::Access::Build, {model.path(), 1}});
        }
    }
    for (Touch& touch : draft.tables) {
        const auto owners = ownersByModel_.find(touch.name);
        if (project && owners != ownersByModel_.end() && owners->second.size() > 1 &&
            owners->second.contains(project)) {
            touch.scope = project->folder + '/';
        }
    }
    draft.job.command = dbtCommand(project ? project->folder : std::string(),
                                   fmt::format("{}", fmt::join(snapshots, " ")), input_.settings.project);
}

}  // namespace nightjar::project
