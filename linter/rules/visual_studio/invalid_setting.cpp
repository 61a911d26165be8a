#include "formats/visual_studio/facts.h"
#include "linter/context.h"
#include "linter/rules/cmake/parts/parts.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::rules::invalid_setting {
namespace {

struct Choices {
    std::string_view setting;
    /// Separated by spaces. The first ones are in the order of the numbers that a .vcproj has for them.
    std::string_view values;
    std::size_t numbered = 0;
    /// The same choices as the other compiler spells them, in the same order.
    std::string_view elsewhere;
};

constexpr std::string_view host_runtimes = "MultiThreaded MultiThreadedDebug MultiThreadedDLL MultiThreadedDebugDLL";
constexpr std::string_view booleans = "false true";

constexpr std::array settings{
    Choices{"Runtime", "MT MTd MD MDd ML MLd InheritFromHost", 6, host_runtimes},
    Choices{"RuntimeLibrary", host_runtimes, 4, "MT MTd MD MDd"},
    Choices{"Optimization", "Od O1 O2 O3 InheritFromHost", 4, "Disabled MinSpace MaxSpeed Full"},
    Choices{"RuntimeChecks", "Default RTCs RTCu RTC1 InheritFromHost", 4,
            "Default StackFrameRuntimeCheck UninitializedLocalUsageCheck EnableFastChecks"},
    Choices{"Warning", "W0 W1 W2 W3 W4 Wall InheritFromHost", 5,
            "TurnOffAllWarnings Level1 Level2 Level3 Level4 EnableAllWarnings"},
    Choices{"NvccCompilation", "compile cuda gpu cubin ptx fatbin optix-ir", 5},
    Choices{"TargetMachinePlatform", "32 64", 2, "Win32 x64"},
    Choices{"CudaRuntime", "None Shared Static Hybrid", 0, "None Dynamic"},
    Choices{"TypeInfo", "false true InheritFromHost", 2},
    Choices{"GenerateRelocatableDeviceCode", booleans, 2},
    Choices{"GPUDebugInfo", booleans, 2},
    Choices{"HostDebugInfo", booleans, 2},
    Choices{"GenerateLineInfo", booleans, 2},
    Choices{"FastMath", booleans, 2},
    Choices{"PtxAsOptionV", booleans, 2},
    Choices{"Keep", booleans, 2},
    Choices{"UseHostInclude", booleans, 2},
    Choices{"UseHostDefines", booleans, 2},
};

std::size_t index_of(std::string_view word, const std::vector<std::string_view>& words) {
    return static_cast<std::size_t>(
        std::ranges::find_if(words, [&](std::string_view other) { return iequals(word, other); }) - words.begin());
}

/// The value that was certainly meant: by its number, its other spelling or its switch. Empty if there is none.
std::string_view meant(std::string_view written, const Choices& choices, const std::vector<std::string_view>& values) {
    if (const auto number = static_cast<std::size_t>(parse_int(written).value_or(-1)); number < choices.numbered)
        return values[number];
    const auto others = split_words(choices.elsewhere);
    if (const std::size_t at = index_of(written, others); at < others.size()) return values[at];
    const std::size_t at = index_of(written.substr(std::min(written.find_first_not_of("/-"), written.size())), values);
    return at < values.size() ? values[at] : std::string_view();
}

void check_choice(RuleContext& context, const msbuild::WrittenSetting& setting, const Choices& choices) {
    const auto values = split_words(choices.values);
    if (index_of(setting.value, values) < values.size()) return;
    if (choices.values.starts_with(booleans) && is_one_of_ignoring_case(setting.value, {"on", "off", "yes", "no"}))
        return;
    const bool is_overwritten = choices.setting == "TargetMachinePlatform" && context.configuration.bits != 0;
    const std::string repaired = is_overwritten ? std::to_string(context.configuration.bits)
                                                : std::string(meant(setting.value, choices, values));
    Finding& finding =
        context
            .report(is_overwritten ? Severity::warning : context.toolkit_error(), setting.origin.span, setting.name,
                    fmt::format("{} cannot be '{}'", setting.name, setting.value))
            .causes(is_overwritten
                        ? "NVIDIA's .targets overwrite the value, so it only misleads"
                        : fmt::format("the build will stop: element <{}> has an invalid value", setting.name))
            .advise(repaired.empty() ? "use " + join_in_words({values.begin(), values.end()}, "or")
                                     : "write " + repaired);
    if (!repaired.empty() && text_of(setting.origin.span) == setting.value)
        finding.fix(Intent::correction(Intent::Subject::format_setting, setting.origin, repaired));
}

void check(RuleContext& context) {
    check_cmake_flag_lists(context);
    const msbuild::Facts* facts = msbuild::facts_of(context.configuration);
    if (facts == nullptr || context.toolkit() == nullptr) return;
    for (const msbuild::WrittenSetting& setting : facts->effective_settings) {
        if (setting.value.empty() || (setting.item_type == "CudaCompile" && context.cuda_sources().empty())) continue;
        for (const Choices& choices : settings)
            if (iequals(choices.setting, setting.name)) check_choice(context, setting, choices);
        if (iequals(setting.name, "MaxRegCount") && !std::ranges::all_of(setting.value, is_digit))
            context
                .report(Severity::error, setting.origin.span, setting.name,
                        fmt::format("MaxRegCount cannot be '{}'", setting.value))
                .causes("the build will stop: element <MaxRegCount> has an invalid value")
                .advise("give a number of registers, or 0 for no limit");
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "invalid-setting",
    .code = "CG604",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "A setting has a value that it cannot take",
    .explanation = R"(
A project converted from Visual Studio 2008 may keep that format's numbers, such as a `Runtime` of `2`, and one
edited by hand may give CUDA's settings the spelling of the C++ ones, such as `MultiThreadedDLL` for `MD`. The build
stops with "Element <Runtime> has an invalid value".

`CMAKE_CUDA_FLAGS` is one string. `list(APPEND)`, or a `set` with several arguments, puts semicolons into it. On Linux
the first one ends the command: "nvcc fatal: No input files specified".

The rule is silent for names that it does not know, for a value that reaches no compiled file, and for a toolkit
that is newer than cudagen.
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <Runtime>2</Runtime>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <Runtime>MD</Runtime>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::invalid_setting
