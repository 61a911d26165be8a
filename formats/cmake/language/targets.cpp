#include "formats/cmake/language/targets.h"

#include "formats/cmake/values/partial.h"
#include "toolkit/libraries.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

void inherit_properties(Interpreter& interpreter, DeclaredTarget& target) {
    constexpr std::string_view prefix = "CMAKE_";
    for (const std::string_view variable :
         {"CMAKE_CUDA_ARCHITECTURES", "CMAKE_CUDA_SEPARABLE_COMPILATION", "CMAKE_CUDA_RESOLVE_DEVICE_SYMBOLS",
          "CMAKE_CUDA_RUNTIME_LIBRARY", "CMAKE_CUDA_STANDARD", "CMAKE_CUDA_STANDARD_REQUIRED", "CMAKE_CXX_STANDARD",
          "CMAKE_CXX_STANDARD_REQUIRED", "CMAKE_POSITION_INDEPENDENT_CODE", "CMAKE_MSVC_RUNTIME_LIBRARY"})
        target.properties.copy(variable.substr(prefix.size()), interpreter.variables.scope(), variable);
    for (const std::string_view name :
         {"INCLUDE_DIRECTORIES", "COMPILE_OPTIONS", "LINK_OPTIONS", "LINK_DIRECTORIES", "LINK_LIBRARIES"})
        target.properties.copy(name, target.directory->properties, name);
    target.properties.copy("INTERFACE_LINK_LIBRARIES", target.directory->properties, "LINK_LIBRARIES");
    if (target.kind == TargetKind::shared_library)
        target.properties.set("POSITION_INDEPENDENT_CODE", Text("ON", target.default_origin()));
}

} // namespace

DeclaredTarget& declare_target(Interpreter& interpreter, const Call& call, TargetKind kind, bool imported) {
    // Making its part of the model is most of what a target costs.
    interpreter.budget.spend(100);
    DeclaredTarget& target = interpreter.build.targets.emplace_back(interpreter.journal);
    target.name = call[0];
    target.kind = kind;
    target.imported = imported;
    target.origin = {call.command.arguments.empty() ? call.command.span : call.command.arguments[0].span,
                     call.command.span};
    target.directory = &interpreter.directory();
    target.doubt = interpreter.journal.first_cause();
    target.policies = interpreter.policies;
    target.key = interpreter.build.target_names.add(target.name, &target);
    if (imported) return target;
    interpreter.directory().targets.push_back(&target);
    if (kind != TargetKind::interface_library && kind != TargetKind::utility) inherit_properties(interpreter, target);
    return target;
}

Truth toolkit_has_target(const Interpreter& interpreter, std::string_view name) {
    const Version version = interpreter.build.toolkit.version;
    if (is_one_of(name, {"toolkit", "cuda_driver", "nvml"})) return Truth::yes;
    if (name == "nvtx3") return truth(version >= Version{10});
    const CudaLibrary* library = find_cuda_library(name);
    if (library == nullptr) return Truth::unknown;
    if (interpreter.setup.is_windows()) {
        const bool static_form = name.ends_with("_static") && !library->name.ends_with("_static");
        if (name == "culibos" || (static_form && !library->static_on_windows)) return Truth::no;
    }
    return truth(library->is_in(version));
}

Truth target_exists(const Interpreter& interpreter, std::string_view name) {
    const Truth declared = interpreter.build.target_names.find(name).exists;
    if (declared != Truth::no) return declared;
    const Variables& variables = interpreter.variables;
    if (constexpr std::string_view prefix = "CUDA::"; name.starts_with(prefix))
        if (const Value* found = interpreter.build.properties.find(hidden::toolkit_targets))
            return both(is_set(found), toolkit_has_target(interpreter, name.substr(prefix.size())));
    // `if(NOT TARGET x)` mostly guards the project's own definition of x, which is then the one to check.
    const auto declares = [&](const ScriptFile* file) { return file->targets.contains(name); };
    if (std::ranges::any_of(variables.scripts(), declares)) return Truth::no;
    return !variables.exposure().empty() || (!variables.packages().empty() && contains(name, "::")) ? Truth::unknown
                                                                                                    : Truth::no;
}

void change_target(Interpreter& interpreter, const Text& name, const std::function<void(DeclaredTarget&)>& change) {
    const Item item = item_of(name);
    std::vector<DeclaredTarget*> targets = interpreter.build.targets_named(item.text.str());
    const bool is_anonymous = targets.empty() && !item.text.known();
    if (is_anonymous) targets = interpreter.directory().targets;
    if (targets.empty()) return;
    interpreter.perhaps(item.text.known() || is_anonymous ? item.doubt : "", [&] {
        for (DeclaredTarget* target : targets)
            change(*target);
    });
}

} // namespace cudagen::cmake
