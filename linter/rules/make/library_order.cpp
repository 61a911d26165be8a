#include "formats/make/facts.h"
#include "linter/context.h"
#include "source/unit.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/api.h"
#include "toolkit/libraries.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::library_order {
namespace {

/// The source that an input of the link is, or is compiled from; null for a library.
const Source* source_of(const Entry& input, const ToolCommand& link, const Target& target) {
    const std::string path = link.path_of(input);
    return first_where(target.sources, [&](const Source& source) {
        if (source.path == path || source.object_file.is(path)) return true;
        return !source.object_file.value && paths::filename(path) == std::string(paths::stem(source.path)) + ".o";
    });
}

bool is_function_of(const source::Word& name, std::string_view library) {
    if (is_cuda_runtime(library)) return name.role == source::Role::runtime_function;
    if (library.ends_with("_static")) library.remove_suffix(std::string_view("_static").size());
    return name.library != nullptr && name.library->library == library;
}

bool needs(const Source& source, std::string_view library) {
    if (source.compiler == Compiler::nvcc && is_cuda_runtime(library)) return true;
    if (!source.code) return false;
    bool is_called = false;
    source.code->for_each_toolkit_call(
        [&](const source::Word& name) { return !is_called && is_function_of(name, library); },
        [&](const source::Function&, const source::Call&) { is_called = true; });
    return is_called;
}

/// Whether a source calls a function that a library of the project defines, or one of the toolkit's that is named
/// after its library, as cuptiGetVersion is.
bool calls_into(const Source& source, std::string_view library, const Target* own) {
    const auto is_in_library = [&](const source::Call& call) {
        if (!call.certain || call.of_member || !source.code->definitions_of(call.name).empty()) return false;
        if (own == nullptr)
            return call.name->text.starts_with(library) && library.size() > 4 && !source.code->declares(call.name);
        return std::ranges::any_of(own->sources, [&](const Source& member) {
            return member.code && std::ranges::any_of(member.code->definitions_of(call.name), [](const auto& function) {
                       return function.certain && !function->is_local && !function->is_member;
                   });
        });
    };
    return source.code &&
           std::ranges::any_of(source.code->files.front().outline->functions, [&](const source::Function& function) {
               return function.certain && !function.is_local && !function.runs_on_device() &&
                      std::ranges::any_of(function.calls, is_in_library);
           });
}

void check_library(RuleContext& context, const ToolCommand& link, const Target& target, std::size_t at) {
    const Entry& library = link.inputs[at];
    const std::string name = library_name(library.text);
    const Dependency* dependency = first_with(target.dependencies, library.origin, &Dependency::origin);
    const Target* own = dependency == nullptr ? nullptr : dependency->target;
    if (!library.certain || (own == nullptr && !name.starts_with("cu") && find_cuda_library(name) == nullptr)) return;
    const Source* user = nullptr;
    for (std::size_t i = 0; i < link.inputs.size(); ++i) {
        const Entry& input = link.inputs[i];
        const Source* source = source_of(input, link, target);
        if (i > at && source == nullptr && library_name(input.text) == name) return;
        // Whatever stands before it may need it, and then the linker keeps it.
        if (i < at && (source != nullptr ? own != nullptr || needs(*source, name) || !source->code
                                         : !input.text.starts_with("-l")))
            return;
        if (i > at && user == nullptr && source != nullptr && source->certain &&
            (needs(*source, name) || calls_into(*source, name, own)))
            user = source;
    }
    if (user == nullptr) return;
    Finding& finding = context
                           .report(Severity::error, library.origin.span, fmt::format("{} {}", target.name, name),
                                   fmt::format("{} stands before the object of {}, which needs it", library.text,
                                               paths::filename(user->path)))
                           .causes("the linker will discard it and fail with undefined references")
                           .advise(fmt::format("change the order: put {} after the objects", library.text));
    if (library.text.starts_with("-l") && own == nullptr)
        finding.fix({.action = Intent::Action::replace,
                     .subject = Intent::Subject::order,
                     .old_value = library.text,
                     .at = library.origin,
                     .target = &target});
}

void check(RuleContext& context) {
    const make::Facts* facts = make::facts_of(context.configuration);
    if (facts == nullptr || context.configuration.is_windows()) return;
    const auto keeps_libraries = [](const Entry& argument) {
        return contains(argument.text, "no-as-needed") || contains(argument.text, "-group") ||
               contains(argument.text, "whole-archive") || contains(argument.text, "fuse-ld");
    };
    for (const Target& target : context.configuration.targets) {
        const make::RecipeStep* step = make::step_that_links(*facts, target);
        if (!target.certain || target.kind != TargetKind::executable || step == nullptr) continue;
        const ToolCommand& link = step->tool;
        if (link.tool != Tool::gnu || link.arguments.is_open() ||
            std::ranges::any_of(link.arguments.entries, keeps_libraries))
            continue;
        for (std::size_t at = 0; at < link.inputs.size(); ++at)
            if (source_of(link.inputs[at], link, target) == nullptr) check_library(context, link, target, at);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "library-order",
    .code = "CG130",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "A Makefile names a library before the objects that need it",
    .explanation = R"(
The GNU linker reads its inputs from left to right, and takes from a library only what the files before it have asked
for. The link then fails with "undefined reference to cudaMalloc" although `-lcudart` is there. That holds for static
libraries everywhere, and for shared ones on Debian and Ubuntu. Make's built-in link rule puts `LDFLAGS` before the
objects, so libraries belong in `LDLIBS`.

The rule is silent where nvcc links, since it groups its inputs, where the library is named again later, and under
`--start-group` or `--no-as-needed`.
)",
    .bad = R"(
--- Makefile
app: kernel.o
	g++ -L$(CUDA_HOME)/lib64 -lcudart kernel.o -o app
kernel.o: kernel.cu
	nvcc -arch=sm_86 -c kernel.cu
--- kernel.cu
)",
    .good = R"(
--- Makefile
app: kernel.o
	g++ -L$(CUDA_HOME)/lib64 kernel.o -o app -lcudart
kernel.o: kernel.cu
	nvcc -arch=sm_86 -c kernel.cu
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::library_order
