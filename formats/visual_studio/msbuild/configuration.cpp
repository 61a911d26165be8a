#include "formats/visual_studio/format.h"
#include "formats/visual_studio/msbuild/reader.h"
#include "formats/visual_studio/msbuild/target.h"
#include "model/source_kind.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "toolkit/host_compilers.h"
#include "toolkit/libraries.h"
#include "toolkit/toolkit_path.h"

#include <algorithm>
#include <utility>

namespace cudagen::msbuild {
namespace {

TargetKind kind_of(const Setting<std::string>& type) {
    if (!type.value) return TargetKind::unknown;
    if (is_one_of_ignoring_case(*type.value, {"", "Application"})) return TargetKind::executable;
    if (iequals(*type.value, "DynamicLibrary")) return TargetKind::shared_library;
    if (iequals(*type.value, "StaticLibrary")) return TargetKind::static_library;
    return is_one_of_ignoring_case(*type.value, {"Utility", "Makefile"}) ? TargetKind::utility : TargetKind::unknown;
}

int bits_of_platform(std::string_view platform) {
    if (is_one_of_ignoring_case(platform, {"Win32", "x86", "AnyCPU"})) return 32;
    return iequals(platform, "x64") ? 64 : 0;
}

/// VCToolsVersion 14.29.30133 is _MSC_VER 1929.
std::optional<int> msvc_of_tools_version(const std::string& written) {
    const auto version = Version::parse(written);
    return version && version->major == 14 && version->minor >= 10 ? 1900 + version->minor : 0;
}

std::optional<CRuntime> runtime_of_mfc(const std::string& use) {
    if (iequals(use, "Dynamic")) return CRuntime::md;
    return iequals(use, "Static") ? CRuntime::mt : CRuntime::none;
}

/// The .props, or else the .targets.
const CudaImport* leading_import(const Facts& facts) {
    const CudaImport* props = facts.find_import(CudaImport::Part::props);
    return props ? props : facts.find_import(CudaImport::Part::targets);
}

void name_toolkit(const Facts& facts, ToolkitUse& use) {
    const CudaImport* import = leading_import(facts);
    if (import == nullptr) return;
    use.origin = import->origin;
    use.named = import->version;
    const bool has_other_version = std::ranges::any_of(facts.cuda_imports, [&](const CudaImport& other) {
        return other.part == import->part && other.version.value != import->version.value;
    });
    if (has_other_version && !import->certain) use.named.value.reset();
    use.pinned = use.named.value && import->certain && !import->computed && !import->vendored;
}

ToolkitUse toolkit_use(const Evaluation& evaluation, const Setting<std::string>& toolset) {
    ToolkitUse use{.origin = Origin::build_default_at(evaluation.project.start_tag)};
    name_toolkit(evaluation.facts, use);
    const auto& chosen = evaluation.session.options.toolkit;
    using enum ToolkitUse::Basis;
    use.basis = chosen ? option : use.named.value ? project : assumed;
    use.version = chosen            ? *chosen
                  : use.named.value ? *use.named.value
                                    : newest_toolkit_for(find_toolset(toolset.value.value_or(""))).version;
    for (const std::string_view name :
         {"CudaToolkitCustomDir", "CudaToolkitDir", "CudaToolkitBinDir", "CudaToolkitNvccPath"}) {
        const Value* value = evaluation.properties.find(name);
        if (value != nullptr && !value->set_by.is_default() &&
            !has_item(evaluation.facts.lost_settings, name, &WrittenSetting::name))
            use.paths.append(Settings(evaluation).folders(name));
    }
    return use;
}

bool refers_to_toolkit(const Target& target) {
    const auto any_entry = [](const List& list, auto test) {
        return std::ranges::any_of(list.entries, [&](const Entry& entry) { return test(entry.text); });
    };
    const auto in_toolkit = [](const std::string& path) { return parse_toolkit_path(path).has_value(); };
    const auto of_toolkit = [](const std::string& input) { return find_cuda_library(library_name(input)) != nullptr; };
    const auto runs_nvcc = [](const std::string& line) { return icontains(line, "nvcc"); };
    const CompileOptions* last = nullptr;
    for (const Source& source : target.sources) {
        const bool is_built = source.compiler != Compiler::none;
        if (source.compiler == Compiler::nvcc || (is_built && is_cuda_source(source.path))) return true;
        if (std::exchange(last, source.options.get()) != last && any_entry(last->include_folders, in_toolkit))
            return true;
    }
    return any_entry(target.libraries, of_toolkit) || any_entry(target.library_folders, in_toolkit) ||
           any_entry(target.build_steps, runs_nvcc);
}

/// The value of `Name=value`.
std::string assigned_value(const Setting<std::string>& assignment) {
    const std::string text = assignment.value.value_or("");
    return std::string(trim(std::string_view(text).substr(text.find('=') + 1)));
}

std::vector<ProjectReference> references_of(const Evaluation& evaluation, Target& target) {
    std::vector<ProjectReference> references;
    for (const Item& item : evaluation.items) {
        if (!iequals(item.type, "ProjectReference")) continue;
        if (!is_known(item.path)) target.libraries.open(unknown_cause(item.path));
        if (!is_known(item.path) || !is_one_of_ignoring_case(paths::extension(item.path), {".vcxproj", ".vcproj"}))
            continue;
        const Settings settings(evaluation, item);
        // A static library that does not merge its references hands them on to whoever links it.
        const auto links = target.kind == TargetKind::static_library ? Setting<bool>{true, {}}
                                                                     : settings.flag("LinkLibraryDependencies", true);
        references.push_back({item.path, item.origin, item.doubt.empty() && links.value, !links.is(false),
                              assigned_value(settings.word("SetConfiguration")),
                              assigned_value(settings.word("SetPlatform"))});
    }
    return references;
}

Target target_of(const Evaluation& evaluation) {
    const Settings properties(evaluation);
    const auto type = properties.word("ConfigurationType");
    const std::string name = properties.word("ProjectName").value.value_or("");
    Target target{.name = name.empty() ? std::string(paths::stem(evaluation.file.path())) : name,
                  .kind = kind_of(type),
                  .origin = Origin::at(evaluation.project.start_tag),
                  .folder = evaluation.folder};
    target.c_runtime = runtime_library({evaluation, "ClCompile"});
    target.mfc = converted(properties.word("UseOfMfc"), runtime_of_mfc);
    target.device_link = Settings(evaluation, "CudaLink").flag("PerformDeviceLink");
    read_link_settings(evaluation, target);
    read_build_steps(evaluation, target);
    return target;
}

std::vector<Entry> other_items_of(const Evaluation& evaluation) {
    std::vector<Entry> items;
    for (const Item& item : evaluation.items)
        if (is_one_of_ignoring_case(item.type, {"ResourceCompile", "MASM", "NASM", "YASM", "Midl", "FxCompile"}) &&
            !Settings(evaluation, item).flag("ExcludedFromBuild").is(true))
            items.push_back({item.path, item.origin, item.doubt.empty() && is_known(item.path)});
    return items;
}

bool has_certain_cuda_items(const Evaluation& evaluation) {
    return std::ranges::any_of(evaluation.items, [&](const Item& item) {
        return iequals(item.type, "CudaCompile") && item.doubt.empty() &&
               Settings(evaluation, item).flag("ExcludedFromBuild").is(false);
    });
}

void note_unchecked(const Evaluation& evaluation, Configuration& configuration) {
    if (!configuration.uses_cuda) return;
    for (const std::string& reason : evaluation.unchecked)
        configuration.unchecked.push_back({reason});
    const CudaImport* import = leading_import(evaluation.facts);
    if (import != nullptr && configuration.toolkit.is_assumed() && !import->lacks_version)
        configuration.unchecked.push_back({depends_on("the CUDA version", import->unknown_because)});
}

} // namespace

void ReadProject::add_configuration(Evaluation& evaluation, std::string name, const Origin& declared_at) {
    const bool is_msbuild = project->build_system == &format();
    const Settings properties(evaluation);
    Facts& facts = evaluation.facts;
    Configuration configuration{.name = std::move(name), .origin = declared_at};
    configuration.bits = bits_of_platform(split(configuration.name, '|').back());
    configuration.optimised =
        converted(Settings(evaluation, "ClCompile").word("Optimization"), [](const std::string& level) {
            return std::optional(is_one_of_ignoring_case(level, {"MinSpace", "MaxSpeed", "Full"}));
        });
    configuration.toolset = properties.word("PlatformToolset");
    configuration.msvc_version = converted(properties.word("VCToolsVersion"), msvc_of_tools_version);
    configuration.toolkit = toolkit_use(evaluation, configuration.toolset);
    configuration.other_files = other_items_of(evaluation);
    facts.has_certain_cuda_items = has_certain_cuda_items(evaluation);
    facts.windows_sdk = properties.word("WindowsTargetPlatformVersion");

    Target& target = configuration.targets.emplace_back(target_of(evaluation));
    const bool builds_cuda =
        facts.has_unknown_import || !is_msbuild ||
        (facts.find_import(CudaImport::Part::props) && facts.find_import(CudaImport::Part::targets));
    const CompileContext context{evaluation, nearest_toolkit(configuration.toolkit.version),
                                 configuration.toolkit.origin.statement, is_msbuild && configuration.bits != 0};
    facts.effective_settings = read_sources(context, builds_cuda, target);
    configuration.uses_cuda = !facts.cuda_imports.empty() || refers_to_toolkit(target);
    note_unchecked(evaluation, configuration);

    connections.push_back(
        {references_of(evaluation, target), library_output(evaluation, target),
         !is_msbuild && !Settings(evaluation, "Link").flag("LinkLibraryDependencies", true).is(false)});
    if (is_msbuild) configuration.facts = std::make_shared<const Facts>(std::move(facts));
    project->configurations.push_back(std::move(configuration));
}

} // namespace cudagen::msbuild
