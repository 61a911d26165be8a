#include "project/source/reader.h"

#include "project/source/outline/outline_cache.h"
#include "project/source/unit.h"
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

struct ThreadState {
    HeaderFinder headers;
    MacroTable macros;
};

/// Makes each distinct Unit once. Thread-safe.
class UnitReader {
public:
    explicit UnitReader(FileCache& cache)
        : files_(cache, *words_), environments_(files_, *words_), outlines_(*words_) {}

    ScannedFiles& files() { return files_; }
    Environments& environments() { return environments_; }

    std::shared_ptr<const Unit> read(const ScannedFile& file, const Environment& environment, ThreadState& thread) {
        UnitsOfFile& units = *units_.get(&file, [] { return std::make_unique<UnitsOfFile>(); });
        const std::scoped_lock lock(units.mutex);
        if (const auto known = units.by_environment.find(&environment); known != units.by_environment.end())
            return known->second;
        std::shared_ptr<const Unit> unit = make_unit(file, environment, thread);
        const auto same = std::ranges::find_if(units.distinct, [&](const auto& other) {
            return other->files == unit->files && other->external_headers == unit->external_headers &&
                   other->libraries == unit->libraries && other->waivers == unit->waivers &&
                   other->complete == unit->complete;
        });
        return units.by_environment[&environment] =
                   same != units.distinct.end() ? *same : units.distinct.emplace_back(unit);
    }

private:
    struct UnitsOfFile {
        std::mutex mutex;
        std::unordered_map<const Environment*, std::shared_ptr<const Unit>> by_environment;
        std::vector<std::shared_ptr<const Unit>> distinct;
    };

    std::shared_ptr<const Unit> make_unit(const ScannedFile& file, const Environment& environment,
                                          ThreadState& thread) {
        Preprocessed preprocessed = preprocess(file, environment, thread.headers, *words_, thread.macros);
        auto unit = std::make_shared<Unit>();
        unit->words = words_;
        unit->external_headers = std::move(preprocessed.external_headers);
        unit->libraries = std::move(preprocessed.libraries);
        unit->waivers = std::move(preprocessed.waivers);
        unit->complete = preprocessed.complete;
        std::unordered_set<const Outline*> seen;
        for (const Inclusion& inclusion : preprocessed.inclusions) {
            if (inclusion.code.empty() && !unit->files.empty()) continue;
            auto outline = outlines_.outline_of(inclusion, thread.macros);
            unit->complete = unit->complete && outline->complete;
            if (seen.insert(outline.get()).second) unit->files.push_back({std::move(outline), inclusion.certain});
        }
        return unit;
    }

    std::shared_ptr<Words> words_ = std::make_shared<Words>();
    ScannedFiles files_;
    Environments environments_;
    OutlineCache outlines_;
    OnceMap<const ScannedFile*, std::unique_ptr<UnitsOfFile>> units_;
};

struct SourceToRead {
    const Project* project = nullptr;
    const Configuration* configuration = nullptr;
    Source* source = nullptr;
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
                const std::vector<Dependency> members = link_members(target);
                const auto uses_cuda = [](const Dependency& member) {
                    return member.configuration != nullptr && member.configuration->uses_cuda;
                };
                if (!configuration.uses_cuda && std::ranges::none_of(members, uses_cuda)) continue;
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

Span first_runtime_call(const Unit& unit) {
    Span first;
    unit.for_each_toolkit_call([&](const Function& function, const Call& call) {
        if (!first && call.name->role == Role::runtime_function) first = function.span_of(call);
    });
    return first;
}

void record(std::shared_ptr<const Unit> unit, Source& source) {
    for (const Mention& library : unit->libraries) {
        if (library.name.empty()) source.pragma_libraries.open("a macro in a #pragma comment");
        else
            source.pragma_libraries.entries.push_back(
                {std::string(library.name), Origin::at(library.where), library.certain});
    }
    source.runtime_call = unit->analysis<first_runtime_call>();
    source.code = std::move(unit);
}

void read_batch(std::span<const SourceToRead> batch, UnitReader& reader) {
    ThreadState thread{HeaderFinder(reader.files())};
    std::map<std::tuple<const Configuration*, const CompileOptions*, bool>, const Environment*> environments;
    for (const auto& [project, configuration, source] : batch) {
        const ScannedFile* file = reader.files().find(source->path);
        if (file == nullptr) continue;
        const bool nvcc = source->compiler != Compiler::host;
        const Environment*& environment = environments[{configuration, source->options.get(), nvcc}];
        if (environment == nullptr)
            environment = &reader.environments().of(*source->options, nvcc, *configuration,
                                                    project->build_system != BuildSystem::lone_file);
        record(reader.read(*file, *environment, thread), *source);
    }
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
    const std::vector<SourceToRead> sources = sources_to_read(workspace);
    if (sources.empty()) return;
    // Neighbours share most of their files, so threads that take long runs seldom wait for each other.
    constexpr std::size_t most_batches = 32;
    const std::size_t batches = std::min(sources.size(), most_batches);
    UnitReader reader(files);
    parallel_for(batches, options.jobs, [&](std::size_t i) {
        const std::size_t begin = sources.size() * i / batches;
        read_batch(std::span(sources).subspan(begin, (sources.size() * (i + 1) / batches) - begin), reader);
    });
    for (const auto& project : workspace.projects)
        for (Configuration& configuration : project->configurations)
            note_files_past_limits(*project, configuration);
}

} // namespace cudagen::source
