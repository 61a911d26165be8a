#include "formats/cmake/generate/generate.h"

#include "formats/cmake/format.h"
#include "support/collections.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

CompiledTarget add_target(Interpreter& interpreter, LinkGraph& graph, const DeclaredTarget& target, bool certain,
                          std::vector<Target>& models) {
    Target& model = models.emplace_back();
    model.name = readable(target.name);
    model.kind = target.kind;
    model.origin = target.origin;
    model.certain = certain;
    model.folder = target.directory->source;
    model.build_steps =
        List::from(evaluate_expressions(target.properties.text(hidden::build_steps), {interpreter, target, ""}));
    if (target.kind == TargetKind::utility || target.kind == TargetKind::interface_library) return {&model};

    Compilation compilation(interpreter, graph, target);
    CompiledTarget compiled = add_sources(interpreter, graph, compilation, target, model);
    model.position_independent = switch_of(target, "POSITION_INDEPENDENT_CODE");
    const auto asks_for_it = [](const LinkItem& link) {
        return link.target != nullptr && link.target->properties.find("INTERFACE_POSITION_INDEPENDENT_CODE") != nullptr;
    };
    if (model.position_independent.is(false) && std::ranges::any_of(compilation.usage(), asks_for_it))
        model.position_independent.value.reset();
    if (interpreter.setup.is_windows()) model.c_runtime = compilation.options("CXX", "")->c_runtime;
    if (certain) note_target_faults(interpreter, graph, target, compiled.uses_cuda_language == Truth::yes);
    return compiled;
}

/// Rules pass over a target that may not exist, and the user should know.
void note_uncertain_targets(const Build& build, const CompiledTargets& compiled, Configuration& configuration) {
    std::map<std::string, std::vector<std::string>> names_by_cause;
    for (const DeclaredTarget& target : build.targets)
        if (const CompiledTarget* own = value_at(compiled, &target);
            own != nullptr && !own->model->certain && own->model->compiles_cuda())
            names_by_cause[target.doubt].push_back(own->model->name);
    for (const auto& [cause, names] : names_by_cause) {
        const std::string others = names.size() > 1 ? " and " + count_of(names.size() - 1, "other target") : "";
        configuration.unchecked.push_back(
            {names.front() + others + " may not be built, depending on " + format().cause_with_remedy(cause)});
    }
}

Setting<bool> is_optimised(const Directory& top) {
    const Text& type = top.variables.text("CMAKE_BUILD_TYPE");
    if (!type.known()) return {std::nullopt, type.origin()};
    return {is_one_of_ignoring_case(type.str(), {"Release", "RelWithDebInfo", "MinSizeRel"}), type.origin()};
}

} // namespace

Configuration generate_configuration(Interpreter& interpreter) {
    const Build& build = interpreter.build;
    Configuration configuration;
    configuration.system = interpreter.setup.system;
    configuration.optimised = is_optimised(build.directories.front());
    configuration.toolkit = build.toolkit;

    LinkGraph graph(interpreter);
    CompiledTargets compiled;
    // Each target keeps its address from here on.
    configuration.targets.reserve(build.targets.size());
    for (const DeclaredTarget& target : build.targets) {
        const Truth present = build.target_names.is_present(target.key);
        interpreter.budget.move_to(target.origin.statement);
        if (!target.imported && present != Truth::no)
            compiled.emplace(&target,
                             add_target(interpreter, graph, target, present == Truth::yes, configuration.targets));
    }
    for (const DeclaredTarget& target : build.targets) {
        interpreter.budget.move_to(target.origin.statement);
        if (compiled.contains(&target)) add_link(interpreter, graph, compiled, target);
    }
    note_uncertain_targets(build, compiled, configuration);
    for (const std::string& path : build.written_headers)
        if (const Value* content = build.written_files.find(path);
            is_set(content) == Truth::yes && content->text.known())
            configuration.generated_headers.push_back({path, content->text.str()});
    const auto lists_cuda_file = [](const Target& target) {
        return std::ranges::any_of(target.sources, [](const Source& source) { return source.path.ends_with(".cu"); });
    };
    configuration.uses_cuda = build.uses_cuda || !interpreter.facts.unknown_toolkit_targets.empty() ||
                              std::ranges::any_of(configuration.targets, lists_cuda_file);
    return configuration;
}

} // namespace cudagen::cmake
