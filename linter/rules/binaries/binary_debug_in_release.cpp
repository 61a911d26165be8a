#include "linter/binary_context.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::binary_debug_in_release {
namespace {

using binary::Binary;

/// "debug" or "release", by the innermost folder whose name tells; otherwise empty.
std::string_view configuration_in(std::string_view path) {
    std::string_view found;
    // Folders far above say nothing of the build.
    const std::string_view above = paths::parent(paths::parent(paths::parent(paths::parent(paths::parent(path)))));
    for (const std::string_view word : split_words(paths::parent(path).substr(above.size()), "/-_.")) {
        if (iequals(word, "debug")) found = "debug";
        if (is_one_of_ignoring_case(word, {"release", "relwithdebinfo", "minsizerel"})) found = "release";
    }
    return found;
}

/// Why it counts as a release; empty if nothing shows that.
std::string sign_of_release(const Binary& binary) {
    if (paths::has_extension(binary.package, ".whl")) return "it is in a wheel";
    if (configuration_in(binary.path) == "release") return "it is in a release folder";
    if (configuration_in(binary.path).empty() && is_one_of(binary.c_runtime.option, {"/MD", "/MT"}))
        return fmt::format("its host code has the release runtime {}", binary.c_runtime.option);
    return {};
}

bool is_debug_build(const Binary& binary) {
    return binary.has_host_debug_information || binary.c_runtime.option.ends_with('d') ||
           configuration_in(binary.path) == "debug";
}

void check(BinaryContext& context) {
    for (const binary::Artifact& artifact : context.artifacts) {
        const Binary* found = first_where(artifact.binaries, &Binary::has_debug_code);
        if (found == nullptr) continue;
        const std::string sign = sign_of_release(*found);
        if (sign.empty() && is_debug_build(*found)) continue;
        const bool is_alone = std::ranges::count_if(artifact.binaries, &Binary::has_debug_code) == 1;
        context
            .report(sign.empty() ? Severity::note : Severity::warning, is_alone ? found->path : artifact.path, "",
                    "it has device code that was built for debugging (-G)" + (sign.empty() ? "" : ", though " + sign))
            .causes("-G turns off the optimisation of kernels, which may then run many times slower")
            .advise("build a release without -G; -lineinfo gives a profiler the source lines and keeps the speed");
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "binary-debug-in-release",
    .code = "CG640",
    .severity = Severity::warning,
    .summary = "A released file has device code that was built with -G",
    .explanation = R"(
`cudagen inspect` reports this. nvcc's -G turns off the optimisation of device code, whatever -O says.

A file counts as released if it is in a wheel or a release folder, or has the release C runtime of Windows. The rule
is silent for a debug build: one in a debug folder, or whose host code has debug information or a debug runtime. For
other files it is a note.
)",
    .bad = R"(
args: release
--- build.sh
nvcc -O3 -G kernel.cu -o release/app
)",
    .good = R"(
args: release
--- build.sh
nvcc -O3 -lineinfo kernel.cu -o release/app
)",
    .check_binaries = check,
};

} // namespace cudagen::rules::binary_debug_in_release
