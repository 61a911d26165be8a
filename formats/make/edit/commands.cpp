#include "formats/make/edit/commands.h"

#include "formats/make/edit/outline.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::make {
namespace {

using edit::CannotEdit;

bool ends_command(std::string_view word) {
    return is_one_of(word, {"&&", "||", "|", ";", "&"}) || word.starts_with('>') || word.starts_with("2>");
}

/// The assignment outside any conditional that gives a command its last word for which `fits` holds, if the variable's
/// name has one of `names` in it.
const WrittenLine* variable_with(const RecipeStep& step, const std::function<bool(std::size_t)>& fits,
                                 std::initializer_list<std::string_view> names, edit::EditContext& context) {
    for (std::size_t at = step.words.size() - 1; at > 0; --at) {
        const Text& word = step.words[at];
        const WrittenLine* line = word.known() && fits(at) ? line_at(word.origin(), context) : nullptr;
        if (line == nullptr || line->kind != Line::Kind::assignment || line->is_nested ||
            !context.is_editable(word.origin()))
            continue;
        const auto has = [&](std::string_view name) { return icontains(line->assignment.name.str(), name); };
        const auto is_own_word = [&](const Span& written) { return written.begin == word.origin().span.begin; };
        const Span value{line->span.file, line->assignment.op_span.end, line->span.end};
        if (std::ranges::any_of(names, has) && std::ranges::any_of(whole_words(value), is_own_word)) return line;
    }
    return nullptr;
}

/// Whether every command that takes words from this line may have one more.
bool serves_only(const WrittenLine& line, const std::function<bool(const RecipeStep&)>& may_change,
                 const Intent& intent) {
    return std::ranges::all_of(facts_of(*intent.configuration)->steps, [&](const RecipeStep& step) {
        return may_change(step) || !takes_from(step, line.span);
    });
}

void add_to_variable(const WrittenLine& line, const std::string& words, edit::EditContext& context) {
    const Span last = whole_words(line.span).back();
    context.draft.insert_after(last, separator_after(last, line.span) + words);
}

} // namespace

Steps compile_steps(const Intent& intent) {
    const bool concerns_host =
        intent.subject == Intent::Subject::include_folders || intent.subject == Intent::Subject::defines;
    Steps steps;
    for (const Source& source : intent.target->sources) {
        // A source stands for all that share its options.
        if (intent.source != nullptr ? source.options != intent.source->options
                                     : !concerns_host && source.compiler != Compiler::nvcc)
            continue;
        for (const RecipeStep* step : steps_that_compile(*facts_of(*intent.configuration), source, *intent.target))
            if (!has_item(steps, step)) steps.push_back(step);
    }
    if (steps.empty()) throw CannotEdit("no recipe compiles the files");
    return steps;
}

const RecipeStep& link_step(const Intent& intent) {
    const RecipeStep* step = step_that_links(*facts_of(*intent.configuration), *intent.target);
    if (step == nullptr) throw CannotEdit("no recipe links " + intent.target->name);
    return *step;
}

bool takes_from(const RecipeStep& step, const Span& part) {
    return std::ranges::any_of(step.words, [&](const Text& word) {
        const Span start = word.origin().span;
        return part.contains(edit::start_of(start)) && start.begin < part.end;
    });
}

std::vector<Span> written_words(const RecipeStep& step) {
    if (!step.line) throw CannotEdit("the command is one of make's built-in ones");
    std::vector<std::vector<Span>> commands(1);
    for (Span word : whole_words(step.line)) {
        const std::string_view text = text_of(word);
        if (text.ends_with(';')) --word.end;
        if (!ends_command(text)) commands.back().push_back(word);
        if (ends_command(text) || text.ends_with(';')) commands.emplace_back();
    }
    std::erase_if(commands, [](const auto& words) { return words.empty(); });
    if (commands.size() > 1)
        std::erase_if(commands, [&](const auto& words) {
            return !takes_from(step, {step.line.file, words.front().begin, words.back().end});
        });
    if (commands.size() != 1) throw CannotEdit("the command is not written out in its recipe");
    return commands.front();
}

