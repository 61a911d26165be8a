#include "formats/make/edit/commands.h"
#include "formats/make/edit/intents.h"
#include "formats/make/edit/outline.h"
#include "formats/make/language/environment.h"
#include "support/collections.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::make {
namespace {

using edit::Statement;

/// Each `/usr/local/cuda` or `/usr/local/cuda-12.4` that starts a path.
std::vector<Span> toolkit_folders(const Statement& statement) {
    std::vector<Span> folders;
    for (const Statement::Value& value : statement.values) {
        const std::string_view word = text_of(value.span);
        for (std::size_t at = 0; (at = word.find(usual_toolkit_folder, at)) != std::string_view::npos; ++at) {
            const std::size_t end =
                std::min(word.find_first_not_of("-.0123456789", at + usual_toolkit_folder.size()), word.size());
            const bool starts_path =
                at == 0 || (at == 2 && word.starts_with('-')) || contains("=,:\"'(", word.substr(at - 1, 1));
            if (starts_path && (end == word.size() || contains("/:,\"')", word.substr(end, 1))))
                folders.push_back(value.span.file->span_of(word.substr(at, end - at)));
        }
    }
    return folders;
}

/// Variables with such names also hold the folder of the old samples.
bool may_be_toolkit_folder(std::string_view value) {
    const auto parts = split_words(trim(value), "/");
    if (icontains(value, "sdk") || icontains(value, "samples")) return false;
    return contains(value, "$") || (parts.size() > 1 && istarts_with(parts.back(), "cuda"));
}

/// A reference to the variable that the file has for the folder above `place`, or to a new one set to `folder`.
std::string folder_reference(const Span& place, std::string_view folder, edit::EditContext& context) {
    for (const WrittenLine& line : lines_of(*place.file, context)) {
        const Assignment& assignment = line.assignment;
        if (line.span.end < place.begin && !line.is_nested && names_toolkit_folder(assignment.name.str()) &&
            may_be_toolkit_folder(assignment.value.str()))
            return fmt::format("$({})", assignment.name.str());
    }
    for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"}) {
        if (first_assignment(name, *place.file, context) != nullptr) continue;
        add_at_top(*place.file, fmt::format("{} ?= {}", name, folder), context);
        return fmt::format("$({})", name);
    }
    throw edit::CannotEdit("the usual names for the toolkit's folder are taken");
}

void replace_folder(const Span& written, const Statement& statement, std::string_view folder,
                    edit::EditContext& context) {
    const WrittenLine& line = *line_at(Origin::at(statement.span), context);
    const std::string_view value = trim(line.assignment.value.str());
    const bool is_whole_value = value.substr(0, value.find_last_not_of('/') + 1) == text_of(written);
    if (statement.kind != Statement::Kind::sets || !is_whole_value)
        return context.draft.replace(written, folder_reference(written, folder, context));
    context.draft.replace(written, std::string(folder));
    // After an earlier assignment, `?=` would do nothing.
    if (first_assignment(statement.variable, *written.file, context) == &line)
        context.draft.replace(line.assignment.op_span, "?=");
}

/// For `/usr/local/cuda-$(VERSION)`.
void move_version_variable(const Text& word, const Intent& intent, edit::ToolkitMover& mover) {
    const std::string start = std::string(usual_toolkit_folder) + '-';
    const std::size_t at = word.str().find(start);
    if (at == std::string::npos) return;
    const Origin origin = word.origin_at(at + start.size());
    if (origin.is_written() && contains(text_of(origin.span), ".") && Version::parse(text_of(origin.span)))
        mover.replace(intent, origin.span, intent.value);
}

void move_folders_in(const SourceFile& file, const Intent& intent, edit::ToolkitMover& mover) {
    const std::vector<Statement>& statements = mover.context.outline(file, *intent.project);
    const auto looks_for_toolkit = [](const Statement& statement) {
        return statement.is_conditional && !edit::toolkit_references(statement).empty();
    };
    if (!mover.context.may_edit(file.path()) || std::ranges::any_of(statements, looks_for_toolkit))
        return mover.move_references(intent, {&file});
    for (const Statement& statement : statements) {
        const std::vector<Span> folders = toolkit_folders(statement);
        for (const edit::ToolkitReference& reference : edit::toolkit_references(statement)) {
            if (reference.version == Version::parse(intent.value)) continue;
            if (intent.action == Intent::Action::replace && !intent.old_value.empty() &&
                reference.version != Version::parse(intent.old_value))
                continue;
            const Span* folder = first_where(folders, [&](const Span& one) { return one.contains(reference.span); });
            if (folder == nullptr) mover.move_reference(intent, reference);
            else
                replace_folder(*folder, statement, fmt::format("{}-{}", usual_toolkit_folder, intent.value),
                               mover.context);
        }
    }
}

} // namespace

std::string spell_path(std::string_view path, const Span& place, edit::EditContext& context) {
    if (!path.starts_with('<')) return as_recipe_word(path);
    return folder_reference(place, usual_toolkit_folder, context).append(path.substr(path.find('>') + 1));
}

void unpin_toolkit(const Intent& intent, edit::EditContext& context) {
    const Statement& statement = context.statement_of(intent);
    const std::vector<Span> folders = toolkit_folders(statement);
    if (folders.empty()) throw edit::CannotEdit("the toolkit's folder is not written out");
    for (const Span& folder : folders)
        replace_folder(folder, statement, usual_toolkit_folder, context);
}

void move_toolkit(const Intent& intent, edit::ToolkitMover& mover) {
    std::vector<const SourceFile*> files{intent.configuration->origin.span.file};
    for (const RecipeStep& step : facts_of(*intent.configuration)->steps)
        for (const Text& word : step.words) {
            const std::size_t at = ifind(word.str(), "cuda");
            if (at == std::string::npos) continue;
            move_version_variable(word, intent, mover);
            const SourceFile* file = word.origin_at(at).span.file;
            if (file != nullptr && !has_item(files, file)) files.push_back(file);
        }
    for (const SourceFile* file : files)
        move_folders_in(*file, intent, mover);
}

} // namespace cudagen::make
