#include "generator/convert/convert.h"

#include "generator/cmake/files.h"
#include "generator/convert/target_context.h"
#include "generator/names.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::generator {
namespace {

using Targets = std::vector<ConvertedTarget>;

std::vector<std::string> union_of(const Targets& targets, std::vector<std::string> ConvertedTarget::* member) {
    std::set<std::string> values;
    for (const ConvertedTarget& target : targets)
        values.insert((target.*member).begin(), (target.*member).end());
    return {values.begin(), values.end()};
}

/// The list that most targets have becomes the project's default, which users can override; the others keep theirs.
std::vector<std::string> share_architectures(Targets& targets) {
    std::map<std::vector<std::string>, int> counts;
    for (const ConvertedTarget& target : targets)
        if (!target.architectures.empty()) ++counts[target.architectures];
    if (counts.empty()) return {};
    std::vector<std::string> common =
        std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
    for (ConvertedTarget& target : targets)
        if (!target.architectures.empty() && target.architectures != common)
            target.properties.push_back(fmt::format("CUDA_ARCHITECTURES \"{}\"", join(target.architectures, ";")));
    return common;
}

Version cmake_version_for(const Targets& targets) {
    std::vector<Architecture> architectures;
    Version oldest;
    for (const std::string& entry : union_of(targets, &ConvertedTarget::architectures)) {
        if (const auto architecture = Architecture::parse(split(entry, '-').front()))
            architectures.push_back(*architecture);
        if (entry == "native") oldest = {3, 24};
    }
    return std::max(oldest, oldest_cmake(architectures,
                                         std::ranges::max(targets, {}, &ConvertedTarget::cuda_standard).cuda_standard));
}

void write_preamble(CMakeScript& script, const std::string& name, Targets& targets) {
    script.command("cmake_minimum_required", "VERSION " + cmake_version_for(targets).str());
    script.gap();
    if (const auto architectures = share_architectures(targets); !architectures.empty())
        write_default_architectures(script, architectures);
    const std::vector<std::string> used = union_of(targets, &ConvertedTarget::languages);
    script.command("project", fmt::format("{} LANGUAGES {}CXX{}", cmake_target_name(name),
                                          has_item(used, "C") ? "C " : "", has_item(used, "CUDA") ? " CUDA" : ""));
    for (const std::string& package : union_of(targets, &ConvertedTarget::packages))
        script.command("find_package", package + " REQUIRED");
    for (const std::string& library : union_of(targets, &ConvertedTarget::searched_libraries))
        script.command("find_library",
                       fmt::format(R"({0}_LIBRARY {0} HINTS "${{CUDAToolkit_LIBRARY_DIR}}" REQUIRED)", library));
    script.gap();
    for (const std::string& variable : union_of(targets, &ConvertedTarget::variables))
        script.command("set",
                       fmt::format(R"x({0} "$ENV{{{0}}}" CACHE PATH "What $({0}) was in the old build")x", variable));
    if (has_item(targets, TargetKind::shared_library, &ConvertedTarget::kind)) {
        script.comment("Static libraries can go into shared ones, and programs find the DLLs beside them.");
        script.command("set", "CMAKE_POSITION_INDEPENDENT_CODE ON");
        script.command("set", "CMAKE_RUNTIME_OUTPUT_DIRECTORY \"${PROJECT_BINARY_DIR}/bin\"");
    }
    script.gap();
}

void write_folder_targets(CMakeScript& script, const std::vector<const ConvertedTarget*>& targets) {
    std::set<std::string> seen;
    std::set<std::string> shared_files;
    for (const ConvertedTarget* target : targets)
        for (const ConvertedSource& source : target->sources)
            if (!seen.insert(source.path).second) shared_files.insert(source.path);
    for (const ConvertedTarget* target : targets)
        write_converted_target(script, *target, shared_files);
}

std::vector<GeneratedFile> write_converted_files(const std::string& name, const std::string& folder, Targets& targets) {
    CMakeScript top;
    write_preamble(top, name, targets);
    std::map<std::string, std::vector<const ConvertedTarget*>> by_folder;
    for (const ConvertedTarget& target : targets)
        by_folder[target.folder].push_back(&target);
    write_folder_targets(top, by_folder[folder]);
    by_folder.erase(folder);
    std::vector<GeneratedFile> files;
    for (const auto& [subfolder, members] : by_folder) {
        const std::string relative = paths::relative(subfolder, folder);
        top.command("add_subdirectory", cmake_literal(relative));
        CMakeScript script;
        write_folder_targets(script, members);
        files.push_back({relative + "/CMakeLists.txt", script.finish()});
    }
    files.insert(files.begin(), {"CMakeLists.txt", top.finish()});
    return files;
}

/// A target that is carried over.
struct ChosenTarget {
    const Project* project = nullptr;
    std::size_t index = 0;
    std::vector<Variant> variants;
};

std::vector<ChosenTarget> choose_targets(const Workspace& workspace, Conversion& conversion) {
    std::vector<ChosenTarget> chosen;
    for (const auto& project : workspace.projects) {
        const std::size_t before = chosen.size();
        std::size_t count = 0;
        for (const Configuration& configuration : project->configurations)
            count = std::max(count, configuration.targets.size());
        for (std::size_t index = 0; index < count; ++index) {
            const std::vector<Target>& usual = project->configurations.front().targets;
            if (auto variants = choose_variants(*project, index); !variants.empty())
                chosen.push_back({project.get(), index, std::move(variants)});
            else if (count > 1 && index < usual.size())
                conversion.left_behind.push_back(usual[index].name +
                                                 ", which is no program or library with known sources");
        }
        if (chosen.size() == before)
            conversion.left_behind.push_back(fmt::format("{}: the whole project, which compiles no program or library",
                                                         paths::filename(project->path)));
    }
    return chosen;
}

std::map<const Target*, std::string> name_targets(const std::vector<ChosenTarget>& chosen, Conversion& conversion) {
    std::map<const Target*, std::string> names;
    std::set<std::string> taken;
    for (const auto& [project, index, variants] : chosen) {
        const Target& target = *variants.back().target;
        // A Makefile names a library by its file, and CMake adds "lib" and the ending itself.
        const std::string own = target.kind == TargetKind::executable ? target.name : library_name(target.name);
        const std::string wanted = cmake_target_name(own);
        std::string name = wanted;
        for (int number = 2; !taken.insert(to_lower(name)).second; ++number)
            name = fmt::format("{}_{}", wanted, number);
        if (name != own)
            conversion.left_behind.push_back(
                fmt::format("{}: the name '{}', which this CMake target cannot have", name, own));

        for (const Configuration& configuration : project->configurations)
            if (index < configuration.targets.size()) names[&configuration.targets[index]] = name;
    }
    return names;
}

} // namespace

