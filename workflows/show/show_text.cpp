#include "model/text.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/encoding.h"
#include "support/text/strings.h"
#include "workflows/show/build_summary.h"
#include "workflows/show/show.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::show {
namespace {

std::string quoted_if_needed(const std::string& argument) {
    return argument.find_first_of(" \t\"&|<>;") == std::string::npos ? argument
                                                                     : '"' + replace_all(argument, "\"", "\\\"") + '"';
}

std::string as_words(const std::vector<std::string>& words) { return join(transformed(words, quoted_if_needed), " "); }

class ConfigurationPrinter {
public:
    ConfigurationPrinter(const Configuration& configuration, std::string_view folder, std::string& text)
        : configuration_(configuration), folder_(folder), text_(text) {}

    void print() {
        line(1, configuration_.name);
        print_fields(2, fields_of(configuration_));
        for (const Target& target : configuration_.targets)
            if (!target.sources.empty() || target.is_linked()) print_target(target);
        for (const Unchecked& unchecked : configuration_.unchecked)
            line(2, "not known: " + unchecked.reason);
    }

private:
    void line(std::size_t depth, std::string_view content) {
        text_.append(2 * depth, ' ').append(printable(content)).append("\n");
    }

    void print_field(std::size_t depth, const Field& field) {
        std::string label = replace_all(field.name, "_", " ");
        const auto row = [&](const std::string& values, const std::string& origin) {
            line(depth,
                 fmt::format("{:<17}{}", label, origin.empty() ? values : fmt::format("{:<36} [{}]", values, origin)));
            label.clear();
        };
        for (const auto& [origin, values] : by_origin(field, configuration_, folder_))
            row(as_words(values), origin);
        if (!field.open_because.empty())
            row(field.shown.empty() ? "not known: it depends on " + field.open_because
                                    : "there may be more: that depends on " + field.open_because,
                "");
    }

    void print_fields(std::size_t depth, const std::vector<Field>& fields) {
        for (const Field& field : fields)
            if (field.is_noteworthy) print_field(depth, field);
    }

    /// Sources with the same options are listed together, above those options.
    void print_target(const Target& target) {
        line(2, fmt::format("{} ({}{})", readable(target.name), replace_all(name_of(target.kind), "-", " "),
                            target.certain ? "" : ", under a condition that is not known"));
        print_fields(3, fields_of(target, configuration_, folder_));
        std::vector<std::vector<const Source*>> groups;
        for (const Source& source : target.sources) {
            if (source.excluded || (source.compiler == Compiler::none && !paths::has_extension(source.path, ".cu")))
                continue;
            const auto group = std::ranges::find_if(groups, [&](const auto& other) {
                return other.front()->options == source.options && other.front()->compiler == source.compiler;
            });
            (group == groups.end() ? groups.emplace_back() : *group).push_back(&source);
        }
        for (const auto& group : groups)
            print_sources(group);
    }

    void print_sources(const std::vector<const Source*>& sources) {
        const Source& first = *sources.front();
        for (const Source* source : sources)
            line(3, fmt::format("{} ({}{})", shown_path(source->path, folder_),
                                first.compiler == Compiler::none ? "not built" : name_of(first.compiler),
                                source->certain ? "" : ", under a condition that is not known"));
        print_fields(4, fields_of(first, configuration_, folder_));
        if (first.compiler != Compiler::nvcc) return;
        for (const Source* source : sources)
            line(4,
                 fmt::format("{:<17}{}", source == &first ? "command" : "", as_words(shown_command(*source, folder_))));
    }

    const Configuration& configuration_;
    std::string_view folder_;
    std::string& text_;
};

} // namespace

std::string as_text(const Workspace& workspace, std::string_view folder) {
    std::string text;
    for (const auto& project : workspace.projects) {
        if (!project->requested || project->configurations.empty()) continue;
        text.append(text.empty() ? "" : "\n").append(printable(paths::relative(project->path, folder))).append("\n");
        for (const Configuration& configuration : project->configurations)
            ConfigurationPrinter(configuration, folder, text).print();
    }
    return text;
}

} // namespace cudagen::show
