#include "model/edit/planner.h"

#include "model/edit/edit_context.h"
#include "support/collections.h"

#include "model/edit/toolkit_mover.h"
#include "model/edit/variable_uses.h"
#include "support/text/strings.h"
#include <fmt/core.h>

namespace cudagen::edit {
namespace {

void correct_statement(const Intent& intent, ParsedFiles& files, Draft& draft) {
    const auto own = editor_of(intent).correct;
    (own != nullptr ? own : correct_value)(intent, files, draft);
}

/// Another spelling may not suit the variable's other users.
void refuse_if_shared(const Intent& intent, EditContext& context) {
    const bool respells = intent.subject == Subject::architectures || intent.subject == Subject::format_setting;
    if (respells && has_other_uses(intent, context))
        throw CannotEdit(fmt::format("{} is also used for something else", context.statement_of(intent).variable));
}

void draft_new_file(const Intent& intent, EditContext& context) {
    const std::string& path = intent.old_value;
    const auto without_returns = [](std::string_view text) { return replace_all(text, "\r", ""); };
    try {
        if (without_returns(context.files.load(path).text()) == without_returns(intent.value)) return;
    } catch (const InputError& error) {
        // The error points into an empty stand-in for the file.
        if (context.files.kind(path) == FileKind::missing) return context.draft.replace(error.where(), intent.value);
    }
    throw CannotEdit(fmt::format("it needs a new file, but {} is there already", path));
}

} // namespace

bool has_editor(const Intent& intent) {
    if (intent.subject == Subject::text || intent.project == nullptr) return true;
    const Editor* editor = intent.project->build_system->editor;
    if (editor == nullptr) return false;
    if (intent.action != Action::correct) return editor->can_edit == nullptr || editor->can_edit(intent);
    try {
        ParsedFiles files;
        Draft draft;
        correct_statement(intent, files, draft);
        return true;
    } catch (const Error&) {
        return false;
    }
}

Planner::Planner(const Workspace& workspace, FileCache& files, MayEdit may_edit)
    : context_(std::make_unique<EditContext>(workspace, files, std::move(may_edit))) {}

Planner::~Planner() = default;

const std::vector<Leftover>& Planner::leftovers() const { return context_->leftovers; }

std::vector<TextEdit> Planner::plan(const std::vector<Intent>& intents, Reach reach) {
    EditContext& context = *context_;
    context.reach = reach;
    context.draft = {};
    context.new_elements = {};
    context.leftovers = {};

    ToolkitMover mover(context);
    std::vector<Intent> scoped;
    for (const Intent& intent : intents) {
        if (creates_file(intent)) draft_new_file(intent, context);
        else if (intent.subject == Subject::text) context.draft.replace(intent.at.span, intent.value);
        else if (intent.configuration == nullptr) throw CannotEdit("the change belongs to no configuration");
        else if (intent.project->build_system->editor == nullptr) throw CannotEdit("the file belongs to no project");
        else if (intent.action == Action::correct) {
            refuse_if_shared(intent, context);
            correct_statement(intent, context, context.draft);
        } else if (intent.subject == Subject::toolkit && editor_of(intent).move_toolkit != nullptr)
            editor_of(intent).move_toolkit(intent, mover);
        else if (intent.subject == Subject::toolkit) mover.move(intent);
        else if (intent.target != nullptr) scoped.push_back(intent);
        else
            for (const Target& target : intent.configuration->targets)
                scoped.emplace_back(intent).target = &target;
    }
    const Intents all = transformed(scoped, [](const Intent& intent) { return &intent; });
    for (const auto& [editor, own] : grouped(all, [](const Intent& intent) { return &editor_of(intent); }))
        editor->edit(own, context);

    context.new_elements.finish(context.draft);
    std::vector<TextEdit> edits = context.draft.finish();
    for (const TextEdit& edit : edits)
        if (!context.may_edit(edit.span.file->path()))
            throw CannotEdit(fmt::format("{} is outside the folder that was given", edit.span.file->path()));
    check_edits(edits);
    return edits;
}

} // namespace cudagen::edit
