#include "linter/context.h"
#include "project/cmake/facts.h"
#include "project/cmake/language/policies.h"
#include "support/source_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::cmake_too_old {
namespace {

using cmake::MinimumVersion;

/// Keeps the upper end of a range that still lies above the new minimum.
void raise_minimum(Finding& finding, const MinimumVersion& minimum, Version wanted) {
    const Span& span = minimum.origin.span;
    if (!minimum.origin.is_written() || !text_of(span).starts_with(minimum.version.without_patch().str())) return;
    finding.fix(
        Intent::replace_text(span, wanted.str() + (minimum.policies > wanted ? "..." + minimum.policies.str() : "")));
}

void check(RuleContext& context) {
    const auto& facts = context.configuration.cmake;
    if (!facts || facts->minimum_versions.empty()) return;
    const MinimumVersion& top = facts->minimum_versions.front();
    const Version enforced = std::ranges::max(facts->minimum_versions, {}, &MinimumVersion::version).version;
    const auto newest = std::ranges::max_element(facts->features, {}, &cmake::FeatureUse::since);
    const bool lacks_feature = newest != facts->features.end() && newest->since > enforced;
    if (lacks_feature) {
        Finding& finding = context
                               .report(Severity::warning, top.origin.span, "",
                                       fmt::format("{} needs CMake {}, but the project accepts {}", newest->feature,
                                                   newest->since.str(), enforced.str()))
                               .causes("an older CMake fails or silently ignores it")
                               .advise("require CMake " + newest->since.str());
        for (const cmake::FeatureUse& use : facts->features)
            if (use.since > enforced)
                finding.relate(use.where, fmt::format("{} ({}) is used", use.feature, use.since.str()));
        raise_minimum(finding, top, newest->since);
    }
    for (const MinimumVersion& minimum : facts->minimum_versions) {
        if (minimum.policies >= cmake::oldest_supported_policies || (lacks_feature && &minimum == &top)) continue;
        Finding& finding = context
                               .report(Severity::warning, minimum.origin.span, "",
                                       fmt::format("CMake 4 refuses a minimum version of {}", minimum.version.str()))
                               .causes("it stops with \"Compatibility with CMake < 3.5 has been removed\"")
                               .advise("require CMake 3.5 or later");
        raise_minimum(finding, minimum, cmake::oldest_supported_policies);
    }
}

} // namespace

const Rule& rule() {
    static constexpr Rule definition{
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

The rule is silent where a test of `CMAKE_VERSION` or of a policy guards the feature. The fix is unsafe because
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
    return definition;
}

} // namespace cudagen::rules::cmake_too_old
