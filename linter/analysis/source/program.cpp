#include "linter/analysis/source/program.h"

#include "source/reader.h"

#include <unordered_map>

namespace cudagen::source {

void Program::add(const Unit& unit, bool certain) {
    search_.reset();
    for (const IncludedFile& file : unit.files)
        if (seen_.insert(*file.outline)) files_.push_back({&unit, file.outline, certain && file.certain});
}

void Program::add_sources(const Target& target, bool certain) {
    if (!targets_.insert(&target).second) return;
    complete_ = complete_ && target.sources_open_because.empty();
    for (const Source& source : target.sources) {
        if (source.compiler == Compiler::none) continue;
        complete_ = complete_ && was_read(source);
        if (source.code) add(*source.code, certain && source.certain);
    }
}

void Program::add_link(const Target& target) {
    for (const Dependency& member : link_members(target))
        add_sources(*member.target, member.certain);
}

void Program::add_users_of(const Target& library, const Workspace& workspace) {
    std::unordered_map<const Target*, std::vector<const Target*>> direct_users;
    for (const auto& [project, configuration, target] : all_targets(workspace))
        for (const Dependency& dependency : target.dependencies)
            direct_users[dependency.target].push_back(&target);
    std::vector<const Target*> users{&library};
    std::unordered_set<const Target*> seen{&library};
    for (std::size_t next = 0; next < users.size(); ++next) {
        const Target& user = *users[next];
        // The link of the last in a chain holds the other libraries of all before it.
        if (user.is_linked() || direct_users[&user].empty()) add_link(user);
        add_sources(user, true);
        for (const Target* further : direct_users[&user])
            if (seen.insert(further).second) users.push_back(further);
    }
}

const OutlineSearch& Program::search() const {
    if (!search_) search_.emplace(*files_.front().unit->store, files_);
    return *search_;
}

std::vector<FunctionInUnit> Program::functions_in(Outline::Table table, const Word* name) const {
    std::vector<FunctionInUnit> found;
    if (files_.empty()) return found;
    for (const auto& [position, index] : search().find(table, name)) {
        const auto& [unit, outline, certain] = files_[position];
        const Function& function = outline->functions[index];
        if (function.defined) found.push_back({unit, outline, &function, certain && function.certain});
    }
    return found;
}

std::vector<FunctionInUnit> Program::definitions_of(const Word* name) const {
    return functions_in(Outline::Table::functions, name);
}

std::vector<FunctionInUnit> Program::callers_of(const Word* name) const {
    return functions_in(Outline::Table::callers, name);
}

bool Program::uses_as_value(const Word* name) const {
    return !files_.empty() && search().has(Outline::Table::values, name);
}

} // namespace cudagen::source
