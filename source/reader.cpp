#include "source/reader.h"

#include "model/build_system.h"
#include "model/source_kind.h"
#include "model/text.h"
#include "source/unit_reader.h"
#include "support/files/paths.h"
#include "support/system/parallel.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

namespace cudagen::source {
namespace {

struct SourceToRead {
    const Project* project = nullptr;
    const Configuration* configuration = nullptr;
    Source* source = nullptr;
    const ScannedFile* file = nullptr;
    const Environment* environment = nullptr;
};

/// A .cu that is not built is read too, to learn whether it is needed.
bool is_worth_reading(const Source& source) {
    const bool is_built = source.compiler == Compiler::nvcc || source.compiler == Compiler::host;
    return is_known(source.path) && source.exists != false && (is_built || is_cuda_source(source.path));
}

/// The targets of configurations that use CUDA or link with one that does, and the libraries in their links.
std::unordered_set<const Target*> targets_concerning_cuda(const Workspace& workspace) {
    std::unordered_set<const Target*> targets;
    for (const auto& project : workspace.projects) {
        for (const Configuration& configuration : project->configurations) {
            for (const Target& target : configuration.targets) {
                // Its libraries get their own turn here, and following a long chain from each would take quadratic
                // time.
                const auto is_near = [&](const Dependency& other) { return other.configuration == &configuration; };
                if (configuration.uses_cuda && std::ranges::all_of(target.dependencies, is_near)) {
                    targets.insert(&target);
                    continue;
                }
                const auto members = link_members(target);
                if (!configuration.uses_cuda && !any_uses_cuda(members)) continue;
                for (const Dependency& member : members)
                    targets.insert(member.target);
            }
        }
    }
    return targets;
}

std::vector<SourceToRead> sources_to_read(Workspace& workspace) {
    const auto targets = targets_concerning_cuda(workspace);
    std::vector<SourceToRead> sources;
    for (const auto& project : workspace.projects)
        for (Configuration& configuration : project->configurations)
            for (Target& target : configuration.targets)
                for (Source& source : target.sources)
                    if (targets.contains(&target) && is_worth_reading(source))
                        sources.push_back({project.get(), &configuration, &source});
    return sources;
}

void record(std::shared_ptr<const Unit> unit, Source& source) {
    for (const Mention& library : unit->libraries) {
        if (library.name.empty()) source.pragma_libraries.open("a macro in a #pragma comment");
        else
            source.pragma_libraries.entries.push_back(
                {std::string(library.name), Origin::at(library.where), library.certain});
    }
    source.code = std::move(unit);
}

/// All sources are scanned before any is outlined, so that their macros are known by then.
void prepare(std::span<SourceToRead> sources, UnitReader& reader, int jobs) {
    parallel_for_with(sources.size(), jobs, [&] {
        using Chosen = std::map<std::tuple<const Configuration*, const CompileOptions*, bool>, const Environment*>;
        return [&, chosen = Chosen()](std::size_t i) mutable {
            auto& [project, configuration, source, file, environment] = sources[i];
            const bool nvcc = source->compiler != Compiler::host;
            const Environment*& known = chosen[{configuration, source->options.get(), nvcc}];
            if (known == nullptr)
                known = &reader.environments().of(*source->options, nvcc, *configuration,
                                                  project->build_system->states_settings);
            environment = known;
            file = reader.files().find(source->path);
        };
    });
}

void read_units(std::span<SourceToRead> sources, UnitReader& reader, int jobs) {
    // No result depends on the order, and in this one a thread can replay the most.
    std::ranges::sort(sources, std::less(), [](const SourceToRead& each) {
        return std::pair(each.environment->headers, each.file != nullptr ? each.file->id : 0);
    });
    parallel_for_with(sources.size(), jobs, [&] {
        return [&, thread = std::make_shared<UnitReader::ThreadState>(reader)](std::size_t i) {
            const SourceToRead& each = sources[i];
            if (each.file != nullptr) record(reader.read(*each.file, *each.environment, *thread), *each.source);
        };
    });
}

using Outlines = std::vector<const Outline*>;

Outlines outlines_with_problems(const Unit& unit) {
    Outlines outlines;
    for (const IncludedFile& file : unit.files)
        if (!file.outline->problem.empty()) outlines.push_back(file.outline);
    return outlines;
}

void note_files_not_read(const Project& project, Configuration& configuration) {
    std::set<std::string> reasons;
    for (const Target& target : configuration.targets)
        for (const Source& source : target.sources)
            for (const Outline* outline : source.code ? source.code->analysis<outlines_with_problems>() : Outlines())
                reasons.insert(fmt::format("{} {}", paths::relative(outline->file->path(), paths::parent(project.path)),
                                           outline->problem));
    for (const std::string& reason : reasons)
        configuration.unchecked.push_back({reason});
}

} // namespace

bool was_read(const Source& source) { return source.code && source.code->files.front().outline->problem.empty(); }

void read_sources(const ReadOptions& options, FileCache& files, Workspace& workspace) {
    UnitReader reader(files);
    read_sources(options, reader, workspace);
}

void read_sources(const ReadOptions& options, UnitReader& reader, Workspace& workspace) {
    std::vector<SourceToRead> sources = sources_to_read(workspace);
    if (sources.empty()) return;
    prepare(sources, reader, options.jobs);
    read_units(sources, reader, options.jobs);
    for (const auto& project : workspace.projects)
        for (Configuration& configuration : project->configurations)
            note_files_not_read(*project, configuration);
}

} // namespace cudagen::source
