#include "formats/python/edit/editor.h"

#include "formats/python/edit/script_edits.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::python {
namespace {

using edit::Action;
using edit::Subject;

void add_statements(const Node& node, std::size_t around, std::vector<edit::Statement>& statements) {
    if (node.is_statement()) {
        around = statements.size();
        statements.push_back({.span = node.span, .is_conditional = node.is(Node::Kind::choice)});
    }
    if (node.is(Node::Kind::piece)) statements.at(around).values.push_back({node.span, true});
    for (const Node& child : node.children)
        add_statements(child, around, statements);
}

/// The statements of a script, each with the contents of its own strings as values.
std::vector<edit::Statement> outline(const SourceFile& file) {
    std::vector<edit::Statement> statements;
    if (paths::has_extension(file.path(), ".py")) add_statements(parse_script(file), 0, statements);
    // One line may import several names.
    statements.erase(
        std::ranges::unique(statements, {}, [](const edit::Statement& one) { return one.span.begin; }).begin(),
        statements.end());
    return statements;
}

bool can_edit(const Intent& intent) {
    using enum Intent::Subject;
    constexpr std::array known{libraries,      library_folders, include_folders, defines,       nvcc_arguments,
                               host_arguments, architectures,   device_debug,    cuda_standard, toolkit};
    return has_item(known, intent.subject);
}

std::string spell(const Intent& intent) { return intent.value; }

std::string flag_for(const Intent& intent) {
    switch (intent.subject) {
    case Subject::nvcc_arguments: return intent.value;
    case Subject::host_arguments: return "-Xcompiler=" + intent.value;
    case Subject::defines: return "-D" + intent.value;
    case Subject::cuda_standard: return "-std=c++" + intent.value;
    default: throw edit::CannotEdit("setup.py has no such setting");
    }
}

void edit_flag(const Intent& intent, ScriptEdits& edits) {
    const Target& target = *intent.target;
    if (intent.action == Action::remove || (intent.subject == Subject::device_debug && intent.value == "false"))
        edits.replace_flag(intent.at, target, {});
    else if (intent.action != Action::append && intent.at.is_written())
        edits.replace_flag(intent.at, target, {flag_for(intent)});
    else edits.add_nvcc_flag(target, flag_for(intent));
}

void edit_definition(const Intent& intent, ScriptEdits& edits) {
    const Target& target = *intent.target;
    if (intent.action != Action::append || text_of(target.origin.span).ends_with("load"))
        return edit_flag(intent, edits);
    const std::size_t equals = intent.value.find('=');
    const std::string name = literal_for(target, intent.value.substr(0, equals));
    const std::string value =
        equals == std::string::npos ? "None" : literal_for(target, intent.value.substr(equals + 1));
    edits.add_element(target, "define_macros", fmt::format("({}, {})", name, value));
}

void edit_library(const Intent& intent, ScriptEdits& edits) {
    if (intent.action == Action::append)
        return edits.add_element(*intent.target, "libraries", literal_for(*intent.target, intent.value));
    if (!intent.at.is_written()) throw edit::CannotEdit("the library is not written in the script");
    const std::string prefix = text_of(intent.at.span).starts_with("-l") ? "-l" : "";
    edits.words.replace(intent.at.span,
                        std::vector<std::string>(intent.action == Action::remove ? 0 : 1, prefix + intent.value));
}

void edit_folder(const Intent& intent, ScriptEdits& edits) {
    const Target& target = *intent.target;
    if (intent.action == Action::remove) return edits.replace_flag(intent.at, target, {});
    if (!intent.value.starts_with(toolkit_root())) throw edit::CannotEdit("the folder is not in the toolkit");
    edits.add_import(target, "CUDA_HOME", "from torch.utils.cpp_extension import CUDA_HOME");
    const std::string code = "CUDA_HOME + " + literal_for(target, intent.value.substr(toolkit_root().size()));
    if (intent.action == Action::append)
        return edits.add_element(target, intent.subject == Subject::include_folders ? "include_dirs" : "library_dirs",
                                 code);
    const Span written = words_of_flag(intent.at, target).back();
    const std::string_view text = text_of(written);
    const std::string_view option = text.substr(0, text.starts_with('-') ? 2 : 0);
    if (!parse_toolkit_path(text.substr(option.size())) || lineage_of(written, edits.files).back()->span != written)
        throw edit::CannotEdit("the folder is not written out");
    edits.words.replace_with_code(written, {option.empty() ? code : literal_for(target, option) + " + " + code});
}

void edit_scripts(const edit::Intents& intents, edit::EditContext& context) {
    ScriptEdits edits(context);
    edit::Intents architectures;
    for (const Intent* intent : intents) {
        switch (intent->subject) {
        case Subject::architectures: architectures.push_back(intent); break;
        case Subject::defines: edit_definition(*intent, edits); break;
        case Subject::libraries: edit_library(*intent, edits); break;
        case Subject::include_folders:
        case Subject::library_folders: edit_folder(*intent, edits); break;
        default: edit_flag(*intent, edits);
        }
    }
    for (const auto& [target, group] : edit::grouped(architectures, [](const Intent& intent) { return intent.target; }))
        edit_architectures(group, edits);
    edits.finish(context.draft);
}

/// The one setting of this format's own: `os.environ[NAME] = VALUE` becomes a default.
void correct(const Intent& intent, edit::ParsedFiles& files, edit::Draft& draft) {
    if (intent.subject != Subject::format_setting) return edit::correct_value(intent, files, draft);
    const Node& statement = *lineage_of(intent.at.span, files).back();
    if (!statement.is(Node::Kind::assignment) || statement.children.size() != 2 ||
        !statement[0].is(Node::Kind::subscript) || statement[1].span.end != statement.span.end)
        throw edit::CannotEdit("the variable is set in an unusual way");
    const Node& target = statement[0];
    draft.replace(statement.span, fmt::format("{}.setdefault({}, {})", text_of(target[0].span), text_of(target[1].span),
                                              text_of(statement[1].span)));
}

} // namespace

const edit::Editor& editor() {
    static constexpr edit::Editor definition{
        .edit = edit_scripts, .can_edit = can_edit, .outline = outline, .spell = spell, .correct = correct};
    return definition;
}

} // namespace cudagen::python
