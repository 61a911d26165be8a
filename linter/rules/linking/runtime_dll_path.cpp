#include "linter/analysis/build/toolkit_paths.h"
#include "linter/context.h"
#include "model/text.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::runtime_dll_path {
namespace {

struct CopiedDll {
    const Entry* step = nullptr;
    std::string name;
    bool from_x64 = false;
    Version toolkit;

    [[nodiscard]] bool has_right_folder() const { return from_x64 == (toolkit.major >= 13); }
};

/// The words of a batch command, in which a backslash never escapes a quote.
std::vector<std::string_view> batch_words(std::string_view line) {
    std::vector<std::string_view> words;
    bool quoted = false;
    for (const auto part : split(line, '"')) {
        if (quoted) words.push_back(part);
        else append_all(words, split_words(part));
        quoted = !quoted;
    }
    return words;
}

std::vector<CopiedDll> copied_dlls(const Target& target, Version toolkit) {
    std::vector<CopiedDll> dlls;
    for (const Entry& step : target.build_steps.entries) {
        if (istarts_with(trim(step.text), "rem ") || trim(step.text).starts_with("::") || !icontains(step.text, "copy"))
            continue;
        for (const auto word : batch_words(step.text)) {
            const auto path = parse_toolkit_path(word);
            if (!path || !path->rest.ends_with(".dll") || !is_known(path->rest) ||
                !is_one_of(paths::parent(path->rest), {"bin", "bin/x64"}))
                continue;
            dlls.push_back({&step, std::string(paths::filename(path->rest)), path->rest.starts_with("bin/x64/"),
                            path->version.value_or(toolkit)});
        }
    }
    return dlls;
}

/// The number in the name of the runtime's DLL: cudart64_92, cudart64_110, cudart64_12.
int runtime_number(Version toolkit) {
    if (toolkit.major >= 12) return toolkit.major;
    return (toolkit.major * 10) + (toolkit.major == 11 ? 0 : toolkit.minor);
}

void check_folder(RuleContext& context, const CopiedDll& dll, const Span& name) {
    Finding& finding =
        context
            .report(Severity::warning, name ? name : dll.step->origin.span, "folder " + dll.name,
                    dll.from_x64
                        ? fmt::format("{} is copied from bin\\x64, but toolkits before 13.0 keep it in bin", dll.name)
                        : fmt::format("{} is copied from bin, but CUDA 13.0 and later keep it in bin\\x64", dll.name))
            .causes("the build step will fail with MSB3073")
            .advise(dll.from_x64 ? "copy it from bin" : "copy it from bin\\x64");
    if (!name) return;
    const std::string slash = name.file->text()[name.begin - 1] == '/' ? "/" : "\\";
    const std::string plain(text_of(name));
    const std::string in_x64 = "x64" + slash + plain;
    finding.fix(dll.from_x64 ? Intent::correction(Intent::Subject::build_steps, dll.step->origin, plain, in_x64)
                             : Intent::correction(Intent::Subject::build_steps, dll.step->origin, in_x64, plain));
}

void check_version(RuleContext& context, const CopiedDll& dll, const Span& name) {
    constexpr std::string_view prefix = "cudart64_";
    if (!dll.name.starts_with(prefix) || !parse_int(paths::stem(dll.name).substr(prefix.size()))) return;
    const std::string right = fmt::format("{}{}.dll", prefix, runtime_number(dll.toolkit));
    if (dll.name == right) return;
    Finding& finding =
        context
            .report(Severity::warning, name ? name : dll.step->origin.span, "version " + dll.name,
                    fmt::format("{} is copied, but the runtime of CUDA {} is {}", dll.name, dll.toolkit.str(), right))
            .causes("the build step will fail with MSB3073")
            .advise("copy cudart64_*.dll, which fits every version");
    if (name) finding.fix(Intent::correction(Intent::Subject::build_steps, dll.step->origin, right, dll.name));
}

void check(RuleContext& context) {
    if (!context.configuration.is_windows() || context.toolkit() == nullptr ||
        context.configuration.toolkit.is_assumed())
        return;
    for (const Target& target : context.configuration.targets) {
        const auto dlls = copied_dlls(target, context.configuration.toolkit.version);
        for (const CopiedDll& dll : dlls) {
            const auto tries_other_name = [&](const CopiedDll& other) {
                return other.name != dll.name && other.name.starts_with("cudart64_");
            };
            if (!dll.step->certain) continue;
            const Span name = find_written(dll.step->origin, dll.name, context.project);
            if (std::ranges::none_of(dlls, &CopiedDll::has_right_folder)) check_folder(context, dll, name);
            if (std::ranges::none_of(dlls, tries_other_name)) check_version(context, dll, name);
        }
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "runtime-dll-path",
    .code = "CG107",
    .severity = Severity::warning,
    .fix = FixSafety::safe,
    .summary = "A build step copies a toolkit DLL that is not there",
    .explanation = R"(
CUDA 13.0 moved its DLLs from `bin` to `bin\x64`, and the runtime's name changes with the toolkit. A copy step
that was written for another version fails with MSB3073, "the command exited with code 1".

The rule is silent where the step tries both folders or several names.
)",
    .bad = R"x(
--- App.vcxproj cuda=13.0
<ItemDefinitionGroup>
  <PostBuildEvent>
    <Command>copy "$(CudaToolkitDir)bin\cudart64_*.dll" "$(OutDir)"</Command>
  </PostBuildEvent>
</ItemDefinitionGroup>
)x",
    .good = R"x(
--- App.vcxproj cuda=13.0
<ItemDefinitionGroup>
  <PostBuildEvent>
    <Command>copy "$(CudaToolkitDir)bin\x64\cudart64_*.dll" "$(OutDir)"</Command>
  </PostBuildEvent>
</ItemDefinitionGroup>
)x",
    .check = check,
};

} // namespace cudagen::rules::runtime_dll_path
