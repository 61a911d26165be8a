#include "workflows/upgrade/error_repairs.h"

#include "linter/analysis/source/repairs/device_properties.h"
#include "linter/analysis/source/repairs/helpers.h"
#include "linter/analysis/source/repairs/names.h"
#include "linter/rewrites/rewrite.h"
#include "linter/rewrites/rewrites.h"
#include "support/text/strings.h"
#include "toolkit/api_index.h"
#include "toolkit/removed_api.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::upgrading {
namespace {

/// The name or header that a message about a removal is about; empty if there is none.
std::string_view removed_name_in(std::string_view message) {
    for (const std::string_view word : split_words(message)) {
        const ApiFacts* facts = find_api(word);
        if (find_removed_api(word) != nullptr || (facts != nullptr && facts->differs_between_toolkits())) return word;
    }
    return {};
}

/// The edits for the removed name on the finding's line, or behind a macro there.
std::vector<Intent> repair_of_line(const Finding& finding, const source::Unit& unit) {
    const source::FileLayout* code = source::layout_of(unit, *finding.where.file);
    const std::string_view name = removed_name_in(finding.message);
    if (code == nullptr || name.empty()) return {};
    const auto repair = [&](const Span& where) {
        return find_removed_api(name) != nullptr ? source::repair_device_property(unit, name, where)
                                                 : source::repair_name(unit, name, where);
    };
    const Span line = finding.where.file->span_of(finding.where.file->line_at(finding.where.begin));
    std::vector<Intent> edits;
    for (const source::Token* token = code->token_at(line.begin); token->begin < line.end; ++token)
        if (token->is(split_words(name, ":").back()))
            std::ranges::move(repair(code->span_of(token, token)), std::back_inserter(edits));
    return edits.empty() ? repair(line) : edits;
}

/// No rule reports a warp function under a test of the architecture, or in a library that no kernel calls.
std::vector<Intent> repair_of_warp_functions(Finding finding, const compile::Subject& subject,
                                             const Workspace& workspace) {
    finding.subject = "__shfl";
    rewrites::fix_warp_functions({workspace, *subject.project, *subject.configuration, LintOptions()}, {&finding});
    return std::move(finding.intents);
}

/// Many projects wrote a shuffle for doubles. From CUDA 9 on their callers get the `_sync` forms, which take those.
std::vector<Intent> guard_own_shuffle(const Span& line, const source::Unit& unit) {
    for (const auto& [outline, certain] : unit.files)
        for (const source::Function& function : outline->functions) {
            if (!function.defined || !function.name->text.starts_with("__shfl") || !line.contains(function.where))
                continue;
            const source::FileLayout& code = source::layout_of(*outline);
            return source::put_definition_under_condition(code, function, "CUDART_VERSION < 9000");
        }
    return {};
}

/// ptxas names no line of the source, so the error moves to the first string that fits.
void point_at_assembly(Finding& error, const source::Unit& unit, bool (*fits)(const source::Token&),
                       const char* message, const char* help) {
    for (const auto& [outline, certain] : unit.files)
        for (const source::Token& token : source::layout_of(*outline).tokens()) {
            if (token.kind != source::Token::Kind::string || !fits(token)) continue;
            error.where = outline->file->span(token.begin, token.end);
            error.message = message;
            error.help = help;
            return;
        }
}

bool lacks_sync(const source::Token& instruction) {
    const std::string_view text = instruction.text();
    return (contains(text, "shfl.") || contains(text, "vote.")) && !contains(text, ".sync");
}

bool has_narrow_address(const source::Token& instruction) {
    if (!contains(instruction.text(), ".global")) return false;
    int operand = 0;
    for (const source::Token* token = &instruction + 1; !token->is_any(");"); ++token) {
        if (!token->is('(')) continue;
        const std::string_view constraint = token[-1].text();
        if (constraint == R"("r")" && contains(instruction.text(), fmt::format("[%{}]", operand))) return true;
        ++operand;
        token += token->partner;
    }
    return false;
}

} // namespace

void add_source_repair(Finding& error, const compile::Subject& subject, const Workspace& workspace) {
    if (contains(error.message, "32-Bit addressing") && subject.source->code)
        point_at_assembly(error, *subject.source->code, has_narrow_address,
                          "this assembly takes a 32-bit number as an address, which sm_90 and later refuse",
                          R"(pass a pointer, and write "l" in place of "r" before it)");
    const bool is_about_warps = contains(error.message, "__shfl");
    const bool is_own_shuffle = is_about_warps && error.subject == "builtin-defined-again";
    if ((error.subject != "removed-api" && !is_own_shuffle) || !subject.source->code) return;
    // A fix counts as made once its subject is gone from the file, and the compiler shows only its first errors.
    error.subject += fmt::format(" {}", trim(text_of(error.where)));
    std::vector<Intent> edits;
    if (is_own_shuffle) edits = guard_own_shuffle(error.where, *subject.source->code);
    else if (is_about_warps) edits = repair_of_warp_functions(error, subject, workspace);
    else edits = repair_of_line(error, *subject.source->code);
    if (edits.empty() && contains(error.consequence, "'.sync'"))
        point_at_assembly(error, *subject.source->code, lacks_sync,
                          "this assembly uses shfl or vote without .sync, which sm_70 and later do not have",
                          "write shfl.sync or vote.sync, and add the mask of the threads that take part as the last "
                          "operand, such as 0xffffffff");
    for (Intent& edit : edits)
        error.fix(std::move(edit));
}

void report_endless_shuffles(RuleContext& context) {
    if (context.configuration.toolkit.version < Version{13, 0}) return;
    for (const source::Outline* outline : rewrites::files_of(rewrites::units_of(context)))
        for (const source::Function& function : outline->functions) {
            if (function.certain || !function.name->text.starts_with("__shfl") || function.name->removed == nullptr ||
                std::ranges::count(function.calls, function.name, &source::Call::name) == 0)
                continue;
            const source::FileLayout& code = source::layout_of(*outline);
            if (!code.is_for_all_recent_gpus(code.token_at(function.where.begin))) continue;
            Finding& finding = context.report(
                Severity::error, function.where, function.name->text,
                fmt::format("this {} calls the toolkit's, which was removed in CUDA 13.0", function.name->text));
            finding.causes("it will call itself for ever").advise(advice_for(function.name->text));
            rewrites::fix_warp_functions(context, {&finding});
        }
}

} // namespace cudagen::upgrading
