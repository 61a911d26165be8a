#include "project/edit/planner.h"

#include "project/edit/edit_context.h"
#include "project/edit/toolkit_references.h"
#include "project/edit/visual_studio/solution_editor.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace cudagen::edit {
namespace {

void move_toolkit(const Intent& intent, EditContext& context) {
    const auto version = Version::parse(intent.value);
    if (!version || !intent.at.is_written()) throw CannotEdit("the toolkit's version is not written out");
    const std::string_view written = text_of(trimmed(intent.at.span));
    const Span statement = intent.at.statement;
    auto references = find_toolkit_references(statement);
    if (references.empty()) {
        const std::string_view number = written.substr(istarts_with(written, "v") ? 1 : 0);
        if (!Version::parse(number)) throw CannotEdit("the toolkit's version is not written out");
        context.draft.replace(statement.file->span_of(number), version->str());
        return;
    }
    if (text_of(statement).starts_with("<Import") || text_of(statement).starts_with("Project")) {
        // The other import, and the conditions that test for either, name the same version.
        const Version old_version = references.back().version;
        references = find_toolkit_references(statement.file->span(0, statement.file->text().size()));
        std::erase_if(references, [&](const ToolkitReference& reference) {
            return reference.version != old_version ||
                   !icontains(statement.file->line_at(reference.span.begin), "<Import");
        });
        std::ranges::copy(find_toolkit_references(statement), std::back_inserter(references));
    }
    for (const ToolkitReference& reference : references)
        context.draft.replace(reference.span, reference.moved_to(*version).text);
}

} // namespace

bool has_editor(const Intent& intent) {
    if (intent.subject == Subject::text || intent.project == nullptr) return true;
    if (intent.project->build_system == BuildSystem::vcproj) return has_vcproj_editor(intent);
    return intent.project->build_system != BuildSystem::lone_file;
}

Planner::Planner(const Workspace& workspace, FileCache& files, MayEdit may_edit)
    : context_(std::make_unique<EditContext>(workspace, files, std::move(may_edit))) {}

Planner::~Planner() = default;

std::vector<TextEdit> Planner::plan(const std::vector<Intent>& intents) {
    EditContext& context = *context_;
    context.draft = {};
    context.new_elements = {};
    std::vector<Intent> scoped;
    for (const Intent& intent : intents) {
        if (intent.subject == Subject::text) context.draft.replace(intent.at.span, intent.value);
        else if (intent.subject == Subject::toolkit) move_toolkit(intent, context);
        else if (intent.subject == Subject::configuration && intent.action == Action::set)
            remap_configuration(intent, context);
        else if (intent.configuration == nullptr) throw CannotEdit("the change belongs to no configuration");
        else if (intent.target != nullptr) scoped.push_back(intent);
        else
            for (const Target& target : intent.configuration->targets)
                scoped.emplace_back(intent).target = &target;
    }
    std::map<BuildSystem, Intents> by_system;
    for (const Intent& intent : scoped)
        by_system[intent.project->build_system].push_back(&intent);
    if (by_system.contains(BuildSystem::lone_file)) throw CannotEdit("the file belongs to no project");
    edit_msbuild(by_system[BuildSystem::msbuild], context);
    edit_vcproj(by_system[BuildSystem::vcproj], context);
    edit_cmake(by_system[BuildSystem::cmake], context);

    context.new_elements.finish(context.draft);
    std::vector<TextEdit> edits = context.draft.finish();
    for (const TextEdit& edit : edits)
        if (!context.may_edit(edit.span.file->path()))
            throw CannotEdit(fmt::format("{} is outside the folder that was given", edit.span.file->path()));
    check_edits(edits);
    return edits;
}

} // namespace cudagen::edit
