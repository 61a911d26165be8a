#include "formats/visual_studio/format.h"

#include "formats/visual_studio/edit/editors.h"
#include "formats/visual_studio/solution/catalog.h"
#include "model/xml/document.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

namespace cudagen {
namespace {

FileRole visual_studio_role(std::string_view path) {
    const std::string_view extension = paths::extension(path);
    if (is_one_of_ignoring_case(extension, {".vcxproj", ".vcproj", ".sln", ".slnx"})) return FileRole::project;
    return is_one_of_ignoring_case(extension, {".props", ".targets", ".vsprops", ".vcxitems"}) ? FileRole::part
                                                                                               : FileRole::none;
}

void add_element_spans(const xml::Element& element, std::vector<Span>& spans) {
    spans.push_back(element.span);
    for (const xml::Element& child : element.children)
        add_element_spans(child, spans);
}

std::vector<Span> element_spans(const SourceFile& file) {
    std::vector<Span> spans;
    if (trim(file.text()).starts_with('<')) add_element_spans(xml::parse(file), spans);
    return spans;
}

Conventions visual_studio_conventions() {
    return {.wording = {.set_architectures = "set CodeGeneration to the GPUs that you use",
                        .compile_with_nvcc = "set its item type to CUDA C/C++",
                        .use_cxx17 = "add -std=c++17 to the AdditionalOptions of CudaCompile",
                        .use_toolkit_variable = "use $(CudaToolkitDir) or $(CUDA_PATH)",
                        .add_include_folder = "add the toolkit's include folder to AdditionalIncludeDirectories",
                        .add_library_folder = "add the toolkit's lib folder to AdditionalLibraryDirectories",
                        .link_device_runtime = "add cudadevrt.lib to the linker's AdditionalDependencies",
                        .make_relocatable = "set GenerateRelocatableDeviceCode to true in {0}",
                        .run_device_link = "set GenerateRelocatableDeviceCode and PerformDeviceLink to true in {0}",
                        .library = [](std::string_view name) { return std::string(name) + ".lib"; },
                        .link_library = "add {0} to the linker's AdditionalDependencies",
                        .missing_source = "the build will fail with C1083"},
            // What NVIDIA's .props does has not been seen, so nothing is claimed against it.
            .adds_template_folder = Truth::yes,
            .host_compiled_cu_is_deliberate = false,
            .opens_in_visual_studio = true};
}

Conventions msbuild_conventions(const Configuration& /*configuration*/) {
    Conventions conventions = visual_studio_conventions();
    conventions.wording.inherit_c_runtime = "set Runtime to InheritFromHost";
    conventions.wording.missing_toolkit = "the project will fail to load, with MSB4019";
    conventions.has_default_runtime = true;
    return conventions;
}

/// Visual Studio 2008 also searches folders that belong to the machine.
Conventions vcproj_conventions(const Configuration& /*configuration*/) {
    Conventions conventions = visual_studio_conventions();
    conventions.wording.missing_toolkit = "Visual Studio will not find the toolkit's build rules";
    conventions.linker_compares_runtimes = false;
    conventions.bits_default_to_32 = true;
    conventions.may_add_include_folder = conventions.may_add_library_folder = true;
    return conventions;
}

std::string how_to_build(const BuildWords& words) {
    const std::string path = words.folder == "." ? words.file : words.folder + '/' + words.file;
    return "open " + path + " in Visual Studio, and choose Rebuild";
}

} // namespace

const BuildSystem& msbuild::format() {
    static constexpr BuildSystem definition{.name = "MSBuild",
                                            .file_names = ".vcxproj, .vcproj, .sln, .slnx",
                                            .role_of = visual_studio_role,
                                            .read = solution::read_projects,
                                            .statements = element_spans,
                                            .conventions = msbuild_conventions,
                                            .has_hyphens_in_variables = true,
                                            .editor = &edit::msbuild_editor,
                                            .how_to_build = how_to_build};
    return definition;
}

const BuildSystem& vcproj::format() {
    static constexpr BuildSystem definition{.name = "Visual Studio 2008",
                                            .role_of = visual_studio_role,
                                            .statements = element_spans,
                                            .conventions = vcproj_conventions,
                                            .has_hyphens_in_variables = true,
                                            .editor = &edit::vcproj_editor,
                                            .how_to_build = how_to_build};
    return definition;
}

} // namespace cudagen