Conversion convert_to_cmake(const Workspace& workspace, const std::string& name, const std::string& folder,
                            FileCache& files) {
    Conversion conversion;
    for (const ReadFailure& failure : workspace.failures)
        conversion.left_behind.push_back(fmt::format("{}: {}", paths::filename(failure.project), failure.message));
    const std::vector<ChosenTarget> chosen = choose_targets(workspace, conversion);
    const std::map<const Target*, std::string> names = name_targets(chosen, conversion);
    if (names.empty()) throw Error("there is nothing to convert; " + join(conversion.left_behind, "; "));

    Targets targets;
    for (const auto& [project, index, variants] : chosen) {
        const std::string own_folder(paths::parent(project->path));
        ConvertedTarget& target = targets.emplace_back();
        target.name = names.at(variants.back().target);
        target.folder = paths::is_inside(own_folder, folder) ? own_folder : folder;
        TargetContext context{variants, names, files, target};
        convert_target(*project, context);
        conversion.targets.push_back(target.name);
        for (const std::string& what : target.left_behind)
            conversion.left_behind.push_back(target.name + ": " + what);
        for (const std::string& variable : target.variables)
            conversion.left_behind.push_back(
                fmt::format("{0}: the value of $({1}); give it with -D{1}=", target.name, variable));
    }
    conversion.files = write_converted_files(targets.size() == 1 ? conversion.targets.front() : name, folder, targets);
    return conversion;
}

} // namespace cudagen::generator