Span word_before(const std::vector<Span>& words, std::initializer_list<std::string_view> wanted) {
    const auto found = std::ranges::find_if(words, [&](const Span& word) { return is_one_of(text_of(word), wanted); });
    return found == words.end() || found == words.begin() ? words.front() : found[-1];
}

void add_last(const RecipeStep& step, const std::string& words, const Intent& intent, edit::EditContext& context) {
    if (step.line) return context.draft.insert_after(written_words(step).back(), ' ' + words);
    const bool is_for_link = intent.subject != Intent::Subject::include_folders &&
                             intent.subject != Intent::Subject::defines && step.tool.step == ToolCommand::Step::link;
    add_at_end(makefile_of(step, intent), fmt::format("{} += {}", is_for_link ? "LDLIBS" : "CPPFLAGS", words), context);
}

void add_option(const Steps& steps, const std::string& option, const Intent& intent, edit::EditContext& context) {
    for (const RecipeStep* step : steps) {
        const auto is_option = [&](std::size_t at) {
            return step->words[at].str().starts_with('-') && !step->words[at - 1].str().starts_with("-X");
        };
        const auto may_change = [&](const RecipeStep& other) {
            const bool asks = has_item(steps, &other);
            return asks || (other.tool.tool == step->tool.tool && context.reach == edit::Reach::where_written);
        };
        const WrittenLine* variable = variable_with(*step, is_option, {"FLAG", "OPT"}, context);
        if (variable != nullptr && !icontains(variable->assignment.name.str(), "LD") &&
            serves_only(*variable, may_change, intent)) {
            add_to_variable(*variable, option, context);
            continue;
        }
        const std::vector<Span> words = step->line ? written_words(*step) : std::vector<Span>();
        const auto files = std::ranges::find_if(words, [](const Span& word) {
            return is_one_of(text_of(word), {"-c", "-dc", "-o", "$<", "$^"}) || text_of(word).ends_with(".cu");
        });
        if (files == words.end() || files == words.begin()) add_last(*step, option, intent, context);
        else context.draft.insert_after(files[-1], ' ' + option);
    }
}

void add_library(const RecipeStep& link, const std::string& words, const Intent& intent, edit::EditContext& context) {
    const auto is_library = [&](std::size_t at) {
        return at + 3 >= link.words.size() && link.words[at].str().starts_with("-l");
    };
    const auto may_change = [&](const RecipeStep& other) { return &other == &link || !other.tool.certain; };
    const WrittenLine* variable = variable_with(link, is_library, {"LIB", "LD"}, context);
    const bool ends_inputs = variable != nullptr && variable->span.contains(link.tool.inputs.back().origin.span);
    if (ends_inputs && serves_only(*variable, may_change, intent)) add_to_variable(*variable, words, context);
    else add_last(link, words, intent, context);
}

void add_line_before(const RecipeStep& step, const std::string& command, edit::EditContext& context) {
    if (!text_of(step.line).starts_with('\t')) throw CannotEdit("the command has no recipe line of its own");
    context.draft.insert_before(step.line, '\t' + command + '\n');
}

std::string as_recipe_word(std::string_view word) {
    if (word.find_first_of("'#\\\n") != std::string_view::npos)
        throw CannotEdit(fmt::format("{} needs quotes in a Makefile", word));
    const std::string doubled = replace_all(word, "$", "$$");
    return word.find_first_of(" \t\"$`;&|<>()*?") == std::string_view::npos ? doubled : '\'' + doubled + '\'';
}

const SourceFile& makefile_of(const RecipeStep& step, const Intent& intent) {
    for (const Span& span : {step.line, step.target.origin().span})
        if (span) return *span.file;
    return *intent.configuration->origin.span.file;
}

Span place_of(const RecipeStep& step, const Intent& intent) {
    const SourceFile& file = makefile_of(step, intent);
    return step.line ? step.line : file.span(file.text().size(), file.text().size());
}

} // namespace cudagen::make
