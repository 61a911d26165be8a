#include "linter/analysis/source/program.h"

#include <algorithm>

namespace cudagen::source {

void Program::add(const Target& target) {
    search_.reset();
    for (const Dependency& member : link_members(target)) {
        complete_ = complete_ && member.target->sources_open_because.empty();
        for (const Source& source : member.target->sources) {
            if (source.compiler == Compiler::none) continue;
            complete_ = complete_ && source.code != nullptr;
            if (!source.code) continue;
            for (const auto& [outline, certain] : source.code->files)
                if (seen_.insert(*outline))
                    files_.push_back({source.code.get(), outline, certain && member.certain && source.certain});
        }
    }
}

void Program::add_users_of(const Target& library, const Workspace& workspace) {
    const auto is_library = [&](const Dependency& dependency) { return dependency.target == &library; };
    for (const auto& project : workspace.projects)
        for (const Configuration& configuration : project->configurations)
            for (const Target& target : configuration.targets)
                if (std::ranges::any_of(target.dependencies, is_library)) add(target);
}

std::vector<FunctionInUnit> Program::search(Outline::Table table, const Word* name) const {
    if (files_.empty()) return {};
    if (!search_) search_.emplace(*files_.front().unit->store, files_);
    std::vector<FunctionInUnit> found;
    for (const auto& [position, index] : search_->find(table, name)) {
        const auto& [unit, outline, certain] = files_[position];
        const Function& function = outline->functions[index];
        if (function.defined) found.push_back({unit, outline, &function, certain && function.certain});
    }
    return found;
}

std::vector<FunctionInUnit> Program::definitions_of(const Word* name) const {
    return search(Outline::Table::functions, name);
}

std::vector<FunctionInUnit> Program::callers_of(const Word* name) const {
    return search(Outline::Table::callers, name);
}

} // namespace cudagen::source
