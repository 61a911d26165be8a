#include "generator/generate_project.h"

#include "generator/choose_architectures.h"
#include "generator/choose_settings.h"
#include "generator/cmake/files.h"
#include "generator/describe_targets.h"
#include "generator/description.h"
#include "generator/embedded_files.h"
#include "generator/make/makefile.h"
#include "generator/names.h"
#include "generator/templates/renderer.h"
#include "generator/visual_studio/files.h"
#include "generator/visual_studio/layout.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text/encoding.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cudagen::generator {
namespace {

/// A template's own section of the common README.
constexpr std::string_view readme_part = "README.part.md";

/// Everything that a template can refer to; docs/create.md lists it.
TemplateValues project_values(const std::string& name, const BuildSettings& settings) {
    const VisualStudioSetup& studio = settings.visual_studio;
    const auto for_torch = transformed(settings.architectures, &BuiltArchitecture::for_torch);
    TemplateValues values;
    values.texts = {
        {"name", name},
        {"target", cmake_target_name(name)},
        {"identifier", identifier_for(name)},
        {"IDENTIFIER", to_upper(identifier_for(name))},
        {"toolkit", settings.toolkit.str()},
        {"architectures", describe_architectures(settings.architectures)},
        {"torch_architectures", join(for_torch, ";") + "+PTX"},
        {"std", fmt::format("{:02}", settings.standard)},
        {"vs_year", std::to_string(studio.edition->year)},
        {"toolset", std::string(studio.toolset->name)},
        {"cmake_version", oldest_cmake(settings).str()},
    };
    values.flags = {
        {"vs", settings.with_visual_studio}, {"cmake", settings.with_cmake}, {"make", settings.with_make},
        {"cxx11", settings.standard >= 11},  {"rdc", settings.relocatable},
    };
    return values;
}

/// The files of a project, whose names have to be distinct on a disk that ignores case.
class FileSet {
public:
    void add(std::string path, std::string bytes) {
        if (!is_portable_relative_path(path))
            throw Error(fmt::format("'{}' is not a path inside the project that works on every system", path));
        const auto [place, added] = files_.try_emplace(to_lower(path), GeneratedFile{path, std::move(bytes)});
        if (!added) throw Error(fmt::format("'{}' would be written twice; the build files are generated", path));
    }

    /// A template's file of the same name wins.
    void add_default(const std::string& path, std::string bytes) {
        if (!files_.contains(to_lower(path))) add(path, std::move(bytes));
    }

    [[nodiscard]] std::vector<GeneratedFile> sorted() const {
        auto files = transformed(files_, [](const auto& entry) { return entry.second; });
        std::ranges::sort(files, {}, &GeneratedFile::path);
        return files;
    }

private:
    std::map<std::string, GeneratedFile> files_;
};

std::string rendered_bytes(const GeneratedFile& file, const TemplateValues& values) {
    const bool is_text = is_valid_utf8(file.bytes) && file.bytes.find('\0') == std::string::npos;
    return is_text ? render(file.bytes, values, file.path) : file.bytes;
}

std::string extra_file(std::string_view name, const TemplateValues& values) {
    return render(embedded_file(fmt::format("templates/extras/{}", name)), values, name);
}

void add_template_files(const ProjectTemplate& source, const TemplateValues& values, FileSet& files) {
    for (const GeneratedFile& file : source.files)
        if (file.path != readme_part)
            files.add(render(file.path, values, "a file's name"), rendered_bytes(file, values));
    for (const TargetDescription& target : source.targets)
        for (const GeneratedFile& header : embedded_folder("templates/common"))
            if (has_item(target.sources, header.path)) files.add_default(header.path, rendered_bytes(header, values));
    if (source.needs.torch) return;
    files.add_default(std::string(smoke_test_path), std::string(embedded_file("kernels/smoke_test.cu")));
}

void add_visual_studio_files(const Description& description, bool own_solution, FileSet& files) {
    if (own_solution) files.add(solution_path(description), write_solution(description));
    files.add(sheet_path(description), write_sheet(description));
    for (const TargetDescription& target : description.targets) {
        files.add(project_path(target), write_vcxproj(description, target));
        files.add(project_path(target) + ".filters", write_filters(target));
    }
}

/// What the linter, the editors and the reader need to know of the project.
void add_companion_files(const ProjectTemplate& source, const Description& description, bool own_solution,
                         TemplateValues values, FileSet& files) {
    const BuildSettings& settings = description.settings;
    const GeneratedFile* part = first_with(source.files, readme_part, &GeneratedFile::path);
    const bool needs_keyword_list = settings.with_visual_studio && settings.visual_studio.edition->year <= 2012;
    values.texts["about"] = trim(part ? rendered_bytes(*part, values) : source.summary);
    values.texts["solution"] = solution_path(description);
    values.texts["program"] = cmake_target_name(description.startup_target().name);
    values.texts["cudagen_version"] = program_version().without_patch().str();
    values.flags["own_solution"] = own_solution;
    values.flags["usertype"] = needs_keyword_list;
    values.flags["vs_preset"] = has_visual_studio_preset(settings);
    values.flags["deprecated_gpu"] = std::ranges::any_of(settings.architectures, [&](const BuiltArchitecture& built) {
        return settings.facts().deprecates(built.architecture);
    });
    for (const std::string name : {"README.md", "cudagen.toml"})
        files.add_default(name, extra_file(name, values));
    // Stored without their dots, so that they have no effect on this repository.
    for (const std::string name : {"gitignore", "gitattributes", "clangd"})
        files.add_default('.' + name, extra_file(name, values));
    if (needs_keyword_list)
        files.add_default("usertype.dat", replace_all(extra_file("usertype.dat", values), "\n", "\r\n"));
    if (settings.with_cmake && std::ranges::any_of(description.targets, &TargetDescription::install))
        files.add_default(fmt::format("cmake/{}Config.cmake", values.texts["target"]),
                          extra_file("Config.cmake", values));
}

void make_files(const ProjectTemplate& source, bool own_solution, NewProject& project) {
    Description& description = project.description;
    const TemplateValues values = project_values(description.name, description.settings);
    FileSet files;
    add_template_files(source, values, files);
    if (description.settings.with_torch) {
        files.add_default(".gitignore", "build/\ndist/\n*.egg-info/\n*.pyd\n*.so\n__pycache__/\n");
        project.files = files.sorted();
        return;
    }
    description.targets = describe_targets(source, description.settings, values, files.sorted());
    if (description.settings.with_visual_studio) add_visual_studio_files(description, own_solution, files);
    if (description.settings.with_cmake) {
        files.add("CMakeLists.txt", write_cmake_lists(description));
        files.add_default("CMakePresets.json", write_cmake_presets(description));
    }
    if (description.settings.with_make) files.add("Makefile", write_makefile(description));
    add_companion_files(source, description, own_solution, values, files);
    project.files = files.sorted();
}

} // namespace

NewProject generate_project(const std::string& name, const ProjectTemplate& source, Request request,
                            const Surroundings& surroundings, bool own_solution) {
    check_project_name(name);
    request.libraries.insert(request.libraries.begin(), source.libraries.begin(), source.libraries.end());
    NewProject project{.description = {.name = name, .uses_thrust = source.needs.thrust}};
    project.description.settings = choose_settings(request, source.needs, surroundings, project.explanation);
    try {
        make_files(source, own_solution, project);
    } catch (const Error& error) {
        throw Error(fmt::format("template {}: {}", source.name, error.what()));
    }
    return project;
}

} // namespace cudagen::generator
