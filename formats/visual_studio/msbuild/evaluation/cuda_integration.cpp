#include "formats/visual_studio/msbuild/evaluation/defaults.h"
#include "formats/visual_studio/msbuild/evaluation/environment.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "support/files/paths.h"
#include "toolkit/toolkit_path.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::msbuild {
namespace {

/// The release that the file belongs to. One that the machine picks is that of `--toolkit`.
std::optional<Version> release_of(const CudaImport& import, const Evaluation& evaluation) {
    return import.certain && import.version.value ? import.version.value : evaluation.session.options.toolkit;
}

/// The defaults of CudaCompile that need no table of the toolkit.
auto compile_defaults(Version release, bool named_debug) {
    // Up to 4.0, nothing follows the C++ settings.
    const bool inherits = release > Version{4, 0};
    return std::to_array<std::pair<std::string_view, std::string_view>>({
        {"CompileOut", "$(IntDir)%(Filename)%(Extension).obj"},
        {"Include", ""},
        {"Defines", ""},
        {"AdditionalCompilerOptions", ""},
        {"NvccCompilation", "compile"},
        {"GenerateRelocatableDeviceCode", "false"},
        {"GenerateLineInfo", "false"},
        {"Keep", "false"},
        {"MaxRegCount", "0"},
        {"PtxAsOptionV", "false"},
        {"FastMath", "false"},
        {"UseHostInclude", inherits ? "true" : "false"},
        {"UseHostDefines", inherits ? "true" : "false"},
        {"Runtime", inherits      ? "InheritFromHost"
                    : named_debug ? "MDd"
                                  : "MD"},
        {"Optimization", inherits ? "InheritFromHost" : "Od"},
        {"RuntimeChecks", inherits ? "InheritFromHost" : "Default"},
        {"TypeInfo", inherits ? "InheritFromHost" : "false"},
        {"Warning", inherits ? "InheritFromHost" : "W3"},
        {"GPUDebugInfo", named_debug ? "true" : "false"},
        {"HostDebugInfo", named_debug ? "true" : "false"},
        {"TargetMachinePlatform", release < Version{12, 0} ? "32" : "64"},
    });
}

CudaImport import_at(const xml::Element& import, CudaImport::Part part) {
    const xml::Attribute* project = import.attribute("Project");
    return {.part = part, .origin = {project ? project->value_span : import.span, import.span}};
}

std::string first_value_of(const Script& script, std::string_view property) {
    for (const xml::Element& group : script.root.children)
        if (const xml::Element* element = group.name == "PropertyGroup" ? group.child(property) : nullptr)
            return element->text().str();
    return {};
}

std::optional<Version> version_of_copy(const Script& script) {
    const std::string written = first_value_of(script, "CudaToolkitVersion");
    if (const auto version = Version::parse(written.substr(written.starts_with('v') ? 1 : 0))) return version;
    // The misspelling is NVIDIA's.
    return Version::parse(first_value_of(script, "CudToolkitMajorVersion") + '.' +
                          first_value_of(script, "CudaToolkitMinorVersion"));
}

} // namespace

void set_nvidia_properties(Evaluation& evaluation, const CudaImport& import) {
    const Origin origin = Origin::toolkit_default_at(import.origin.statement);
    DefaultSetter defaults(evaluation, origin);
    const auto release = release_of(import, evaluation);
    if (!defaults["CudaToolkitCustomDir"].empty()) defaults.set_if_empty("CudaToolkitDir", "$(CudaToolkitCustomDir)");
    defaults.set_if_empty("CudaToolkitDir", toolkit_root(release));
    defaults.end_with_slash("CudaToolkitDir");
    defaults.set_if_empty("CudaToolkitIncludeDir", "$(CudaToolkitDir)include");
    defaults.set_if_empty("CudaToolkitBinDir", "$(CudaToolkitDir)bin");
    defaults.set_if_empty("CudaToolkitNvccPath", R"($(CudaToolkitBinDir)\nvcc.exe)");
    const bool is_32_bit = is_one_of_ignoring_case(defaults["Platform"], {"Win32", "x86"});
    defaults.set_if_empty("CudaToolkitLibDir",
                          is_32_bit ? R"($(CudaToolkitDir)lib\Win32)" : R"($(CudaToolkitDir)lib\$(Platform))");
    defaults.set("CudaToolkitVersion",
                 release ? 'v' + release->str() : Text::unknown(import.unknown_because, origin).str());
    const std::string_view intermediate = defaults["IntDir"];
    evaluation.properties.set("CudaIntDir",
                              {{intermediate.substr(0, intermediate.find_last_not_of('\\') + 1), origin}, origin});
}

