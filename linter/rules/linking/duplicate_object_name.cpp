#include "linter/context.h"
#include "model/text.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <unordered_map>

namespace cudagen::rules::duplicate_object_name {
namespace {

/// "y_a.cu.obj" for y/a.cu, with a number in front if even that is taken.
std::string unique_object_name(const Source& source, const std::unordered_map<std::string, const Source*>& writers) {
    const std::string name =
        fmt::format("{}_{}.obj", paths::filename(paths::parent(source.path)), paths::filename(source.path));
    const auto in_folder = [&](const std::string& file) {
        return to_lower(paths::resolve(paths::parent(source.object_file.value.value_or("")), file));
    };
    std::string candidate = name;
    for (int number = 2; writers.contains(in_folder(candidate)); ++number)
        candidate = fmt::format("{}_{}", number, name);
    return in_folder(candidate);
}

void check(RuleContext& context) {
    for (const Target& target : context.configuration.targets) {
        std::unordered_map<std::string, const Source*> writers;
        for (const Source& source : target.sources) {
            const bool compiled = source.compiler == Compiler::nvcc || source.compiler == Compiler::host;
            if (!compiled || !source.certain || !source.object_file.value || !is_known(source.path)) continue;
            const std::string object = paths::normalize(*source.object_file.value);
            const Source& first =
                *writers.try_emplace(context.configuration.is_windows() ? to_lower(object) : object, &source)
                     .first->second;
            if (iequals(first.path, source.path) ||
                (first.compiler != Compiler::nvcc && source.compiler != Compiler::nvcc))
                continue;
            const std::string own_object = unique_object_name(source, writers);
            writers[own_object] = &source;
            const Source& renamed = source.compiler == Compiler::nvcc ? source : first;
            const std::string name = paths::relative(source.path, target.folder);
            const std::string other = paths::relative(first.path, target.folder);
            context
                .report(Severity::error, source.origin.span, name,
                        fmt::format("{} and {} are both compiled to {}", name, other,
                                    paths::filename(*source.object_file.value)))
                .causes(context.configuration.torch
                            ? "ninja will stop with \"multiple rules generate\""
                            : "one will overwrite the other, and the link will fail with LNK2019")
                .advise(context.configuration.torch ? "rename one of them"
                                                    : "give one of them its own CompileOut, or rename it")
                .relate(first.origin.span, other + " is listed")
                .fix_by_setting(target, Intent::Subject::object_file, std::string(paths::filename(own_object)),
                                renamed.object_file.origin, &renamed);
        }
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "duplicate-object-name",
    .code = "CG111",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "Two sources write the same object file",
    .explanation = R"(
NVIDIA's integration names an object after its source without the folder, so `x\a.cu` and `y\a.cu` both become
`a.cu.obj`. One silently overwrites the other, and its functions are missing at the link: LNK2019.

The rule is silent for `a.cu` beside `a.cpp`, for one file listed twice, and where a `CompileOut` keeps them apart.

In an extension of PyTorch it is the other way round: `a.cu` and `a.cpp` in one folder both become `a.o`, and ninja stops
with "multiple rules generate".
)",
    .bad = R"(
--- App.vcxproj
<ItemGroup>
  <CudaCompile Include="blur\kernel.cu" />
</ItemGroup>
--- blur/kernel.cu
)",
    .good = R"(
--- App.vcxproj
<ItemGroup>
  <CudaCompile Include="blur\kernel.cu">
    <CompileOut>$(IntDir)blur_kernel.cu.obj</CompileOut>
  </CudaCompile>
</ItemGroup>
--- blur/kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::duplicate_object_name
