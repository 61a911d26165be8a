#include "linter/analysis/source/repairs/helpers.h"
#include "linter/rewrites/rewrites.h"
#include "linter/rewrites/warps/divergence.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/removed_api.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cudagen::rewrites {

using namespace source;

namespace {

bool is_old_warp_function(std::string_view name) {
    const RemovedApi* api = find_removed_api(name);
    return api != nullptr && (api->kind == RemovedApi::Kind::shuffle || api->kind == RemovedApi::Kind::vote);
}

/// `any`, `all` and `ballot`, which take a bool where the others take an int.
bool is_plain_name(std::string_view name) { return !name.starts_with("__"); }

std::string with_underscores(std::string_view name) { return (is_plain_name(name) ? "__" : "") + std::string(name); }

bool has_sync_form(const Routine& routine) {
    return std::ranges::any_of(routine.body(), [](const Token& token) { return token.text().ends_with("_sync"); });
}

/// The names that the project's own functions and macros take care of, outside those functions.
std::set<std::string_view> names_taken_over(const std::vector<const Outline*>& files) {
    std::set<std::string_view> names;
    for (const Outline* outline : files)
        for (const Routine& routine : code_of(*outline).routines()) {
            if (routine.name->word->removed == nullptr || !is_old_warp_function(routine.name->text()) ||
                outline->is_skipped(routine.name->begin))
                continue;
            // Many projects wrote one for doubles, which the new functions take by themselves.
            const bool is_for_number =
                routine.definition[1].is(Role::basic_type) && !is_plain_name(routine.name->text());
            if (!is_for_number || has_sync_form(routine)) names.insert(routine.name->text());
        }
    return names;
}

class WarpRewrite {
public:
    WarpRewrite(const std::vector<const Outline*>& files, const std::vector<const Outline*>& with_callers)
        : files_(files), taken_over_(names_taken_over(files)), divergence_(with_callers) {}

    void offer_to(const std::vector<Finding*>& findings) {
        for (const std::string_view name : {"any", "all", "ballot"})
            if (!has_item(findings, name, &Finding::subject)) taken_over_.insert(name);
        for (const Outline* outline : files_)
            rewrite_file(*outline);
        rewrite_.offer_to(findings);
    }

private:
    void rewrite_file(const Outline& outline) {
        const WrittenCode& code = code_of(outline);
        // A file that has both forms chooses between them by the toolkit's version.
        const bool chooses = mentions(outline, {"_sync(", "_sync ("});
        std::set<std::string> changed;
        for (const Routine& routine : code.routines()) {
            if (routine.name->text().ends_with("_sync") && routine.is_macro) continue;
            for (const Token& name : routine.body()) {
                if (!is_old_call(routine, &name) || (chooses && outline.is_skipped(name.begin))) continue;
                const Span cause = divergence_.cause_at(code, &name);
                add_mask(code, &name, cause ? "__activemask()" : "0xffffffff");
                if (cause) ask_for_check(code, &name, cause);
                changed.insert(with_underscores(name.text()));
            }
        }
        if (!changed.empty() && !chooses) keep_old_toolkits_working(outline, changed);
    }

    [[nodiscard]] bool is_old_call(const Routine& routine, const Token* name) const {
        if (name->word->removed == nullptr || !is_old_warp_function(name->text()) || !name[1].is('(') ||
            name[-1].selects_member() || (name[-1].is("::") && name[-2].is_identifier()))
            return false;
        if (is_plain_name(name->text()))
            return !taken_over_.contains(name->text()) && name[1].partner > 1 && !name[-1].is_identifier() &&
                   (routine.is_macro || routine.runs_on_device());
        return !taken_over_.contains(name->text()) || (routine.name->is(name->text()) && !has_sync_form(routine));
    }

    void add_mask(const WrittenCode& code, const Token* name, std::string_view mask) {
        const std::string_view opening = text_of({&code.file, name->end, name[2].begin});
        rewrite_.replace(code.file.span(name->begin, name[2].begin),
                         fmt::format("{}_sync{}{}, ", with_underscores(name->text()), opening, mask));
        if (!is_plain_name(name->text())) return;
        const Tokens argument = inside(name + 1);
        const auto binary = as_binary(without_parentheses(argument));
        if (binary && is_one_of(binary->operation, {"==", "!=", "<", "<=", ">", ">=", "&&", "||"})) return;
        rewrite_.insert(code.file, argument.front().begin, "bool(");
        rewrite_.insert(code.file, argument.back().end, ")");
    }

    void ask_for_check(const WrittenCode& code, const Token* name, const Span& cause) {
        constexpr std::size_t longest_quote = 60;
        const std::string_view condition = text_of(cause);
        const bool is_quotable = condition.size() > 1 && condition.size() <= longest_quote &&
                                 std::ranges::all_of(condition, is_ascii_char) && !contains(condition, "/*") &&
                                 condition.find_first_of("\r\n") == std::string_view::npos;
        const std::string text = fmt::format("{} check the mask, since {} may split the warp", task_marker,
                                             is_quotable ? fmt::format("'{}'", condition) : "a branch");
        const std::string_view line = code.file.line_at(name->begin);
        if (!commented_.insert(line.data()).second) return;
        const Token* close = name + 1 + name[1].partner;
        if (contains(line, "/*") || contains(line, "\\"))
            rewrite_.insert(code.file, close->end, fmt::format(" /* {} */", text));
        else rewrite_.insert(code.file, code.file.span_of(line).end, " // " + text);
    }

    void keep_old_toolkits_working(const Outline& outline, const std::set<std::string>& names) {
        std::string guard =
            "\n// CUDA 8 and earlier have these without a mask.\n#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ < 9\n";
        for (const std::string& name : names)
            guard += fmt::format("#define {0}_sync(mask, ...) {0}(__VA_ARGS__)\n", name);
        const bool is_followed_by_blank = trim(outline.file->line_at(outline.after_includes)).empty();
        rewrite_.insert(*outline.file, outline.after_includes,
                        guard.substr(outline.after_includes == 0 ? 1 : 0) +
                            (is_followed_by_blank ? "#endif\n" : "#endif\n\n"));
    }

    const std::vector<const Outline*>& files_;
    std::set<std::string_view> taken_over_;
    Divergence divergence_;
    std::set<const char*> commented_;
    Rewrite rewrite_;
};

} // namespace

void fix_warp_functions(const RuleContext& context, const std::vector<Finding*>& findings) {
    const auto own = filtered(findings, [](const Finding* one) { return is_old_warp_function(one->subject); });
    if (own.empty()) return;
    std::vector<const Unit*> units = units_of(context);
    const std::vector<const Outline*> with_callers = files_of(units);
    std::erase_if(units, [&](const Unit* unit) { return findings_in(own, files_of({unit})).empty(); });
    const std::vector<const Outline*> files = files_of(units);
    WarpRewrite(files, with_callers).offer_to(own);
}

} // namespace cudagen::rewrites
