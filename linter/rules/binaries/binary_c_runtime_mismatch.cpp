#include "linter/analysis/binaries/links.h"
#include "linter/binary_context.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::binary_c_runtime_mismatch {
namespace {

using binary::Binary;

/// Whether the objects differ in their C runtime.
bool check_runtimes(BinaryContext& context, const BinaryLink& link) {
    const auto insists = [](const Binary* object) { return object->c_runtime.insists; };
    const auto groups = odd_objects(link, [](const Binary& object) { return object.c_runtime.option; });
    for (const OddObjects& odd : groups) {
        const bool fails =
            std::ranges::any_of(odd.objects, insists) && std::ranges::any_of(link.objects, [&](const Binary* other) {
                return insists(other) && other->c_runtime.option != odd.value;
            });
        odd.report(context, fails && link.is_certain ? Severity::error : Severity::warning,
                   "{} was compiled with {}, and {} with {}")
            .causes(fails ? "a link of both will fail with LNK2038, \"mismatch detected for 'RuntimeLibrary'\""
                          : "a link of both will warn with LNK4098, and may fail with LNK2005")
            .advise(fmt::format("compile all of them with one, such as {0}; nvcc takes it as -Xcompiler {0}",
                                odd.usual_value));
    }
    return !groups.empty();
}

void check_iterators(BinaryContext& context, const BinaryLink& link) {
    const auto level_of = [](const Binary& object) { return object.c_runtime.iterator_debug_level; };
    for (const OddObjects& odd : odd_objects(link, level_of))
        odd.report(context, link.is_certain ? Severity::error : Severity::warning,
                   "{} has _ITERATOR_DEBUG_LEVEL {}, and {} has {}")
            .causes("a link of both will fail with LNK2038, \"mismatch detected for '_ITERATOR_DEBUG_LEVEL'\"")
            .advise("define _DEBUG and _ITERATOR_DEBUG_LEVEL alike for all of them, the .cu files too");
}

void check(BinaryContext& context) {
    for (const BinaryLink& link : links_among(context.artifacts))
        if (!check_runtimes(context, link)) check_iterators(context, link);
}

} // namespace

extern constinit const Rule rule{
    .name = "binary-c-runtime-mismatch",
    .code = "CG240",
    .severity = Severity::error,
    .summary = "Windows objects of one link were compiled for different C runtimes",
    .explanation = R"(
`cudagen inspect` reports this. Microsoft's compiler writes its /MT, /MTd, /MD or /MDd into each object. Objects that
use the C++ library insist on theirs, and the link fails with LNK2038. For the others the linker warns with LNK4098.

The objects and static libraries that are named together count as one link, and so does each static library. Objects
that only share a folder get a warning. An object that was compiled with /GL does not show its runtime.
)",
    .bad = R"(
args: kernel.obj main.obj
--- build.cmd
nvcc -c -Xcompiler /MT kernel.cu
cl /c /MD main.cpp
)",
    .good = R"(
args: kernel.obj main.obj
--- build.cmd
nvcc -c -Xcompiler /MD kernel.cu
cl /c /MD main.cpp
)",
    .check_binaries = check,
};

} // namespace cudagen::rules::binary_c_runtime_mismatch
