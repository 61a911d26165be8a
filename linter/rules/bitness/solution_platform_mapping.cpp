#include "linter/context.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::rules::solution_platform_mapping {
namespace {

int bits_of_platform(std::string_view solution_configuration) {
    const auto platform = split(solution_configuration, '|').back();
    if (is_one_of_ignoring_case(platform, {"Win32", "x86"})) return 32;
    return iequals(platform, "x64") ? 64 : 0;
}

std::string_view build_type(std::string_view name) { return name.substr(0, name.find('|')); }

/// The project's configuration that has the solution configuration's own name and bitness, if it has one.
const Configuration* natural_choice(const Project& project, const SolutionConfiguration& solution) {
    return first_where(project.configurations, [&](const Configuration& configuration) {
        return iequals(build_type(configuration.name), build_type(solution.name)) &&
               configuration.bits == bits_of_platform(solution.name);
    });
}

/// What keeps two configurations from linking together; empty if nothing does.
std::string_view conflict(const Configuration& user, const Configuration& library) {
    if (user.bits != library.bits && user.bits != 0 && library.bits != 0) return "the link will fail with LNK1112";
    const bool is_static = !library.targets.empty() && library.targets.front().kind == TargetKind::static_library;
    const auto is_pair = [](const Configuration& a, const Configuration& b) {
        return iequals(build_type(a.name), "Debug") && iequals(build_type(b.name), "Release");
    };
    return is_static && (is_pair(user, library) || is_pair(library, user)) ? "the link will fail with LNK2038" : "";
}

Finding& report(WorkspaceContext& context, const Solution& solution, const SolutionConfiguration& configuration,
                const SolutionMapping& odd) {
    const auto name = paths::stem(odd.project->path);
    Finding& finding =
        context
            .report(Severity::warning, solution.path, odd.origin.span, fmt::format("{} {}", name, configuration.name),
                    fmt::format("the solution's {} builds {} as {}", configuration.name, name, odd.configuration->name))
            .advise("correct it in Build > Configuration Manager");
    finding.configurations = {configuration.name};
    if (const Configuration* natural = natural_choice(*odd.project, configuration);
        natural != nullptr && natural != odd.configuration)
        finding.fix({.subject = Intent::Subject::configuration,
                     .value = natural->name,
                     .old_value = odd.configuration->name,
                     .at = odd.origin,
                     .project = odd.project,
                     .configuration = odd.configuration});
    return finding;
}

void check_links(WorkspaceContext& context, const Solution& solution, const SolutionConfiguration& configuration,
                 const SolutionMapping& user) {
    for (const Target& target : user.configuration->targets) {
        for (const Dependency& dependency : target.dependencies) {
            const auto* library = first_with(configuration.mappings, dependency.project, &SolutionMapping::project);
            if (!target.is_linked() || !dependency.links || !dependency.certain || library == nullptr ||
                library->configuration == nullptr)
                continue;
            if (dependency.target->kind != TargetKind::static_library &&
                dependency.target->kind != TargetKind::shared_library)
                continue;
            const auto consequence = conflict(*user.configuration, *library->configuration);
            if (consequence.empty() || (!user.configuration->uses_cuda && !library->configuration->uses_cuda)) continue;
            const bool user_is_right = natural_choice(*user.project, configuration) == user.configuration;
            const SolutionMapping& other = user_is_right ? user : *library;
            report(context, solution, configuration, user_is_right ? *library : user)
                .relate(other.origin.span,
                        fmt::format("{} is built as {}", paths::stem(other.project->path), other.configuration->name))
                .causes(consequence);
        }
    }
}

void check(WorkspaceContext& context) {
    for (const Solution& solution : context.workspace.solutions) {
        for (const SolutionConfiguration& configuration : solution.configurations) {
            for (const SolutionMapping& mapping : configuration.mappings) {
                if (!solution.requested || !mapping.builds || mapping.configuration == nullptr) continue;
                check_links(context, solution, configuration, mapping);
                // Mapping the solution's Win32 onto x64 is how many projects gave up 32 bits, so only the reverse
                // counts.
                if (mapping.configuration->uses_cuda && mapping.configuration->bits == 32 &&
                    bits_of_platform(configuration.name) == 64)
                    report(context, solution, configuration, mapping).causes("it will be a 32-bit build");
            }
        }
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "solution-platform-mapping",
    .code = "CG303",
    .severity = Severity::warning,
    .fix = FixSafety::unsafe,
    .summary = "A solution builds projects for the wrong platform or configuration",
    .explanation = R"(
A solution configuration picks one configuration of each project, and the choice is easy to get wrong when a
platform is added. A CUDA project then builds for 32 bits under x64, or projects that link together are built for
different bitness (LNK1112) or as Debug and Release at once (LNK2038).

The rule is silent where `x86` maps to `Win32`, where a lone project maps Win32 onto x64, and for a project that
is not built in that solution configuration.
)",
    .bad = R"(
--- App.slnx
<Solution>
  <Configurations>
    <BuildType Name="Release" />
    <Platform Name="x64" />
  </Configurations>
  <Project Path="App.vcxproj">
    <Platform Solution="*|x64" Project="Win32" />
  </Project>
</Solution>
--- App.vcxproj cuda=11.0 configurations=Release|Win32,Release|x64
)",
    .good = R"(
--- App.slnx
<Solution>
  <Configurations>
    <BuildType Name="Release" />
    <Platform Name="x64" />
  </Configurations>
  <Project Path="App.vcxproj" />
</Solution>
--- App.vcxproj cuda=11.0 configurations=Release|Win32,Release|x64
)",
    .check_workspace = check,
};

} // namespace cudagen::rules::solution_platform_mapping
