#include "workflows/upgrade/other_machine.h"

#include "linter/analysis/source/repairs/helpers.h"
#include "machine/installed_tools.h"
#include "source/unit.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cudagen::upgrading {
namespace {

bool may_mention(const List& arguments, std::string_view part) {
    return arguments.is_open() ||
           std::ranges::any_of(arguments.entries, [&](const Entry& entry) { return contains(entry.text, part); });
}

/// A macro that is out of view may stand for `extern`, so all its headers have to be known.
bool is_c_without_common(const Source& source) {
    return source.certain && source.compiler == Compiler::host && paths::extension(source.path) == ".c" &&
           !source.options->reads_c_as_cxx && source.code && source.code->complete &&
           !may_mention(source.options->arguments, "-fcommon");
}

struct VariableDefinition {
    const Source* source = nullptr;
    Span where;
    bool has_value = false;
};

/// As `int m;` in `int area(n, m) int n; int m; {`.
bool is_old_style_parameter(const source::Token* name) {
    while (!name->is_any("{(#=") && name->begin != name->end)
        ++name;
    return name->is('{') && name[-1].is(';');
}

bool defines_variable(const source::Global& global, const source::Outline& outline, const source::Unit& unit) {
    const source::Variable& variable = global.variable;
    const auto is_function_type = [](const source::Global* type) { return type->variable.constructed; };
    return variable.name->certain && !variable.name->from_macro && !variable.is_static && !variable.is_alias &&
           !variable.constructed && std::ranges::count(global.tokens, "__attribute__", &source::Token::text) == 0 &&
           std::ranges::none_of(unit.globals_named(variable.type), is_function_type) &&
           !is_old_style_parameter(source::layout_of(outline).token_at(variable.name->begin));
}

std::vector<VariableDefinition> variables_of(const Source& source) {
    std::vector<VariableDefinition> found;
    for (const auto& [outline, certain] : source.code->files)
        for (const source::Global& global : outline->globals)
            if (const source::Token& name = *global.variable.name;
                certain && defines_variable(global, *outline, *source.code))
                found.push_back(
                    {&source, outline->file->span(name.begin, name.end), !global.variable.initializer.empty()});
    return found;
}

void report_first_in(const Target& target, RuleContext& context) {
    std::map<std::string_view, VariableDefinition> first;
    Finding* finding = nullptr;
    for (const Source& source : target.sources) {
        if (!is_c_without_common(source)) continue;
        for (const VariableDefinition& definition : variables_of(source)) {
            const auto& [name, other] = *first.emplace(text_of(definition.where), definition).first;
            if (finding != nullptr || other.source->path == source.path || (other.has_value && definition.has_value))
                continue;
            finding =
                &context.report(Severity::error, definition.where, "common variables of " + target.name,
                                fmt::format("{} and {} both define {}, which GCC allowed up to version 9",
                                            paths::filename(other.source->path), paths::filename(source.path), name));
        }
    }
    if (finding == nullptr) return;
    finding->causes("the linker will stop with \"multiple definition\"")
        .advise("compile the C files with -fcommon, or write extern before all definitions but one");
    for (const Source& source : target.sources)
        if (is_c_without_common(source))
            finding->fix({.action = Intent::Action::append,
                          .subject = Intent::Subject::host_arguments,
                          .value = "-fcommon",
                          .target = &target,
                          .source = &source});
}

} // namespace

void report_common_variables(RuleContext& context, const Host& host) {
    std::vector<const Target*> targets;
    for (const Target& target : context.configuration.targets)
        if (target.certain && target.is_linked() && std::ranges::count_if(target.sources, is_c_without_common) > 1 &&
            !may_mention(target.link_arguments, "muldefs") && !may_mention(target.link_arguments, "allow-multiple"))
            targets.push_back(&target);
    if (targets.empty()) return;
    const std::vector<InstalledTool> compilers = find_unix_compilers(host);
    if (compilers.empty() || compilers.front().version < Version{10}) return;
    for (const Target* target : targets)
        report_first_in(*target, context);
}

} // namespace cudagen::upgrading
