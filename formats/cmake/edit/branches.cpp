#include "formats/cmake/edit/cmake_editor.h"

#include "formats/cmake/edit/commands.h"
#include "formats/cmake/facts.h"
#include "support/text/strings.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

namespace cudagen::edit {
namespace {

/// Where the toolkits that need a change part from those that do not.
struct VersionLimit {
    Version version;
    bool older_ones_need_it = false;
};

/// Nothing for intents that suit every toolkit.
std::optional<VersionLimit> version_limit(const Intents& intents) {
    const Version judged = intents.front()->configuration->toolkit.version.without_patch();
    std::optional<VersionLimit> limit;
    for (const Intent* intent : intents) {
        const auto code = intent->subject == Subject::architectures ? GpuCode::parse(intent->old_value) : std::nullopt;
        const auto range = code ? toolkits_supporting(code->architecture) : std::nullopt;
        if (range && range->first > judged) return VersionLimit{range->first, true};
        // Architectures and standards are dropped with a major release.
        if (code || intent->subject == Subject::cuda_standard) limit = {Version{judged.major}};
        else if (intent->subject == Subject::libraries && intent->action != Action::append) limit = {judged};
    }
    return limit;
}

/// The variable that the test compares, spelled so that it holds the whole version; empty for another test.
std::string_view tested_version(const cmake::Command& test, const Configuration& configuration) {
    for (const cmake::Argument& argument : test.arguments) {
        for (const std::string_view known : {"CMAKE_CUDA_COMPILER_VERSION", "CUDAToolkit_VERSION", "CUDA_VERSION"})
            if (argument.text.starts_with(known) || contains(argument.text, "${" + std::string(known))) return known;
        if (icontains(argument.text, "version") &&
            (icontains(argument.text, "cuda") || icontains(argument.text, "nvcc")))
            return cmake::facts_of(configuration)->cuda_language ? "CMAKE_CUDA_COMPILER_VERSION" : "CUDA_VERSION";
    }
    return {};
}

/// The test that holds for the toolkits that are to keep the command as it is; empty if it needs none.
std::string test_for_other_toolkits(const cmake::Command& command, const Intents& intents, ParsedFiles& files) {
    const auto limit = version_limit(intents);
    const cmake::Script& script = files.parsed(*command.span.file, cmake::parse_script);
    std::string_view variable;
    for (std::size_t at = 0; limit && &script.commands[at] != &command; ++at) {
        const cmake::Command& test = script.commands[at];
        if (!is_one_of(test.name, {"if", "elseif"}) || &script.commands[end_of_chain(script, at)] <= &command) continue;
        const std::string_view tested = tested_version(test, *intents.front()->configuration);
        if (tested.empty()) continue;
        // The project makes the same distinction already.
        const auto is_limit = [&](const cmake::Argument& one) { return Version::parse(one.text) == limit->version; };
        if (std::ranges::any_of(test.arguments, is_limit)) return {};
        variable = tested;
    }
    if (variable.empty()) return {};
    return fmt::format("{}{} VERSION_LESS {}", limit->older_ones_need_it ? "NOT " : "", variable, limit->version.str());
}

/// Both forms of a command, each under its test. No edits stand for its removal.
std::string both_forms(const cmake::Command& command, const std::string& test, std::vector<TextEdit> edits) {
    if (command.partner != 0) throw CannotEdit("it would also change what other toolkits build");
    const std::string line = '\n' + std::string(indent_of(command.span));
    const bool has_long_string = std::ranges::any_of(
        command.arguments, [](const cmake::Argument& argument) { return contains(argument.text, "\n"); });
    const auto indented = [&](std::string_view text) {
        return line + "  " + (has_long_string ? std::string(text) : replace_all(text, "\n", "\n  "));
    };
    std::string changed(text_of(command.span));
    std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return std::pair(edit.span.begin, edit.span.end); });
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit)
        changed.replace(edit->span.begin - command.span.begin, edit->span.end - edit->span.begin, edit->text);
    return fmt::format("if({}){}{}{}endif()", test, indented(text_of(command.span)),
                       edits.empty() ? "" : line + "else()" + indented(changed), line);
}

/// The `if` blocks that hold nothing but this command, or else the command.
Span with_emptied_blocks(const cmake::Command& command, ParsedFiles& files) {
    const auto& commands = commands_of(*command.span.file, files);
    const auto is_blank_between = [](const cmake::Command& one, const cmake::Command& next) {
        return trim(text_of({one.span.file, one.span.end, next.span.begin})).empty();
    };
    const cmake::Command* first = &command;
    const cmake::Command* last = &command;
    while (first != commands.data() && first[-1].name == "if" && last[1].name == "endif" &&
           is_blank_between(first[-1], *first) && is_blank_between(*last, last[1])) {
        --first;
        ++last;
    }
    return with_own_lines({command.span.file, first->span.begin, last->span.end});
}

} // namespace

std::vector<TextEdit> fit_into_branches(const std::vector<TextEdit>& edits, const Intents& intents,
                                        ParsedFiles& files) {
    std::vector<TextEdit> fitted;
    std::map<const cmake::Command*, std::vector<TextEdit>> guarded;
    for (const TextEdit& edit : edits) {
        const Span changed = edit.span.begin == edit.span.end ? edit.span : trimmed(edit.span);
        const cmake::Command* command = command_at(changed, files);
        const bool removes = command != nullptr && changed == command->span && edit.text.empty();
        const bool is_inside =
            command != nullptr && edit.span.begin > command->span.begin && edit.span.end < command->span.end;
        if ((removes || is_inside) && !test_for_other_toolkits(*command, intents, files).empty()) {
            std::vector<TextEdit>& own = guarded[command];
            if (is_inside) own.push_back(edit);
        } else {
            fitted.push_back(removes ? TextEdit{with_emptied_blocks(*command, files), ""} : edit);
        }
    }
    for (const auto& [command, own] : guarded)
        fitted.push_back({command->span, both_forms(*command, test_for_other_toolkits(*command, intents, files), own)});
    return fitted;
}

} // namespace cudagen::edit
