#include "formats/visual_studio/solution/solution_file.h"

#include "model/xml/document.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <unordered_map>

namespace cudagen::solution {
namespace {

bool is_cpp_project(std::string_view path) {
    return is_one_of_ignoring_case(paths::extension(path), {".vcxproj", ".vcproj"});
}

/// Gives each project its row of mappings.
void make_mapping_grid(SolutionFile& solution, const SourceFile& file) {
    constexpr std::size_t most = 1'000'000;
    if (solution.projects.size() * solution.configurations.size() > most)
        throw InputError(file.span(0, 0), fmt::format("the solution maps more than {} project configurations", most));
    for (ListedProject& project : solution.projects)
        project.mappings.resize(solution.configurations.size());
}

using IndexByName = std::unordered_map<std::string_view, std::size_t, CaselessHash, CaselessEqual>;

/// `key = value`, both trimmed.
struct Assignment {
    std::string_view line;
    std::string_view key;
    std::string_view value;
};

Assignment split_assignment(std::string_view line) {
    const std::size_t equals = std::min(line.find('='), line.size());
    return {line, trim(line.substr(0, equals)), trim(line.substr(std::min(equals + 1, line.size())))};
}

/// Collects the lines first, since dependencies and mappings name projects by GUID, in any order.
class SlnParser {
public:
    explicit SlnParser(const SourceFile& file) : file_(file) { solution_.path = file.path(); }

    SolutionFile parse() {
        refuse_merge_conflict(file_);
        bool has_header = false;
        for (const std::string_view line : split_words(file_.text(), "\r\n")) {
            has_header = has_header || icontains(line, "Microsoft Visual Studio Solution File");
            read_line(line);
        }
        if (!has_header)
            throw InputError(file_.span(0, 0), "this is no solution: the line with its format is missing (MSB5010)");
        make_mapping_grid(solution_, file_);
        for (const Assignment& mapping : mappings_)
            apply_mapping(mapping);
        for (const auto& [owner, dependency] : dependencies_)
            if (const auto found = by_guid_.find(dependency.value); found != by_guid_.end())
                solution_.projects[owner].dependencies.push_back({found->second, origin_of(dependency)});
        return std::move(solution_);
    }

private:
    [[nodiscard]] Origin origin_of(const Assignment& assignment) const {
        return {file_.span_of(assignment.value), file_.span_of(assignment.line)};
    }

    void read_line(std::string_view line) {
        if (istarts_with(line, "Project(")) return read_project(line);
        if (istarts_with(line, "ProjectSection(") || istarts_with(line, "GlobalSection(")) {
            const std::size_t open = line.find('(') + 1;
            section_ = trim(line.substr(open, line.find(')') - open));
        } else if (is_one_of_ignoring_case(line, {"EndProjectSection", "EndGlobalSection"})) {
            section_ = {};
        } else if (!section_.empty() && !line.starts_with('#')) {
            read_entry(split_assignment(line));
        }
    }

    /// The shorter section names are those of Visual Studio .NET 2003, whose configurations have no platform.
    void read_entry(const Assignment& entry) {
        if (is_one_of_ignoring_case(section_, {"ProjectConfigurationPlatforms", "ProjectConfiguration"})) {
            mappings_.push_back(entry);
        } else if (is_one_of_ignoring_case(section_, {"SolutionConfigurationPlatforms", "SolutionConfiguration"})) {
            if (!iequals(entry.key, "DESCRIPTION") &&
                by_configuration_.emplace(entry.value, by_configuration_.size()).second)
                solution_.configurations.emplace_back(entry.value);
        } else if (iequals(section_, "ProjectDependencies") && in_cpp_project_) {
            dependencies_.emplace_back(solution_.projects.size() - 1, entry);
        }
    }

    /// `Project("{type}") = "name", "path", "{guid}"`.
    void read_project(std::string_view line) {
        const auto parts = split(line, '"');
        if (parts.size() < 9)
            throw InputError(file_.span_of(line), "this line does not give a project's name, path and GUID (MSB5007)");
        const std::string_view path = trim(parts[5]);
        section_ = {};
        in_cpp_project_ = is_cpp_project(path);
        if (!in_cpp_project_) return;
        by_guid_.emplace(trim(parts[7]), solution_.projects.size());
        solution_.projects.push_back({paths::resolve(paths::parent(file_.path()), path),
                                      std::string(parts[3]),
                                      {file_.span_of(path), file_.span_of(line)}});
    }

    /// `{guid}.Debug|x64.ActiveCfg = Debug|Win32`, or `….Build.0`.
    void apply_mapping(const Assignment& mapping) {
        const std::size_t dot = mapping.key.find('.');
        const auto project = by_guid_.find(mapping.key.substr(0, dot));
        if (dot == std::string_view::npos || project == by_guid_.end()) return;
        const std::string_view rest = mapping.key.substr(dot + 1);
        const bool is_active = iends_with(rest, ".ActiveCfg");
        const std::string_view suffix = is_active ? ".ActiveCfg" : ".Build.0";
        if (!iends_with(rest, suffix)) return;
        const auto configuration = by_configuration_.find(rest.substr(0, rest.size() - suffix.size()));
        if (configuration == by_configuration_.end()) return;
        WrittenMapping& written = solution_.projects[project->second].mappings[configuration->second];
        if (is_active) written = {std::string(mapping.value), written.builds, origin_of(mapping)};
        else written.builds = true;
    }

