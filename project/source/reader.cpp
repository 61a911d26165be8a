#include "project/source/reader.h"

#include "project/source/unit_reader.h"
#include "project/text.h"
#include "support/parallel.h"
#include "support/paths.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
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
    return is_known(source.path) && source.exists != false && (is_built || paths::has_extension(source.path, ".cu"));
}

/// The targets of configurations that use CUDA or link with one that does, and the libraries in their links.
std::unordered_set<const Target*> targets_concerning_cuda(const Workspace& workspace) {
    std::unordered_set<const Target*> targets;
    for (const auto& project : workspace.projects) {
        for (const Configuration& configuration : project->configurations) {
            for (const Target& target : configuration.targets) {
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
                                                  project->build_system != BuildSystem::lone_file);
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

void note_files_past_limits(const Project& project, Configuration& configuration) {
    std::vector<std::string> names;
    for (const Target& target : configuration.targets)
        for (const Source& source : target.sources)
            if (source.code && !source.code->files.front().outline->complete)
                add_unique(names, paths::relative(source.path, paths::parent(project.path)));
    for (const std::string& name : names)
        configuration.unchecked.push_back({fmt::format("{} is too large to read, or its macros expand too far", name)});
}

} // namespace

void read_sources(const ReadOptions& options, FileCache& files, Workspace& workspace) {
    std::vector<SourceToRead> sources = sources_to_read(workspace);
    if (sources.empty()) return;
    UnitReader reader(files);
    prepare(sources, reader, options.jobs);
    read_units(sources, reader, options.jobs);
    for (const auto& project : workspace.projects)
        for (Configuration& configuration : project->configurations)
            note_files_past_limits(*project, configuration);
}

} // namespace cudagen::source
