#include "linter/analysis/build/link_inputs.h"
#include "linter/context.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::iterator_debug_mismatch {
namespace {

struct DebugLevel {
    const LinkedObject* object = nullptr;
    std::string level;
    /// The definition that moves the level away from the runtime's own; null if none does.
    const Entry* cause = nullptr;
};

std::optional<DebugLevel> debug_level(const LinkedObject& object) {
    const CompileOptions& options = object.options();
    if (options.defines.is_open() || !options.c_runtime.is_not(CRuntime::none) ||
        paths::has_extension(object.source->path, ".c") || options.find_define("_HAS_ITERATOR_DEBUGGING") != nullptr ||
        options.find_define("_SECURE_SCL") != nullptr ||
        options.find_define("_ALLOW_ITERATOR_DEBUG_LEVEL_MISMATCH") != nullptr)
        return std::nullopt;
    // The debug runtimes define _DEBUG themselves.
    const std::string natural = options.c_runtime.is(CRuntime::mtd) || options.c_runtime.is(CRuntime::mdd) ? "2" : "0";
    const Entry* chosen = options.find_define("_ITERATOR_DEBUG_LEVEL");
    const Entry* cause = chosen != nullptr ? chosen : options.find_define("_DEBUG");
    if (cause == nullptr) return DebugLevel{&object, natural};
    if (!cause->certain) return std::nullopt;
    std::string level = "2";
    if (chosen != nullptr) level = contains(chosen->text, "=") ? split(chosen->text, '=').back() : "1";
    return DebugLevel{&object, level, level == natural ? nullptr : cause};
}

void report(RuleContext& context, const DebugLevel& one, const DebugLevel& model) {
    const DebugLevel& odd = one.cause != nullptr ? one : model;
    const DebugLevel& other = one.cause != nullptr ? model : one;
    Finding& finding = context
                           .report(Severity::error, odd.cause->origin.span, odd.cause->text,
                                   fmt::format("{} is compiled with {}, and {} is not", odd.object->file_name(),
                                               odd.cause->text, other.object->file_name()))
                           .causes("the link will fail with LNK2038, a mismatch of _ITERATOR_DEBUG_LEVEL")
                           .advise("define it for all files of the link, or for none");
    if (!one.object->is_cuda()) return;
    if (one.cause != nullptr)
        finding.fix(one.object->scoped({.action = Intent::Action::remove,
                                        .subject = Intent::Subject::defines,
                                        .old_value = one.cause->text,
                                        .at = one.cause->origin}));
    else
        finding.fix(one.object->scoped({.action = Intent::Action::append,
                                        .subject = Intent::Subject::defines,
                                        .value = model.cause->text,
                                        .at = one.object->options().defines.origin}));
}

void check(RuleContext& context) {
    // The linker compares the level from Visual Studio 2010 on.
    if (!context.configuration.is_windows() || !context.conventions.linker_compares_runtimes ||
        context.configuration.toolset.is("v90"))
        return;
    for (const Target& target : context.configuration.targets) {
        if (!target.certain || !target.is_linked()) continue;
        const LinkInputs inputs(target);
        std::vector<DebugLevel> levels;
        for (const LinkedObject& object : inputs.objects)
            if (auto level = debug_level(object)) levels.push_back(std::move(*level));
        const auto model =
            std::ranges::min_element(levels, {}, [](const DebugLevel& level) { return level.object->is_cuda(); });
        for (const DebugLevel& level : levels)
            if (level.level != model->level &&
                level.object->options().c_runtime.value == model->object->options().c_runtime.value)
                report(context, level, *model);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "iterator-debug-mismatch",
    .code = "CG202",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "Objects of one link differ in _DEBUG or _ITERATOR_DEBUG_LEVEL",
    .explanation = R"(
These definitions change the layout of the standard containers, so the linker insists that all objects agree:
LNK2038, "mismatch detected for '_ITERATOR_DEBUG_LEVEL'".

The rule is silent where .cu files inherit the definitions of the C++ files. A difference that comes from the C
runtime is reported as runtime-library-mismatch.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <Defines>_DEBUG;FAST</Defines>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <Defines>FAST</Defines>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::iterator_debug_mismatch
