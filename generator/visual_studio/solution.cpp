#include "generator/visual_studio/solution.h"

#include "generator/description.h"
#include "generator/visual_studio/files.h"
#include "generator/visual_studio/layout.h"
#include "generator/visual_studio/xml_writer.h"
#include "model/edit/text_edit.h"
#include "model/xml/document.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::generator {
namespace {

constexpr std::string_view configurations_section = "GlobalSection(SolutionConfigurationPlatforms)";
constexpr std::string_view mappings_section = "GlobalSection(ProjectConfigurationPlatforms)";

/// Visual Studio starts the first project of a solution until the user picks another.
std::vector<const TargetDescription*> in_solution_order(const Description& description) {
    std::vector<const TargetDescription*> targets{&description.startup_target()};
    for (const TargetDescription& target : description.targets)
        if (&target != targets.front()) targets.push_back(&target);
    return targets;
}

/// `prefix` leads from the solution to the project's folder.
std::string sln_projects(const Description& description, std::string_view prefix) {
    std::string text;
    for (const TargetDescription* target : in_solution_order(description))
        text +=
            fmt::format("Project(\"{{8BC9CEB8-8B4A-11D0-8D11-00A0C91BC942}}\") = \"{}\", \"{}\", \"{}\"\nEndProject\n",
                        target->name, replace_all(std::string(prefix) + project_path(*target), "/", "\\"),
                        project_guid(description, *target));
    return text;
}

/// The project's platform for one of the solution's; empty if the project cannot be built there.
std::string_view platform_for(std::string_view solution_platform, const BuildSettings& settings) {
    if (is_one_of_ignoring_case(solution_platform, {"x64", "Any CPU", "Mixed Platforms"})) return "x64";
    const bool has_win32 = platforms_of(settings).front() == "Win32";
    return has_win32 && is_one_of_ignoring_case(solution_platform, {"Win32", "x86"}) ? "Win32" : "";
}

std::string_view configuration_for(std::string_view solution_configuration) {
    return icontains(solution_configuration, "debug") ? "Debug" : "Release";
}

std::string sln_mappings(const Description& description, const std::vector<std::string>& configurations) {
    std::string text;
    for (const TargetDescription* target : in_solution_order(description)) {
        for (const std::string& name : configurations) {
            const auto parts = split(name, '|');
            const std::string_view platform = platform_for(parts.back(), description.settings);
            const BuildVariant variant{configuration_for(parts.front()), platform.empty() ? "x64" : platform};
            const std::string key = fmt::format("\t\t{}.{}", project_guid(description, *target), name);
            text += fmt::format("{}.ActiveCfg = {}\n", key, variant.name());
            if (!platform.empty()) text += fmt::format("{}.Build.0 = {}\n", key, variant.name());
        }
    }
    return text;
}

std::vector<std::string> own_configurations(const BuildSettings& settings) {
    return transformed(variants_of(settings), &BuildVariant::name);
}

std::string sln_mappings_section(const Description& description, const std::vector<std::string>& configurations) {
    return fmt::format("\t{} = postSolution\n{}\tEndGlobalSection\n", mappings_section,
                       sln_mappings(description, configurations));
}

std::string sln_configuration_sections(const Description& description) {
    const std::vector<std::string> configurations = own_configurations(description.settings);
    std::string text = fmt::format("\t{} = preSolution\n", configurations_section);
    for (const std::string& name : configurations)
        text += fmt::format("\t\t{0} = {0}\n", name);
    return text + "\tEndGlobalSection\n" + sln_mappings_section(description, configurations);
}

std::string sln_header(const Toolset& edition) {
    std::string text = fmt::format("\xEF\xBB\xBF\nMicrosoft Visual Studio Solution File, Format Version {}.00\n",
                                   edition.year == 2010 ? 11 : 12);
    if (edition.year <= 2013) text += fmt::format("# Visual Studio {}\n", edition.year);
    else text += fmt::format("# Visual Studio {}{}\n", edition.year >= 2019 ? "Version " : "", edition.visual_studio);
    if (edition.year >= 2013)
        text += fmt::format("VisualStudioVersion = {}.0.0.0\nMinimumVisualStudioVersion = 10.0.40219.1\n",
                            edition.visual_studio);
    return text;
}

std::string write_sln(const Description& description) {
    const std::string text = sln_header(*description.settings.visual_studio.edition) + sln_projects(description, "") +
                             "Global\n" + sln_configuration_sections(description) +
                             "\tGlobalSection(SolutionProperties) = preSolution\n\t\tHideSolutionNode = FALSE\n"
                             "\tEndGlobalSection\nEndGlobal\n";
    return replace_all(text, "\n", "\r\n");
}

/// What a .slnx lists under <Configurations>.
struct SlnxDimensions {
    std::vector<std::string> build_types;
    std::vector<std::string> platforms;
};

void write_slnx_projects(XmlWriter& xml, const Description& description, std::string_view prefix,
                         const SlnxDimensions& dimensions) {
    for (const TargetDescription* target : in_solution_order(description)) {
        const std::string guid = to_lower(project_guid(description, *target));
        xml.open("Project",
                 {{"Path", std::string(prefix) + project_path(*target)}, {"Id", guid.substr(1, guid.size() - 2)}});
        for (const std::string& type : dimensions.build_types)
            if (type != configuration_for(type))
                xml.empty("BuildType", {{"Solution", type + "|*"}, {"Project", configuration_for(type)}});
        for (const std::string& platform : dimensions.platforms) {
            const std::string_view built = platform_for(platform, description.settings);
            if (built == platform) continue;
            xml.empty("Platform", {{"Solution", "*|" + platform}, {"Project", built.empty() ? "x64" : built}});
            if (built.empty()) xml.empty("Build", {{"Solution", "*|" + platform}, {"Project", "false"}});
        }
        xml.close();
    }
}

std::string write_slnx(const Description& description) {
    XmlWriter xml;
    xml.open("Solution");
    xml.open("Configurations");
    for (const std::string_view platform : platforms_of(description.settings))
        xml.empty("Platform", {{"Name", platform}});
    xml.close();
    write_slnx_projects(xml, description, "", {});
    return xml.finish() + "\r\n";
}

[[noreturn]] void refuse_solution(const SourceFile& solution, std::string_view problem) {
    throw Error(fmt::format("{}: {}", solution.path(), problem));
}

void refuse_taken_name(const SourceFile& solution, std::string_view existing, const Description& description) {
    for (const TargetDescription& target : description.targets)
        if (iequals(target.name, existing))
            refuse_solution(solution, fmt::format("it already has a project named {}", existing));
}

/// The places in a .sln where text goes. Each is the start of a line.
struct SlnOutline {
    Span global;
    Span end_of_global;
    Span end_of_configurations;
    Span after_configurations;
    Span end_of_mappings;
    std::vector<std::string> configurations;
    std::vector<std::string_view> project_names;
};

SlnOutline outline_of(const SourceFile& solution) {
    SlnOutline outline;
    std::string_view section;
    for (const std::string_view whole_line : split(solution.text(), '\n')) {
        const std::string_view line = trim(whole_line);
        const Span here = edit::start_of(solution.span_of(whole_line));
        if (outline.end_of_configurations && !outline.after_configurations) outline.after_configurations = here;
        if (line == "EndGlobalSection") {
            if (section.starts_with(configurations_section)) outline.end_of_configurations = here;
            if (section.starts_with(mappings_section)) outline.end_of_mappings = here;
            section = {};
        } else if (line.starts_with("GlobalSection(")) {
            section = line;
        } else if (section.starts_with(configurations_section) && contains(line, "|")) {
            outline.configurations.emplace_back(trim(split(line, '=').front()));
        } else if (const auto quoted = split(line, '"'); line.starts_with("Project(") && quoted.size() > 3) {
            outline.project_names.push_back(quoted[3]);
        }
        if (line == "Global") outline.global = here;
        if (line == "EndGlobal") outline.end_of_global = here;
    }
    return outline;
}

std::vector<edit::TextEdit> add_to_sln(const SourceFile& solution, const Description& description,
                                       const std::string& prefix) {
    const SlnOutline outline = outline_of(solution);
    if (!contains(solution.text(), "Microsoft Visual Studio Solution File") || !outline.global ||
        !outline.end_of_global)
        refuse_solution(solution, "this is not a complete Visual Studio solution");
    for (const std::string_view name : outline.project_names)
        refuse_taken_name(solution, name, description);
    std::vector<edit::TextEdit> edits{{outline.global, sln_projects(description, prefix)}};
    if (!outline.after_configurations) {
        edits.push_back({outline.end_of_global, sln_configuration_sections(description)});
        return edits;
    }
    std::vector<std::string> configurations = outline.configurations;
    const auto can_be_built = [&](const std::string& name) {
        return !platform_for(split(name, '|').back(), description.settings).empty();
    };
    if (std::ranges::none_of(configurations, can_be_built)) {
        for (const std::string& name : own_configurations(description.settings)) {
            configurations.push_back(name);
            edits.push_back({outline.end_of_configurations, fmt::format("\t\t{0} = {0}\n", name)});
        }
    }
    if (outline.end_of_mappings) edits.push_back({outline.end_of_mappings, sln_mappings(description, configurations)});
    else edits.push_back({outline.after_configurations, sln_mappings_section(description, configurations)});
    return edits;
}

std::vector<edit::TextEdit> add_to_slnx(const SourceFile& solution, const Description& description,
                                        const std::string& prefix) {
    const xml::Element root = xml::parse(solution);
    if (root.name != "Solution") refuse_solution(solution, "this is not a Visual Studio solution");
    SlnxDimensions dimensions;
    for (const xml::Element& child : root.children) {
        refuse_taken_name(solution, paths::stem(child.attribute_string("Path")), description);
        for (const xml::Element& inner : child.children) {
            refuse_taken_name(solution, paths::stem(inner.attribute_string("Path")), description);
            if (child.name != "Configurations") continue;
            if (inner.name == "BuildType") dimensions.build_types.push_back(inner.attribute_string("Name"));
            if (inner.name == "Platform") dimensions.platforms.push_back(inner.attribute_string("Name"));
        }
    }
    if (dimensions.platforms.empty()) dimensions.platforms = {"Any CPU"};
    XmlWriter xml;
    xml.open("Solution");
    write_slnx_projects(xml, description, prefix, dimensions);
    const std::string whole = replace_all(xml.finish(), "\r", "");
    if (text_of(root.span).ends_with("/>")) return {{root.span, whole}};
    const std::size_t first = whole.find('\n') + 1;
    return {{edit::start_of(root.end_tag), whole.substr(first, whole.rfind('<') - first)}};
}

} // namespace

std::string add_to_solution(const SourceFile& solution, const Description& description, const std::string& folder) {
    refuse_merge_conflict(solution);
    const std::string way = paths::relative(folder, paths::parent(solution.path()));
    const std::string prefix = way.empty() || way == "." ? "" : way + '/';
    const bool is_xml = paths::has_extension(solution.path(), ".slnx");
    return edit::apply_edits(is_xml ? add_to_slnx(solution, description, prefix)
                                    : add_to_sln(solution, description, prefix))
        .at(solution.path());
}

std::string write_solution(const Description& description) {
    return paths::has_extension(solution_path(description), ".slnx") ? write_slnx(description) : write_sln(description);
}

} // namespace cudagen::generator
