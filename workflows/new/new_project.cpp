#include "workflows/new/new_project.h"

#include "generator/names.h"
#include "generator/visual_studio/solution.h"
#include "machine/installed_toolkits.h"
#include "machine/visual_studio.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/file_cache.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen {
namespace {

generator::ProjectTemplate find_template(const NewJob& job, const FileSystem& files) {
    std::vector<std::string> names;
    for (generator::ProjectTemplate& built_in : generator::built_in_templates()) {
        if (job.template_name.empty() || job.template_name == built_in.name) return std::move(built_in);
        names.push_back(built_in.name);
    }
    const std::string folder = paths::resolve(job.working_folder, job.template_name);
    if (files.kind(folder) != FileKind::folder)
        throw Error(fmt::format("'{}' is neither a folder nor a built-in template; those are {}", job.template_name,
                                join_in_words(names)));
    return generator::read_template(folder, files);
}

void check_destination(const std::string& folder, const NewJob& job, const FileSystem& files) {
    const std::string shown = paths::relative(folder, job.working_folder);
    const FileKind kind = files.kind(folder);
    if (kind == FileKind::folder && !files.list(folder).empty())
        throw Error(shown + " is not empty; choose another name, or another folder with --output");
    if (kind != FileKind::folder && kind != FileKind::missing) throw Error(shown + " exists and is not a folder");
    if (const std::string hazard = generator::path_hazard(shown); !hazard.empty())
        throw Error(fmt::format("a project in {} could not be built: {}", shown, hazard));
}

FileChange join_solution(const NewJob& job, const NewPlan& plan, const FileSystem& files) {
    if (!is_one_of_ignoring_case(paths::extension(job.solution), {".sln", ".slnx"}))
        throw Error(job.solution + ": --solution takes a .sln or .slnx file");
    if (!plan.project.description.settings.with_visual_studio)
        throw Error("--solution needs Visual Studio files; leave out --build-system cmake");
    FileCache cache(files);
    try {
        const SourceFile& solution = cache.load(job.solution);
        return {job.solution, std::string(solution.bytes()),
                generator::add_to_solution(solution, plan.project.description, plan.folder)};
    } catch (const InputError& error) {
        throw Error(fmt::format("{}: {}", describe_place(error.where(), job.working_folder), error.what()));
    }
}

} // namespace

generator::Surroundings survey_surroundings(const Host& host, const generator::Request& request) {
    generator::Surroundings found;
    if (!request.toolkit)
        for (const InstalledToolkit& toolkit : find_installed_toolkits(host))
            if (toolkit.version) found.toolkits.push_back(*toolkit.version);
    if (request.gpus.empty())
        for (const Gpu& gpu : host.driver().gpus)
            found.gpus.push_back({gpu.architecture, gpu.name});
    for (const VisualStudio& instance : find_visual_studios(host).instances) {
        const auto known = toolsets();
        const Toolset* edition = first_with(known, instance.version.major, &Toolset::visual_studio);
        if (edition == nullptr) continue;
        for (const InstalledMsvc& compiler : instance.compilers)
            found.compilers.push_back({edition->year, compiler.msvc, compiler.version});
    }
    return found;
}

NewPlan plan_new_project(const NewJob& job, const Host& host) {
    generator::check_project_name(job.name);
    NewPlan plan{.folder = paths::resolve(job.output_folder, "./" + job.name)};
    check_destination(plan.folder, job, host.files());
    plan.project = generator::generate_project(job.name, find_template(job, host.files()), job.request,
                                               survey_surroundings(host, job.request), job.solution.empty());
    if (const std::string hazard = generator::path_hazard(plan.folder); !hazard.empty())
        plan.project.explanation.notes.push_back(
            fmt::format("Move the project before you build it. The path of its folder will not do: {}.", hazard));
    for (const generator::GeneratedFile& file : plan.project.files)
        plan.changes.push_back({plan.folder + '/' + file.path, std::nullopt, file.bytes});
    if (!job.solution.empty()) plan.changes.push_back(join_solution(job, plan, host.files()));
    return plan;
}

} // namespace cudagen
