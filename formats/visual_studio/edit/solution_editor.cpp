#include "formats/visual_studio/edit/solution_editor.h"

#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::edit {
namespace {

/// `{GUID}.Debug|x86.Build.0 = Debug|Win32`, or `Debug|x86 = Debug|x86` with an empty project and kind.
struct MappingLine {
    std::string_view whole;
    std::string_view project;
    std::string_view kind;
    std::string_view value;
};

std::vector<MappingLine> lines_about(const SourceFile& file, const std::string& solution_configuration) {
    std::vector<MappingLine> lines;
    for (const std::string_view line : split_words(file.text(), "\r\n")) {
        const std::size_t equals = line.find('=');
        if (equals == std::string_view::npos) continue;
        const std::string_view key = trim(line.substr(0, equals));
        const std::string_view value = trim(line.substr(equals + 1));
        const std::string middle = "}." + solution_configuration + '.';
        if (iequals(key, solution_configuration)) lines.push_back({line, {}, {}, value});
        else if (const std::size_t at = ifind(key, middle); at != std::string_view::npos)
            lines.push_back({line, key.substr(0, at + 1), key.substr(at + middle.size()), value});
    }
    return lines;
}

bool is_about(const MappingLine& line, const SolutionMapping& mapping) {
    const Span& written = mapping.origin.span;
    return !line.project.empty() && icontains(written.file->line_at(written.begin), line.project);
}

void unmap_in_sln(const SolutionConfiguration& configuration, const SolutionMapping& mapping, const Configuration& kept,
                  Draft& draft) {
    const SourceFile& file = *mapping.origin.span.file;
    const std::vector<MappingLine> lines = lines_about(file, configuration.name);
    const bool builds_others = std::ranges::any_of(
        lines, [&](const MappingLine& line) { return !is_about(line, mapping) && istarts_with(line.kind, "Build"); });
    for (const MappingLine& line : lines) {
        if (builds_others && !is_about(line, mapping)) continue;
        if (builds_others && iequals(line.kind, "ActiveCfg")) draft.replace(file.span_of(line.value), kept.name);
        else draft.remove_statement(file.span_of(line.whole));
    }
}

/// Adds a rule to the project's element, where it overrides those before it.
void add_slnx_rule(const SolutionConfiguration& configuration, const SolutionMapping& mapping, std::string_view kind,
                   std::string_view value, EditContext& context) {
    const auto around = context.elements_around(mapping.origin.span);
    const auto project = std::ranges::find(around, "Project", &xml::Element::name);
    if (project == around.end()) throw CannotEdit("the solution does not say where it maps the project");
    context.new_elements.place(**project).child(kind, xml_attribute("Solution", configuration.name) +
                                                          xml_attribute("Project", value));
}

bool is_slnx(const SolutionMapping& mapping) { return paths::has_extension(mapping.origin.span.file->path(), ".slnx"); }

/// Makes a mapping pick the project configuration of that name.
void remap(const SolutionConfiguration& configuration, const SolutionMapping& mapping, const std::string& name,
           EditContext& context) {
    if (!mapping.origin.span) throw CannotEdit("the solution does not write its mapping out");
    const SourceFile& file = *mapping.origin.span.file;
    if (!is_slnx(mapping)) {
        for (const MappingLine& line : lines_about(file, configuration.name))
            if (is_about(line, mapping)) context.draft.replace(file.span_of(line.value), name);
        return;
    }
    const auto wanted = split(name, '|');
    const auto present = split(mapping.configuration->name, '|');
    if (wanted.front() != present.front()) add_slnx_rule(configuration, mapping, "BuildType", wanted.front(), context);
    if (wanted.back() != present.back()) add_slnx_rule(configuration, mapping, "Platform", wanted.back(), context);
}

void remap_configuration(const Intent& intent, EditContext& context) {
    for (const Solution& solution : context.workspace.solutions)
        for (const SolutionConfiguration& configuration : solution.configurations)
            for (const SolutionMapping& mapping : configuration.mappings)
                if (mapping.origin == intent.at && mapping.configuration == intent.configuration && intent.at.span)
                    remap(configuration, mapping, intent.value, context);
}

} // namespace

void unmap_configurations(const std::map<const Configuration*, const Configuration*>& kept_by_removed,
                          EditContext& context) {
    for (const Solution& solution : context.workspace.solutions)
        for (const SolutionConfiguration& configuration : solution.configurations)
            for (const SolutionMapping& mapping : configuration.mappings) {
                if (!kept_by_removed.contains(mapping.configuration)) continue;
                const Configuration& kept = *kept_by_removed.at(mapping.configuration);
                if (!mapping.origin.span)
                    throw CannotEdit(fmt::format("{} does not write its mapping out", solution.path));
                if (!is_slnx(mapping)) {
                    unmap_in_sln(configuration, mapping, kept, context.draft);
                    continue;
                }
                remap(configuration, mapping, kept.name, context);
                add_slnx_rule(configuration, mapping, "Build", "false", context);
            }
}

void remap_to_x64(const Project& project, EditContext& context) {
    for (const Solution& solution : context.workspace.solutions)
        for (const SolutionConfiguration& configuration : solution.configurations)
            for (const SolutionMapping& mapping : configuration.mappings)
                if (mapping.project == &project && mapping.configuration != nullptr &&
                    mapping.configuration->bits == 32)
                    remap(configuration, mapping, std::string(split(mapping.configuration->name, '|').front()) + "|x64",
                          context);
}

Intents without_remappings(const Intents& intents, EditContext& context) {
    Intents others;
    for (const Intent* intent : intents) {
        if (intent->subject == Subject::configuration && intent->action == Action::set)
            remap_configuration(*intent, context);
        else others.push_back(intent);
    }
    return others;
}

} // namespace cudagen::edit