void define_nvidia_defaults(Evaluation& evaluation, const CudaImport& import) {
    const Origin origin = Origin::toolkit_default_at(import.origin.statement);
    DefaultSetter defaults(evaluation, origin);
    const auto overwrite = [&](std::string_view name, std::string_view value, std::string_view type = "CudaCompile") {
        const Value* before = evaluation.definition(type, name);
        if (before != nullptr && before->set_by.is_written() && !iequals(trim(before->text.str()), value))
            evaluation.facts.lost_settings.push_back(
                {std::string(type), std::string(name), readable(unescape(before->text.str())), before->set_by});
        defaults.define(type, name, value);
    };
    const auto known_release = release_of(import, evaluation);
    const Version release = known_release.value_or(newest_toolkit().version);

    for (const auto& [name, value] : compile_defaults(release, iequals(defaults["Configuration"], "Debug")))
        overwrite(name, value);
    overwrite("CudaRuntime", known_release >= Version{13, 1} ? "Hybrid" : "Static");
    const Toolkit* toolkit = known_release ? &nearest_toolkit(release) : nullptr;
    overwrite("CodeGeneration", toolkit ? fmt::format("compute_{0},sm_{0}", toolkit->default_architecture.str())
                                        : Text::unknown(import.unknown_because, origin).str());
    if (release >= Version{5, 0}) overwrite("PerformDeviceLink", "true", "CudaLink");

    defaults.define("ClCompile", "AdditionalIncludeDirectories",
                    "%(AdditionalIncludeDirectories);$(CudaToolkitIncludeDir)");
    defaults.define("Link", "AdditionalLibraryDirectories", "%(AdditionalLibraryDirectories);$(CudaToolkitLibDir)");
    if (release < Version{10, 1}) return;
    // The runtime is linked by default from 11.0, and not up to 10.0. No copy of the files between has been seen.
    std::string list = "%(AdditionalDependencies)";
    for (const std::string_view library : {"cudart.lib", "cudadevrt.lib"}) {
        list += ';';
        if (known_release >= Version{11, 0}) list += library;
        else list += possible_entry({library, origin}, "the release of the toolkit").str();
    }
    defaults.define("Link", "AdditionalDependencies", list);
}

std::optional<CudaImport> cuda_import_by_name(const Text& path, const xml::Element& import) {
    // Of a choice between whole paths, the last one stands for all.
    const Text last_choice = path.known() ? Text() : inside_possible_entry(path.split(';').back());
    const Text& named = last_choice.empty() ? path : last_choice;
    const auto written = version_in_integration_name(named.str());
    if (!written) return std::nullopt;
    const auto version = Version::parse(*written);
    if (!version && !written->empty() && is_known(*written)) return std::nullopt;

    const bool is_props = paths::has_extension(named.str(), ".props");
    CudaImport found = import_at(import, is_props ? CudaImport::Part::props : CudaImport::Part::targets);
    const auto offset = static_cast<std::size_t>(written->data() - named.str().data());
    found.version.origin = named.substr(offset, written->size()).origin();
    if (version && last_choice.empty()) found.version.value = version->without_patch();
    else if (!path.known()) found.unknown_because = unknown_cause(last_choice.empty() ? *written : path.str());
    found.lacks_version = written->empty();
    if (found.lacks_version) found.unknown_because = "the version of the CUDA import";
    found.computed =
        !found.origin.span.contains(found.version.origin.span) || text_of(found.version.origin.span) != *written;
    return found;
}

std::optional<CudaImport> cuda_import_by_content(const Script& script, const xml::Element& import) {
    const auto builds_cuda = [](const xml::Element& element) {
        return element.name == "Target" && element.attribute_string("Name") == "CudaBuild";
    };
    const auto defines_command = [](const xml::Element& element) {
        const xml::Element* definition = element.name == "ItemDefinitionGroup" ? element.child("CudaCompile") : nullptr;
        return definition != nullptr && definition->child("CommandLineTemplate") != nullptr;
    };
    const bool is_targets = std::ranges::any_of(script.root.children, builds_cuda);
    if (!is_targets && std::ranges::none_of(script.root.children, defines_command)) return std::nullopt;
    CudaImport found = import_at(import, is_targets ? CudaImport::Part::targets : CudaImport::Part::props);
    found.vendored = true;
    found.version = {version_of_copy(script), Origin::toolkit_default_at(import.span)};
    if (!found.version.value) found.unknown_because = installed_toolkit_cause;
    return found;
}

} // namespace cudagen::msbuild
