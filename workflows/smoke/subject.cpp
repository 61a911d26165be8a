#include "workflows/smoke/subject.h"

#include "model/build_system.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <algorithm>
#include <set>

namespace cudagen::smoke {
namespace {

std::vector<Subject> cuda_sources_of(const Workspace& workspace) {
    std::vector<Subject> all;
    for (const auto& project : workspace.projects)
        for (const Configuration& configuration : project->configurations)
            for (const Target& target : configuration.targets)
                for (const Source& source : target.sources)
                    if (project->requested && source.compiler == Compiler::nvcc)
                        all.push_back({project.get(), &configuration, &target, &source});
    return all;
}

bool is_generated_test(const Subject& subject) {
    return subject.target->kind == TargetKind::executable && paths::filename(subject.source->path) == "smoke_test.cu";
}

bool in_same_build(const Subject& one, const Subject& other) {
    return one.project->build_system == other.project->build_system &&
           one.configuration->name == other.configuration->name;
}

bool has_code_for(const Architectures& architectures, Architecture gpu) {
    return architectures.native || std::ranges::any_of(architectures.entries, [&](const ArchitectureEntry& entry) {
               return entry.certain && entry.code.runs_on(gpu);
           });
}

} // namespace

Subject choose_subject(const Workspace& workspace, bool windows, const std::vector<Gpu>& gpus) {
    const auto candidates = cuda_sources_of(workspace);
    if (candidates.empty()) {
        for (const ReadFailure& failure : workspace.failures)
            if (failure.kind == ReadFailure::Kind::unreadable) throw InputError(failure.where, failure.message);
        throw Error("nothing there is compiled by nvcc, so there are no settings to try; 'cudagen lint' may say why, "
                    "and 'cudagen smoke' without a path tests the machine alone");
    }
    return std::ranges::max(candidates, {}, [&](const Subject& subject) {
        const Configuration& configuration = *subject.configuration;
        const Architectures& architectures = subject.source->options->architectures;
        const bool misses_a_gpu = architectures.is_complete() && std::ranges::any_of(gpus, [&](const Gpu& gpu) {
                                      return !has_code_for(architectures, gpu.architecture);
                                  });
        return std::tuple(subject.project->build_system->conventions(configuration).is_portable != windows,
                          configuration.is_windows() == windows, configuration.bits == 64,
                          istarts_with(configuration.name, "Release|"), configuration.optimised.is(true),
                          subject.target->certain && subject.source->certain, subject.source->options->makes_object(),
                          misses_a_gpu, !is_generated_test(subject));
    });
}

std::optional<Subject> find_generated_test(const Workspace& workspace, const Subject& subject) {
    for (const Subject& other : cuda_sources_of(workspace)) {
        const bool is_built_with_it =
            subject.project->build_system->conventions(*subject.configuration).opens_in_visual_studio ||
            other.project == subject.project;
        if (is_generated_test(other) && in_same_build(other, subject) && is_built_with_it) return other;
    }
    return std::nullopt;
}

std::size_t count_other_targets(const Workspace& workspace, const Subject& subject) {
    std::set<const Target*> others;
    for (const Subject& other : cuda_sources_of(workspace))
        if (in_same_build(other, subject) && other.target != subject.target && !is_generated_test(other))
            others.insert(other.target);
    return others.size();
}

} // namespace cudagen::smoke
