#include "formats/cmake/generate/generate.h"

#include "formats/cmake/modules/modules.h"
#include "support/collections.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

/// Under policy CMP0104, CMake refuses to generate a target that compiles CUDA for no architecture.
void note_empty_architectures(Interpreter& interpreter, const DeclaredTarget& target) {
    const auto value = target.property("CUDA_ARCHITECTURES");
    if (!target.policies.is_new(Policy::cuda_architectures) || (value && !value->text.empty())) return;
    if (target.directory->properties.find(hidden::exposed) != nullptr) return;
    const bool is_written = value && value->text.origin().is_written();
    interpreter.facts.empty_architectures.push_back(
        {target.name, is_written ? value->text.origin() : target.default_origin()});
}

/// Only a bare semicolon reaches the shell.
void note_flag_lists(Interpreter& interpreter, const Directory& directory) {
    const std::string type = to_upper(directory.variables.text("CMAKE_BUILD_TYPE").str());
    for (const std::string& variable : {std::string("CMAKE_CUDA_FLAGS"), "CMAKE_CUDA_FLAGS_" + type}) {
        const Text& flags = directory.variables.text(variable);
        if (!flags.known() || !contains(flags.str(), ";")) continue;
        char quote = 0;
        for (std::size_t at = 0; at < flags.size(); ++at) {
            const char c = flags.str()[at];
            if (c == '\\') ++at;
            else if (quote == 0 ? c == '"' || c == '\'' : c == quote) quote = quote == 0 ? c : '\0';
            if (c != ';' || quote != 0) continue;
            const FlagList list{variable, flags.origin_at(std::min(at + 1, flags.size() - 1))};
            auto& lists = interpreter.facts.flag_lists;
            if (!has_item(lists, list.origin, &FlagList::origin)) lists.push_back(list);
        }
    }
}

bool may_see_toolkit_targets(const Interpreter& interpreter, const Directory& directory) {
    // Another package may look for the toolkit itself.
    if (may_have_unseen_targets(interpreter.variables)) return true;
    for (const Directory* folder = &directory; folder != nullptr; folder = folder->parent)
        if (folder->properties.find(hidden::toolkit_package) != nullptr) return true;
    const auto makes_targets_global = [](const ScriptFile* file) {
        return contains(file->source->text(), "IMPORTED_GLOBAL");
    };
    return std::ranges::any_of(interpreter.variables.scripts(), makes_targets_global);
}

/// The `CUDA::` target that an item is, or that it passes on as a package's imported target; null if there is none.
const LinkItem* toolkit_target_of(const Interpreter& interpreter, LinkGraph& graph, const LinkItem& link) {
    if (is_toolkit_target(link)) return &link;
    if (link.target == nullptr || !link.target->imported || interpreter.facts.cuda_toolkit_package) return nullptr;
    for (const LinkItem& further : graph.passed_on(*link.target))
        if (is_toolkit_target(further) && further.item.certain()) return &further;
    return nullptr;
}

void note_unknown_toolkit_targets(Interpreter& interpreter, LinkGraph& graph, const DeclaredTarget& target) {
    for (const LinkItem& link : graph.direct(target, LinkGraph::Purpose::linking)) {
        const Origin& origin = link.item.text.origin();
        const LinkItem* needed = toolkit_target_of(interpreter, graph, link);
        if (needed == nullptr || !link.item.certain() || !origin.is_written()) continue;
        if (may_see_toolkit_targets(interpreter, *target.directory)) return;
        // A name is looked up in the folder that links it, which need not be the target's.
        if (interpreter.facts.cuda_toolkit_package && origin.span.file != target.origin.statement.file) continue;
        interpreter.facts.unknown_toolkit_targets.push_back({needed->item.text.str(), origin});
        return;
    }
}

} // namespace

void note_target_faults(Interpreter& interpreter, LinkGraph& graph, const DeclaredTarget& target, bool compiles_cuda) {
    note_unknown_toolkit_targets(interpreter, graph, target);
    if (!compiles_cuda) return;
    note_empty_architectures(interpreter, target);
    note_flag_lists(interpreter, *target.directory);
}

} // namespace cudagen::cmake
