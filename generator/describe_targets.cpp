#include "generator/describe_targets.h"

#include "generator/description.h"
#include "generator/names.h"
#include "generator/templates/renderer.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cudagen::generator {
namespace {

TargetDescription program_of_all_sources(const std::string& name, const std::vector<GeneratedFile>& files) {
    TargetDescription target{.name = name};
    for (const GeneratedFile& file : files) {
        if (file.path != smoke_test_path && source_kind(file.path) != SourceKind::other)
            target.sources.push_back(file.path);
        if (file.path.starts_with("include/")) target.include_folder = "include";
    }
    return target;
}

TargetDescription render_target(TargetDescription target, const TemplateValues& values) {
    const auto fill_in = [&](std::string& text) { text = render(text, values, "targets"); };
    for (std::string* text : {&target.name, &target.folder, &target.include_folder})
        fill_in(*text);
    for (std::vector<std::string>* list : {&target.sources, &target.defines, &target.links})
        std::ranges::for_each(*list, fill_in);
    return target;
}

void check_target_files(const TargetDescription& target, const std::vector<GeneratedFile>& files) {
    for (const std::string& folder : {target.folder, target.include_folder})
        if (!folder.empty() && !is_portable_relative_path(folder))
            throw Error(fmt::format("'{}' is not a folder inside the project", folder));
    std::vector<std::string> objects;
    for (const std::string& source : target.sources) {
        if (!has_item(files, source, &GeneratedFile::path))
            throw Error(fmt::format("target {} lists '{}', which the template does not have", target.name, source));
        if (const std::string hazard = path_hazard(source); !hazard.empty())
            throw Error(fmt::format("'{}' cannot be built: {}", source, hazard));
        const SourceKind kind = source_kind(source);
        if (kind != SourceKind::cuda && kind != SourceKind::host) continue;
        const std::string object = to_lower(kind == SourceKind::cuda ? paths::filename(source) : paths::stem(source));
        if (has_item(objects, object))
            throw Error(fmt::format("target {} has two sources named like '{}', which Visual Studio would compile to "
                                    "one object file",
                                    target.name, source));
        objects.push_back(object);
    }
    if (objects.empty()) throw Error(fmt::format("target {} has no .cu, .cpp or .c file", target.name));
}

void check_target_names(const TargetDescription& target, const std::vector<TargetDescription>& earlier) {
    if (!is_portable_relative_path(target.name) || contains(target.name, "/") || !path_hazard(target.name).empty())
        throw Error(fmt::format("'{}' cannot be a target's name", target.name));
    for (const TargetDescription& other : earlier)
        if (iequals(cmake_target_name(other.name), cmake_target_name(target.name)))
            throw Error(fmt::format("two targets are named '{}'", cmake_target_name(target.name)));
    for (const std::string& name : target.links) {
        const TargetDescription* library = first_with(earlier, name, &TargetDescription::name);
        if (library == nullptr || library->kind == TargetKind::executable)
            throw Error(
                fmt::format("target {} links '{}', which is no library that stands before it", target.name, name));
    }
}

} // namespace

std::vector<TargetDescription> describe_targets(const ProjectTemplate& source, const BuildSettings& settings,
                                                const TemplateValues& values, const std::vector<GeneratedFile>& files) {
    const std::string& name = values.texts.at("name");
    auto wanted = transformed(source.targets, [&](const auto& target) { return render_target(target, values); });
    if (wanted.empty()) wanted.push_back(program_of_all_sources(name, files));
    for (TargetDescription& target : wanted)
        target.libraries = settings.libraries;
    wanted.push_back(
        {.name = name + "_smoke_test", .folder = "tests", .sources = {std::string(smoke_test_path)}, .test = true});

    std::vector<TargetDescription> targets;
    for (TargetDescription& target : wanted) {
        check_target_names(target, targets);
        check_target_files(target, files);
        target.relocatable = (target.relocatable || settings.relocatable) && target.has_cuda_sources();
        targets.push_back(std::move(target));
    }
    return targets;
}

} // namespace cudagen::generator
