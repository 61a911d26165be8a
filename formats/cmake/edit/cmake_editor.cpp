#include "formats/cmake/edit/cmake_editor.h"

#include "formats/cmake/edit/commands.h"
#include "formats/cmake/edit/scope.h"
#include "formats/cmake/edit/toolkit_access.h"
#include "model/edit/architecture_syntax.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <utility>

namespace cudagen::edit {
namespace {

std::string cmake_spelling(const Intent& intent) {
    if (intent.subject == Subject::libraries) return cmake_library(intent);
    if (intent.subject == Subject::library_folders || intent.subject == Subject::include_folders)
        return cmake_folder(intent);
    if (is_one_of(intent.value, {"true", "false"})) return intent.value == "true" ? "ON" : "OFF";
    return intent.value;
}

void remove_cmake_entry(const Origin& entry, const Statement& statement, Draft& draft) {
    const Statement::Value* value = statement.value_at(entry.span);
    if (value != nullptr && value != statement.values.data() && value->span.begin == entry.span.begin &&
        is_one_of(text_of(value[-1].span), {"debug", "optimized"}))
        throw CannotEdit("the entry belongs to a debug or optimized keyword");
    // Elsewhere an empty string has to stay, to hold the argument's place.
    const Span wider{entry.span.file, entry.span.begin - 1, entry.span.end + 1};
    const bool with_quotes = is_one_of(statement.name, {"target_link_libraries", "target_compile_options", "list"}) &&
                             value != nullptr && value->quoted && text_of(wider).starts_with('"') &&
                             text_of(wider).ends_with('"');
    draft.remove_entry(with_quotes ? wider : entry.span, statement);
}

bool append_cmake_architectures(const Span& entry, const Statement& statement, const std::vector<std::string>& values,
                                Draft& draft) {
    const ArchitectureSyntax syntax = syntax_of(text_of(entry));
    if (syntax != ArchitectureSyntax::flag && syntax != ArchitectureSyntax::number) return false;
    const bool is_flag = syntax == ArchitectureSyntax::flag;
    const bool is_quoted = statement.value_at(entry) != nullptr && statement.value_at(entry)->quoted;
    // Flags are either one string of words or a list.
    const bool is_words = statement.find("CMAKE_CUDA_FLAGS") || statement.find("SHELL:") ||
                          contains(text_of(entry), " ") || entry.file->text()[entry.begin - 1] == ' ';
    const bool takes_many = !is_quoted && (is_flag || is_one_of(statement.name, {"set", "list", "set_property"}));
    const char separator = takes_many || (is_flag && is_words) ? ' ' : ';';
    std::string text;
    for (const std::string& value : values)
        text += separator + (is_flag ? as_gencode_flags(value, separator) : as_cmake_architecture(value));
    if (!is_quoted && !takes_many) {
        draft.insert_before(entry, "\"");
        text += '"';
    }
    draft.insert_after(entry, std::move(text));
    return true;
}

/// Makes an entry depend on language, system or build type, in a command that takes generator expressions.
bool rewrite_conditionally(const Rewrite& rewrite, const Intents& intents, EditContext& context) {
    const Intent& first = *intents.front();
    const std::vector<User> users = context.users.of(first.subject, first.at);
    Scope scope = Scope::of(intents, users);
    if (first.subject == Subject::device_debug) scope.debug = false;
    const auto is_served = [&](const User& user) {
        return !scope.covers(user) || has_item(intents, user.target, &Intent::target);
    };
    const Statement& statement = context.statement_of(first);
    const Span entry = whole_entry(first.at.span, statement);
    if (!is_one_of(statement.name, {"target_compile_options", "add_compile_options", "target_compile_definitions",
                                    "target_link_libraries"}) ||
        !entry.contains(rewrite.at.span) || !std::ranges::all_of(users, is_served) || scope.condition().empty() ||
        text_of(entry).find_first_of(" \"") != std::string_view::npos)
        return false;
    const auto escaped = [](std::string_view text) { return replace_all(text, ",", "$<COMMA>"); };
    std::string changed(text_of(entry));
    changed.replace(rewrite.at.span.begin - entry.begin, text_of(rewrite.at.span).size(), rewrite.text.value_or(""));
    if (changed.empty() && scope.debug == false && !scope.windows)
        context.draft.replace(entry, fmt::format("$<$<CONFIG:Debug>:{}>", text_of(entry)));
    else
        context.draft.replace(
            entry, fmt::format("$<IF:{},{},{}>", scope.condition(), escaped(changed), escaped(text_of(entry))));
    return true;
}

/// Where an addition to Debug's flags lasts: after `statement`, and after what sets them anew in its file.
Span after_debug_flags_are_set(const Span& statement, bool for_find_cuda, EditContext& context) {
    const std::string_view variable = for_find_cuda ? "CUDA_NVCC_FLAGS_DEBUG" : "CMAKE_CUDA_FLAGS_DEBUG";
    const auto sets_them = [&](const cmake::Command& command) {
        if (command.name == "set") return command.word(0) == variable;
        return !for_find_cuda && is_one_of(command.name, {"project", "enable_language"}) &&
               has_argument(command, "CUDA");
    };
    const cmake::Command* own = command_at(statement, context);
    if (own == nullptr) return statement;
    const auto& commands = commands_of(*statement.file, context);
    Span place = statement;
    bool is_pending = false;
    bool is_in_block = true;
    for (const cmake::Command& later : std::span(own + 1, std::to_address(commands.end()))) {
        // FindCUDA has read its variables by the time that it declares a target.
        if (for_find_cuda && later.name.starts_with("cuda_")) break;
        is_in_block = is_in_block && later.depth >= own->depth;
        is_pending = is_pending || sets_them(later);
        if (is_in_block && later.depth == own->depth && later.partner == 0 && std::exchange(is_pending, false))
            place = later.span;
    }
    if (is_pending) throw CannotEdit(fmt::format("{} is set further down, so Debug would lose -G", variable));
    return place;
}

/// Changes a flag in a variable that configurations share, in ways that leave the others as they were.
bool rewrite_flag_variable(const Rewrite& rewrite, const Intent& intent, EditContext& context) {
    const std::string_view variable = context.statement_of(intent).variable;
    const bool for_find_cuda = variable.starts_with("CUDA_NVCC_FLAGS");
    if ((!for_find_cuda && !variable.starts_with("CMAKE_CUDA_FLAGS")) || context.reach == Reach::point_of_use)
        return false;
    if (intent.subject == Subject::cuda_c_runtime) {
        // Without the switch, each configuration gets the runtime of its C++ files.
        Intent removal = intent;
        removal.action = Action::remove;
        rewrite_for(removal, context).value_or(rewrite).add_to(context.draft, intent, context);
        return true;
    }
    if (intent.subject == Subject::device_debug)
        add_lines_after(after_debug_flags_are_set(intent.at.statement, for_find_cuda, context),
                        for_find_cuda ? "list(APPEND CUDA_NVCC_FLAGS_DEBUG -G)"
                                      : R"(string(APPEND CMAKE_CUDA_FLAGS_DEBUG " -G"))",
                        context.draft);
    else if (intent.subject != Subject::cuda_standard && intent.subject != Subject::nvcc_arguments) return false;
    rewrite.add_to(context.draft, intent, context);
    return true;
}

Intents rewrite_shared(const Intents& intents, EditContext& context) {
    Intents others;
    const auto rewrite_of = [&](const Intent& intent) {
        return context.is_editable(intent.at) ? rewrite_for(intent, context) : std::nullopt;
    };
    for (const auto& [rewrite, group] : grouped(intents, rewrite_of)) {
        const bool rewritten =
            rewrite &&
            (rewrite_flag_variable(*rewrite, *group.front(), context) ||
             (group.front()->subject != Subject::cuda_c_runtime && rewrite_conditionally(*rewrite, group, context)));
        if (!rewritten) append_all(others, group);
    }
    return others;
}

/// With a build type from -D or a preset, Debug is not evaluated, but may well share the flag.
bool may_serve_unseen_debug(const Intent& intent, EditContext& context) {
    if (intent.subject != Subject::device_debug || !intent.at.is_written()) return false;
    const Statement& statement = context.statement_of(intent);
    return !contains(statement.variable, "FLAGS_") && !statement.find("$<CONFIG") &&
           std::ranges::none_of(intent.project->configurations, is_debug);
}

void prepare_folder_replacement(const Intent& intent, EditContext& context) {
    const std::string folder = cmake_folder(intent);
    const std::string_view before = intent.at.span.file->text().substr(0, intent.at.span.begin);
    const auto is_flag_at = [&](std::string_view flag) {
        return before.ends_with(flag) || text_of(intent.at.span).starts_with(flag);
    };
    if ((folder.ends_with("_DIRS}") || folder.ends_with("_DIRECTORIES}")) && folder != "${CUDA_INCLUDE_DIRS}" &&
        (is_flag_at("-L") || is_flag_at("-I")))
        throw CannotEdit(fmt::format("{} is a list, and the flag takes one folder", folder));
    find_toolkit_for(folder, intent, intent.at.statement, context);
}

void draft_cmake_edits(const Intents& intents, EditContext& context) {
    Intents settings;
    Intents shared;
    for (const Intent* intent : intents) {
        if (intent->subject == Subject::cuda_support) enable_cuda(*intent->configuration, context);
        else (may_serve_unseen_debug(*intent, context) ? shared : settings).push_back(intent);
        const bool names_folder =
            intent->subject == Subject::include_folders || intent->subject == Subject::library_folders;
        if (intent->action == Action::replace && names_folder && intent->at.is_written())
            prepare_folder_replacement(*intent, context);
    }
    const auto target_and_subject = [](const Intent& intent) {
        if (intent.action == Action::remove || intent.action == Action::replace)
            throw CannotEdit(why_entry_stays(intent, "targets"));
        return std::tuple(intent.project, intent.target->origin.statement, intent.subject);
    };
    append_all(shared,
               append_unshared_architectures(rewrite_unshared(settings, context), append_cmake_architectures, context));
    const Intents remaining = rewrite_shared(shared, context);
    for (const auto& [key, group] : grouped(remaining, target_and_subject))
        add_to_target(group, context);
}

void edit_cmake(const Intents& intents, EditContext& context) {
    Draft others = std::exchange(context.draft, {});
    draft_cmake_edits(intents, context);
    for (TextEdit& edit : fit_into_branches(std::exchange(context.draft, std::move(others)).finish(), intents, context))
        context.draft.replace(edit.span, std::move(edit.text));
}

} // namespace

constinit const Editor cmake_editor{.edit = edit_cmake,
                                    .outline = outline_cmake,
                                    .spell = cmake_spelling,
                                    .remove_entry = remove_cmake_entry,
                                    .correct = correct_command,
                                    .extends = "CMakeLists.txt",
                                    .completes_cuda_setup = true,
                                    .passes_libraries_on = true};

} // namespace cudagen::edit
