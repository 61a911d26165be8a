#include "formats/make/edit/editor.h"

#include "formats/make/edit/commands.h"
#include "formats/make/edit/intents.h"
#include "formats/make/edit/outline.h"
#include "model/edit/rewrite.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::make {
namespace {

using edit::Action;
using edit::Statement;
using edit::Subject;
using edit::TextEdit;

bool can_edit(const Intent& intent) {
    using enum Intent::Subject;
    constexpr std::array unknown_to_make{linker_bits, toolset, compiler, object_file, configuration};
    return !has_item(unknown_to_make, intent.subject);
}

std::string spell(const Intent& intent) {
    return intent.subject == Subject::libraries ? "-l" + intent.value : as_recipe_word(intent.value);
}

void remove_entry(const Origin& entry, const Statement& /*statement*/, edit::Draft& draft) {
    draft.replace(entry.span, "");
}

/// The option of nvcc that gives a setting the intent's value.
std::string option_for(const Intent& intent) {
    const bool adds = intent.action == Action::append || intent.action == Action::set;
    switch (adds ? intent.subject : Subject::text) {
    case Subject::nvcc_arguments: return intent.value;
    case Subject::host_arguments:
        return intent.source != nullptr && is_without_nvcc(*intent.source) ? intent.value
                                                                           : "-Xcompiler=" + intent.value;
    case Subject::defines: return "-D" + intent.value;
    case Subject::cuda_standard: return "-std=c++" + intent.value;
    case Subject::cuda_c_runtime: return "-Xcompiler=/" + intent.value;
    case Subject::relocatable: return "-rdc=" + intent.value;
    case Subject::position_independent: return "-Xcompiler=-fPIC";
    default: throw edit::CannotEdit("the value is not written out");
    }
}

void make_output_folders(const Intent& intent, edit::EditContext& context) {
    const Facts& facts = *facts_of(*intent.configuration);
    for (const MissingFolder& missing : facts.missing_folders) {
        const RecipeStep& step = facts.steps[missing.step];
        const std::string& output = step.tool.output.text;
        const bool writes_target =
            paths::parent(paths::normalize(output)) == paths::parent(paths::normalize(step.target.str()));
        add_line_before(step, "@mkdir -p " + (writes_target ? "$(@D)" : as_recipe_word(paths::parent(output))),
                        context);
    }
}

bool reaches_other_compilers(const Intent& intent) {
    return std::ranges::any_of(facts_of(*intent.configuration)->steps, [&](const RecipeStep& step) {
        return step.tool.tool != Tool::nvcc && step.tool.step != ToolCommand::Step::none &&
               takes_from(step, intent.at.span);
    });
}

/// Leaves a shared variable as it is, and changes the word where nvcc's recipes refer to it.
void change_for_nvcc_alone(const Intent& intent, edit::EditContext& context) {
    const std::string reference = fmt::format("$({})", context.statement_of(intent).variable);
    const std::string word = intent.action == Action::remove ? "" : as_recipe_word(intent.value);
    for (const RecipeStep& step : facts_of(*intent.configuration)->steps) {
        if (step.tool.tool != Tool::nvcc || !takes_from(step, intent.at.span)) continue;
        const std::vector<Span> words = written_words(step);
        const Span* written = first_where(words, [&](const Span& one) { return contains(text_of(one), reference); });
        if (written == nullptr || (word + intent.old_value).find_first_of(",%()") != std::string::npos)
            throw edit::CannotEdit("the C++ compiler gets the same variable");
        context.draft.replace(*written, fmt::format("$(patsubst {},{},{})", intent.old_value, word, text_of(*written)));
    }
}

/// False if the value is not written in a form that can be changed.
bool rewrite(const Intent& intent, edit::EditContext& context) {
    if (intent.action == Action::append || !context.is_editable(intent.at)) return false;
    const bool is_folder = intent.subject == Subject::include_folders || intent.subject == Subject::library_folders;
    if (is_folder && intent.value.starts_with(toolkit_root()) && parse_toolkit_path(intent.old_value) &&
        parse_toolkit_path(intent.old_value)->rest == parse_toolkit_path(intent.value)->rest) {
        unpin_toolkit(intent, context);
        return true;
    }
    // A later option overrides one that other commands share.
    const bool is_for_nvcc = !is_folder && intent.subject != Subject::libraries && intent.subject != Subject::defines;
    const bool is_shared = is_for_nvcc && reaches_other_compilers(intent);
    if (intent.action == Action::set && (is_shared || context.reach == edit::Reach::point_of_use)) return false;
    if (is_shared) {
        change_for_nvcc_alone(intent, context);
        return true;
    }
    const std::optional<edit::Rewrite> change = edit::rewrite_for(intent, context);
    if (change) change->add_to(context.draft, intent, context);
    return change.has_value();
}

void set_option(const Intent& intent, edit::EditContext& context) {
    const std::string option = as_recipe_word(option_for(intent));
    if (intent.action == Action::set && intent.at.is_written() && intent.subject == Subject::cuda_standard)
        for (const RecipeStep* step : compile_steps(intent))
            add_last(*step, option, intent, context);
    else add_option(compile_steps(intent), option, intent, context);
    const bool needs_device_link = intent.subject == Subject::relocatable && intent.target->is_linked();
    if (needs_device_link && (intent.target->nvcc_link_options || intent.target->device_link.is(false)))
        link_device_code(intent, context);
}

void add_include_folder(const Intent& intent, edit::EditContext& context) {
    for (const RecipeStep* step : compile_steps(intent))
        if (step->tool.tool != Tool::nvcc || !parse_toolkit_path(intent.value))
            add_last(*step, "-I" + spell_path(intent.value, place_of(*step, intent), context), intent, context);
}

void carry_out(const Intent& intent, const edit::Intents& all, edit::EditContext& context) {
    switch (intent.subject) {
    case Subject::architectures:
    case Subject::cuda_support: return;
    case Subject::sources: return add_source(intent, context);
    case Subject::order: return move_library_last(intent, context);
    case Subject::build_steps: return make_output_folders(intent, context);
    case Subject::device_link: return link_device_code(intent, context);
    default: break;
    }
    if (rewrite(intent, context)) return;
    const bool appends = intent.action == Action::append;
    if (appends && intent.subject == Subject::libraries) link_library(intent, all, context);
    else if (appends && intent.subject == Subject::library_folders) search_folder(intent.value, intent, context);
    else if (appends && intent.subject == Subject::include_folders) add_include_folder(intent, context);
    else set_option(intent, context);
}

/// Replaces the deletions of the values from `first` up to `end` by one edit.
void remove_run(const Statement& statement, std::size_t first, std::size_t end, std::vector<TextEdit>& edits) {
    const auto& values = statement.values;
    Span run{statement.span.file, values[first].span.begin, values[end - 1].span.end};
    std::erase_if(edits, [&](const TextEdit& edit) { return edit.text.empty() && run.contains(edit.span); });
    // What is added after the run takes its place.
    const auto added = std::ranges::find(edits, edit::end_of(run), &TextEdit::span);
    if (added != edits.end()) {
        *added = {run, added->text.substr(added->text.find_first_not_of(" \t\n\\"))};
        return;
    }
    const bool has_next = end < values.size();
    const bool ends_line = !has_next || contains(text_of({run.file, run.end, values[end].span.begin}), "\n");
    if (first == 0 && !has_next && statement.kind == Statement::Kind::appends &&
        !contains(text_of(statement.span), "#"))
        run = edit::with_own_lines(statement.span);
    else if (has_next && (first == 0 || !ends_line)) run.end = values[end].span.begin;
    else if (first > 0) run.begin = values[first - 1].span.end;
    edits.push_back({run, ""});
}

/// Widens the edits that delete whole words over the blanks and continuations that those leave behind.
void close_gaps(std::vector<TextEdit>& edits, const Project& project, edit::ParsedFiles& files) {
    std::vector<Span> deleted;
    std::vector<const Statement*> statements;
    for (const TextEdit& edit : edits) {
        if (!edit.text.empty()) continue;
        deleted.push_back(edit.span);
        for (const Statement& statement : files.outline(*edit.span.file, project))
            if (statement.span.contains(edit.span) && !has_item(statements, &statement))
                statements.push_back(&statement);
    }
    const auto is_deleted = [&](const Statement::Value& value) {
        return std::ranges::any_of(deleted, [&](const Span& span) { return span.contains(value.span); });
    };
    for (const Statement* statement : statements) {
        const auto& values = statement->values;
        for (auto first = values.begin(); (first = std::find_if(first, values.end(), is_deleted)) != values.end();) {
            const auto end = std::find_if_not(first, values.end(), is_deleted);
            remove_run(*statement, static_cast<std::size_t>(first - values.begin()),
                       static_cast<std::size_t>(end - values.begin()), edits);
            first = end;
        }
    }
}

void edit_makefiles(const edit::Intents& intents, edit::EditContext& context) {
    edit::Draft others = std::exchange(context.draft, {});
    edit::Intents architectures;
    for (const Intent* intent : intents) {
        if (intent->subject == Subject::architectures) architectures.push_back(intent);
        carry_out(*intent, intents, context);
    }
    for (const auto& [target, group] : edit::grouped(architectures, [](const Intent& intent) { return intent.target; }))
        edit_architectures(group, context);

    std::vector<TextEdit> edits = context.draft.finish();
    close_gaps(edits, *intents.front()->project, context);
    context.draft = std::move(others);
    for (TextEdit& change : edits)
        context.draft.replace(change.span, std::move(change.text));
}

} // namespace

const edit::Editor& editor() {
    static constexpr edit::Editor definition{.edit = edit_makefiles,
                                             .can_edit = can_edit,
                                             .outline = outline,
                                             .spell = spell,
                                             .remove_entry = remove_entry,
                                             .move_toolkit = move_toolkit,
                                             .extends = "Makefile"};
    return definition;
}

} // namespace cudagen::make