    const SourceFile& file_;
    SolutionFile solution_;
    std::string_view section_;
    bool in_cpp_project_ = false;
    IndexByName by_guid_;
    IndexByName by_configuration_;
    std::vector<Assignment> mappings_;
    std::vector<std::pair<std::size_t, Assignment>> dependencies_;
};

std::vector<std::string> declared_names(const xml::Element& root, std::string_view kind,
                                        std::vector<std::string> otherwise) {
    constexpr std::size_t most = 1000;
    std::vector<std::string> names;
    for (const xml::Element& element : root.children_of("Configurations")) {
        if (element.name == kind) names.push_back(element.attribute_string("Name"));
        if (names.size() > most)
            throw InputError(element.start_tag, fmt::format("the solution has more than {} of <{}>", most, kind));
    }
    return names.empty() ? std::move(otherwise) : std::move(names);
}

/// `Solution="Debug|*"`; a part that is absent or `*` fits all.
bool rule_applies(const xml::Element& rule, std::string_view build_type, std::string_view platform) {
    const std::string pattern = rule.attribute_string("Solution");
    auto parts = split(pattern, '|');
    parts.resize(2);
    const auto fits = [](std::string_view part, std::string_view name) {
        return part.empty() || part == "*" || iequals(part, name);
    };
    return fits(parts[0], build_type) && fits(parts[1], platform);
}

/// Where no rule says otherwise, a C++ project is built under the solution's own names, with these exceptions.
std::string default_platform(std::string_view platform) {
    if (iequals(platform, "x86")) return "Win32";
    return std::string(is_one_of_ignoring_case(platform, {"Any CPU", "AnyCPU"}) ? "x64" : platform);
}

WrittenMapping mapping_of(const xml::Element& project, const Origin& listed_at, std::string_view configuration) {
    const std::size_t bar = configuration.rfind('|');
    const std::string_view own_type = configuration.substr(0, bar);
    const std::string_view own_platform = configuration.substr(bar + 1);
    std::string build_type(own_type);
    std::string platform = default_platform(own_platform);
    WrittenMapping mapping{.builds = true, .origin = listed_at};
    for (const xml::Element& rule : project.children) {
        if (!rule_applies(rule, own_type, own_platform)) continue;
        const xml::Attribute* target = rule.attribute("Project");
        const std::string value = target ? target->string() : "";
        if (rule.name == "Build") mapping.builds = !iequals(value, "false");
        if (!is_one_of(rule.name, {"BuildType", "Platform"}) || value.empty()) continue;
        if (rule.name == "Platform") platform = value == "*" ? own_platform : value;
        else build_type = value == "*" ? own_type : value;
        mapping.origin = {target->value_span, rule.span};
    }
    mapping.configuration = build_type + '|' + platform;
    return mapping;
}

void collect_projects(const xml::Element& parent, std::vector<const xml::Element*>& projects) {
    for (const xml::Element& element : parent.children) {
        if (element.name == "Folder") collect_projects(element, projects);
        if (element.name != "Project") continue;
        if (element.attribute("Path") == nullptr)
            throw InputError(element.start_tag, "<Project> lacks its Path attribute");
        if (is_cpp_project(element.attribute_string("Path"))) projects.push_back(&element);
    }
}

SolutionFile parse_slnx(const SourceFile& file) {
    const xml::Element root = xml::parse(file);
    if (root.name != "Solution")
        throw InputError(root.start_tag, fmt::format("the root element is <{}>, not <Solution>", root.name));
    SolutionFile solution{file.path()};
    const auto platforms = declared_names(root, "Platform", {"Any CPU"});
    for (const std::string& build_type : declared_names(root, "BuildType", {"Debug", "Release"}))
        for (const std::string& platform : platforms)
            solution.configurations.push_back(build_type + '|' + platform);

    std::vector<const xml::Element*> elements;
    collect_projects(root, elements);
    const std::string_view folder = paths::parent(file.path());
    std::unordered_map<std::string, std::size_t, CaselessHash, CaselessEqual> by_path;
    for (const xml::Element* element : elements) {
        const xml::Attribute& written = *element->attribute("Path");
        const std::string path = paths::resolve(folder, written.string());
        by_path.emplace(path, solution.projects.size());
        solution.projects.push_back({path, std::string(paths::stem(path)), {written.value_span, element->span}});
    }
    make_mapping_grid(solution, file);
    for (std::size_t index = 0; index < elements.size(); ++index) {
        ListedProject& project = solution.projects[index];
        for (std::size_t at = 0; at < project.mappings.size(); ++at)
            project.mappings[at] = mapping_of(*elements[index], project.origin, solution.configurations[at]);
        for (const xml::Element& child : elements[index]->children)
            if (child.name == "BuildDependency")
                if (const auto* needed = value_at(by_path, paths::resolve(folder, child.attribute_string("Project"))))
                    project.dependencies.push_back({*needed, Origin::at(child.span)});
    }
    return solution;
}

} // namespace

SolutionFile parse_solution(const SourceFile& file) {
    return paths::has_extension(file.path(), ".slnx") ? parse_slnx(file) : SlnParser(file).parse();
}

} // namespace cudagen::solution
