#include "formats/cmake/facts.h"
#include "linter/context.h"
#include "support/collections.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::rules::cmake_too_old {
namespace {

using cmake::MinimumVersion;

struct FeatureSince {
    /// With a `*` at one end, whatever has the rest.
    std::string_view feature;
    Version since;
};

// From CMake's release notes.
constexpr auto features_since = std::to_array<FeatureSince>({
    {"the CUDA language", {3, 8}},
    {"CUDA_PTX_COMPILATION", {3, 9}},
    {"CUDA_RESOLVE_DEVICE_SYMBOLS", {3, 9}},
    {"CMAKE_CUDA_HOST_COMPILER", {3, 10}},
    {"CMAKE_CUDA_SEPARABLE_COMPILATION", {3, 11}},
    {"CMAKE_CUDA_RESOLVE_DEVICE_SYMBOLS", {3, 16}},
    {"find_package(CUDAToolkit)", {3, 17}},
    {"CUDA_RUNTIME_LIBRARY", {3, 17}},
    {"CMAKE_CUDA_RUNTIME_LIBRARY", {3, 17}},
    {"CUDA_ARCHITECTURES", {3, 18}},
    {"CMAKE_CUDA_ARCHITECTURES", {3, 18}},
    {"*CUDA_STANDARD 17", {3, 18}},
    {"cuda_std_17", {3, 18}},
    {"*CUDA_ARCHITECTURES all", {3, 23}},
    {"*CUDA_ARCHITECTURES all-major", {3, 23}},
    {"*CUDA_ARCHITECTURES native", {3, 24}},
    {"*CUDA_STANDARD 20", {3, 25, 2}},
    {"cuda_std_20", {3, 25, 2}},
    {"cuda_std_*", {3, 17}},
    {"CUDA_CUBIN_COMPILATION", {3, 27}},
    {"CUDA_FATBIN_COMPILATION", {3, 27}},
    {"CUDA_OPTIX_COMPILATION", {3, 27}},
});

/// Zero for what every CMake has.
Version since(const cmake::FeatureUse& use) {
    for (const auto& [pattern, version] : features_since)
        if (use.feature == pattern || (pattern.starts_with('*') && use.feature.ends_with(pattern.substr(1))) ||
            (pattern.ends_with('*') && use.feature.starts_with(pattern.substr(0, pattern.size() - 1))))
            return version;
    return {};
}

/// A value such as `native` may be chosen by a test of CMake's version, so that an old CMake gets another one.
bool is_chosen_by_version(const cmake::FeatureUse& use) {
    const Span& statement = use.origin.statement;
    if (!contains(use.feature, " ") || !statement) return false;
    const cmake::Script script = cmake::parse_script(*statement.file);
    const cmake::Command* command = first_with(script.commands, statement, &cmake::Command::span);
    const cmake::Argument* variable = command == nullptr ? nullptr : cmake::assigned_variable(*command);
    for (std::size_t index = 0; variable != nullptr && index < script.commands.size(); ++index) {
        if (script.commands[index].name != "if" ||
            cmake::classify_version_test(script, index) == cmake::VersionTest::none)
            continue;
        for (const std::size_t end = cmake::end_of_chain(script, index); index < end; ++index)
            if (const cmake::Argument* other = cmake::assigned_variable(script.commands[index]);
                other != nullptr && other->text == variable->text)
                return true;
    }
    return false;
}

/// Keeps the upper end of a range that still lies above the new minimum.
void raise_minimum(Finding& finding, const MinimumVersion& minimum, Version wanted) {
    const Span& span = minimum.origin.span;
    if (!minimum.origin.is_written() || !text_of(span).starts_with(minimum.version.without_patch().str())) return;
    finding.fix(Intent::correction(Intent::Subject::format_setting, minimum.origin,
                                   wanted.str() + (minimum.policies > wanted ? "..." + minimum.policies.str() : "")));
}

void check(RuleContext& context) {
    const cmake::Facts* facts = cmake::facts_of(context.configuration);
    if (!facts || facts->minimum_versions.empty()) return;
    const MinimumVersion& top = facts->minimum_versions.front();
    const Version enforced = std::ranges::max(facts->minimum_versions, {}, &MinimumVersion::version).version;
    const auto too_new =
        filtered(facts->features, [&](const auto& use) { return since(use) > enforced && !is_chosen_by_version(use); });
    if (!too_new.empty()) {
        const auto newest = std::ranges::max_element(too_new, {}, since);
        Finding& finding = context
                               .report(Severity::warning, top.origin.span, "",
                                       fmt::format("{} needs CMake {}, but the project accepts {}", newest->feature,
                                                   since(*newest).str(), enforced.str()))
                               .causes("an older CMake fails or silently ignores it")
                               .advise("require CMake " + since(*newest).str());
        for (const cmake::FeatureUse& use : too_new)
            finding.relate(use.origin.span, fmt::format("{} ({}) is used", use.feature, since(use).str()));
        raise_minimum(finding, top, since(*newest));
    }
    for (const MinimumVersion& minimum : facts->minimum_versions) {
        if (minimum.policies >= cmake::oldest_supported_policies || (!too_new.empty() && &minimum == &top)) continue;
        Finding& finding = context
                               .report(Severity::warning, minimum.origin.span, "",
                                       fmt::format("CMake 4 refuses a minimum version of {}", minimum.version.str()))
                               .causes("it stops with \"Compatibility with CMake < 3.5 has been removed\"")
                               .advise("require CMake 3.5 or later");
        raise_minimum(finding, minimum, cmake::oldest_supported_policies);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "cmake-too-old",
    .code = "CG509",
    .severity = Severity::warning,
    .fix = FixSafety::unsafe,
    .summary = "cmake_minimum_required is too low for a CUDA feature, or for CMake 4",
    .explanation = R"(
A CMake that the project accepts lacks something that the project uses: the CUDA language (3.8), FindCUDAToolkit
(3.17), `CMAKE_CUDA_ARCHITECTURES` and CUDA C++17 (3.18), `all` (3.23), `native` (3.24) or CUDA C++20 (3.25.2). It
then ignores the setting, or fails with "Unsupported gpu architecture 'compute_native'" or "requires the language
dialect CUDA17". A minimum below 3.5 makes CMake 4 stop with "Compatibility with CMake < 3.5 has been removed".

The rule is silent where a test of `CMAKE_VERSION` or of a policy guards the feature, or chooses its value. The fix is unsafe because
raising the minimum also switches on newer policies.
)",
    .bad = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES native)
project(app LANGUAGES CXX CUDA)
add_executable(app kernel.cu)
--- kernel.cu
)",
    .good = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES native)
project(app LANGUAGES CXX CUDA)
add_executable(app kernel.cu)
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::cmake_too_old
