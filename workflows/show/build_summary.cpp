#include "workflows/show/build_summary.h"

#include "model/nvcc_command.h"
#include "model/text.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"
#include "toolkit/toolkit_path.h"

#include <array>
#include <functional>

namespace cudagen::show {
namespace {

Field single(std::string name, Json value, const Origin& origin, bool is_noteworthy) {
    std::string text = value.is_null() ? "unknown" : value.string();
    if (value.kind() == Json::Kind::boolean) text = value.boolean() ? "yes" : "no";
    if (value.kind() == Json::Kind::integer) text = std::to_string(value.integer());
    return {
        .name = std::move(name), .value = std::move(value), .shown = {{text, origin}}, .is_noteworthy = is_noteworthy};
}

Field flag(std::string name, const Setting<bool>& setting) {
    return single(std::move(name), setting.value, setting.origin, !setting.is(false));
}

Field list(std::string name, const List& values,
           const std::function<std::string(const std::string&)>& spell = std::identity()) {
    Field field{.name = std::move(name), .is_list = true, .open_because = values.open_because};
    std::vector<std::string> texts;
    for (const Entry& entry : values.entries) {
        if (!entry.certain && field.open_because.empty()) field.open_because = "a condition that is not known";
        if (!entry.certain) continue;
        add_unique(texts, spell(entry.text));
        if (texts.size() > field.shown.size()) field.shown.push_back({texts.back(), entry.origin});
    }
    field.value = texts;
    field.is_noteworthy = !texts.empty() || !field.open_because.empty();
    return field;
}

Field path_list(std::string name, const List& values, std::string_view folder) {
    return list(std::move(name), values, [&](const std::string& path) { return shown_path(path, folder); });
}

Field architectures_field(const Architectures& architectures) {
    List names{.open_because = architectures.open_because};
    for (const ArchitectureEntry& entry : architectures.entries)
        names.entries.push_back({entry.code.str(), entry.origin, entry.certain});
    if (architectures.native) names.entries.push_back({"native", architectures.origin});
    Field field = list("architectures", names);
    if (field.shown.empty() && !field.open_because.empty()) field.value = Json();
    return field;
}

Field c_runtime_field(const Setting<CRuntime>& runtime) {
    const Json name =
        runtime.value ? Json(runtime.is(CRuntime::none) ? "none" : cudagen::name_of(*runtime.value)) : Json();
    return single("runtime", name, runtime.origin, !runtime.is(CRuntime::none));
}

/// "CMakeLists.txt:12", or words such as "default".
std::string shown_origin(const Origin& origin, const Configuration& configuration, std::string_view folder) {
    if (origin.kind == Origin::Kind::command_line) return "command line or cudagen.toml";
    if (origin.kind == Origin::Kind::toolkit_default) return "default of CUDA " + configuration.toolkit.version.str();
    return origin.kind == Origin::Kind::build_default ? "default" : describe_place(origin.span, folder);
}

} // namespace

std::string_view name_of(TargetKind kind) {
    constexpr std::array<std::string_view, 7> names{
        "executable", "shared-library", "static-library", "object-library", "interface-library", "utility", "unknown"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Compiler compiler) {
    constexpr std::array<std::string_view, 4> names{"nvcc", "host", "custom", "none"};
    return names.at(static_cast<std::size_t>(compiler));
}

std::string shown_path(std::string_view path, std::string_view folder) {
    if (const std::size_t end = path.find('>'); path.starts_with('<') && end != std::string_view::npos)
        return std::string("$(").append(path.substr(1, end - 1)).append(")").append(readable(path.substr(end + 1)));
    // A way up to the root would say less than the path itself.
    const bool shares_a_folder = paths::is_inside(path, folder.substr(0, folder.find('/', folder.find('/') + 1)));
    return readable(shares_a_folder ? paths::relative(path, folder) : std::string(path));
}

std::vector<ValuesOfOrigin> by_origin(const Field& field, const Configuration& configuration, std::string_view folder) {
    std::vector<ValuesOfOrigin> groups;
    for (const ShownValue& value : field.shown) {
        std::string origin = shown_origin(value.origin, configuration, folder);
        if (groups.empty() || groups.back().origin != origin) groups.push_back({std::move(origin)});
        groups.back().values.push_back(value.text);
    }
    return groups;
}

std::vector<std::string> shown_command(const Source& source, std::string_view folder) {
    std::vector<std::string> command;
    for (const std::string& argument : nvcc_command(source)) {
        if (argument.starts_with("-I")) {
            const auto toolkit = parse_toolkit_path(argument.substr(2));
            if (!toolkit || toolkit->written_out || toolkit->rest != "include")
                command.push_back("-I" + shown_path(argument.substr(2), folder));
        } else {
            const bool is_path = argument == source.path || (!command.empty() && command.back() == "-o");
            command.push_back(is_path ? shown_path(argument, folder) : argument);
        }
    }
    return command;
}

std::vector<Field> fields_of(const Configuration& configuration) {
    const ToolkitUse& toolkit = configuration.toolkit;
    const bool is_known = configuration.uses_cuda && !toolkit.is_assumed();
    const Origin origin =
        toolkit.basis == ToolkitUse::Basis::option ? Origin{.kind = Origin::Kind::command_line} : toolkit.named.origin;
    std::vector<Field> fields{single("toolkit", is_known ? Json(toolkit.version.str()) : Json(), origin, is_known)};
    if (configuration.uses_cuda && toolkit.is_assumed())
        fields.push_back(single("assumed_toolkit", toolkit.version.str(), {}, true));
    if (!configuration.toolset.is(""))
        fields.push_back(single("toolset", configuration.toolset.value, configuration.toolset.origin, true));
    return fields;
}

std::vector<Field> fields_of(const Target& target, const Configuration& configuration, std::string_view folder) {
    List libraries = target.libraries;
    for (const Source& source : target.sources)
        append_all(libraries.entries, source.pragma_libraries.entries);
    List dependencies;
    for (const Dependency& dependency : target.dependencies)
        if (dependency.links)
            dependencies.entries.push_back({dependency.target->name, dependency.origin, dependency.certain});
    std::vector<Field> fields{
        list("libraries", libraries, [](const std::string& input) { return library_name(input); }),
        path_list("library_folders", target.library_folders, folder), list("dependencies", dependencies),
        flag("device_link", target.device_link)};
    if (configuration.is_windows()) fields.push_back(c_runtime_field(target.c_runtime));
    return fields;
}

std::vector<Field> fields_of(const Source& source, const Configuration& configuration, std::string_view folder) {
    if (source.compiler != Compiler::nvcc && source.compiler != Compiler::host) return {};
    const CompileOptions& options = *source.options;
    std::vector<Field> fields;
    if (source.compiler == Compiler::nvcc)
        fields = {architectures_field(options.architectures), flag("relocatable", options.relocatable),
                  flag("device_debug", options.device_debug)};
    if (configuration.is_windows()) fields.push_back(c_runtime_field(options.c_runtime));
    if (!options.standard.is(0))
        fields.push_back(single("standard", options.standard.value, options.standard.origin, true));
    fields.push_back(list("defines", options.defines));
    fields.push_back(path_list("include_folders", options.include_folders, folder));
    fields.push_back(list("options", options.arguments));
    return fields;
}

} // namespace cudagen::show
