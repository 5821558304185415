#include "core/project/jobs/reach.h"

#include "core/project/names.h"

#include <fmt/format.h>

#include <algorithm>

namespace nightjar::project {

void Reach::addFile(FileIndex file, const std::vector<std::string>& arguments) {
    addFile(file, arguments, 0);
}

void Reach::addSetting(const SourceFile& code, const std::vector<std::string>& arguments, int line) {
    add(code, arguments, 0, line);
}

void Reach::addFile(FileIndex file, const std::vector<std::string>& arguments, int depth) {
    if (!visited_.emplace(file, arguments).second) return;
    files.insert(file);
    add(index_->source(file), arguments, depth);
}

void Reach::add(const SourceFile& source, const std::vector<std::string>& arguments, int depth, int fixedLine) {
    const lineage::Lineage& lineage = source.lineageWith(arguments);
    const auto at = [&](int line) { return SourceLocation{source.path(), fixedLine > 0 ? fixedLine : line}; };
    dropsSchema = dropsSchema || lineage.dropsSchema;
    for (const lineage::Use& use : lineage.tables) {
        if (use.routine < 0) tables.push_back({use.name, use.access, at(use.line)});
    }
    for (const lineage::Use& use : lineage.paths) {
        if (use.routine < 0) paths.push_back({use.name, use.access, at(use.line)});
    }
    for (const lineage::Unresolved& entry : lineage.unresolved) {
        if (entry.routine < 0) unresolved.push_back({at(entry.line), entry.text});
    }
    for (const lineage::Call& call : lineage.calls) {
        if (call.routine >= 0) continue;
        for (const RoutineBody* routine : index_->routinesCalled(call.name)) addCall(*routine);
    }
    for (const lineage::FileReference& reference : lineage.references) {
        const auto file = index_->resolve(source, reference);
        if (!file) {
            if (lineage::languageOf(reference.target, {}) != lineage::Language::Sql) continue;
            if (reference.kind != lineage::ReferenceKind::Runs) continue;
            std::string target = reference.target;
            std::ranges::replace_if(target, [](unsigned char byte) { return byte < ' '; }, '*');
            unresolved.push_back({at(reference.line), fmt::format("{}, which is no file of the project", target)});
        } else if (depth >= kMostIncludeDepth || visited_.size() >= kMostIncludes) {
            unresolved.push_back({at(reference.line), fmt::format("{}, past the limit of {} levels or {} includes",
                                                                  reference.target, kMostIncludeDepth, kMostIncludes)});
        } else {
            // A sourced file shares its caller's arguments.
            const bool inherits = reference.kind == lineage::ReferenceKind::Sources && reference.arguments.empty();
            addFile(*file, inherits ? arguments : reference.arguments, depth + 1);
        }
    }
}

void Reach::addCall(const RoutineBody& routine) {
    std::vector pending{&routine};
    while (!pending.empty()) {
        const RoutineBody& body = *pending.back();
        pending.pop_back();
        if (!routines.insert(&body).second) continue;
        const std::string& path = index_->source(body.file).path();
        for (const auto* use : body.tables) tables.push_back({use->name, use->access, {path, use->line}});
        for (const auto* use : body.paths) paths.push_back({use->name, use->access, {path, use->line}});
        for (const auto* entry : body.unresolved) unresolved.push_back({{path, entry->line}, entry->text});
        for (const auto* call : body.calls) {
            std::ranges::copy(index_->routinesCalled(call->name), std::back_inserter(pending));
        }
    }
}

void Reach::addDefinitions() {
    for (const FileIndex file : files) {
        for (const RoutineBody& routine : index_->routinesOf(file)) addCall(routine);
    }
}

}  // namespace nightjar::project
