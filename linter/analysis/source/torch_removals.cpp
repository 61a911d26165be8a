#include "linter/analysis/source/edits.h"
#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/torch_headers.h"
#include "model/edit/text_edit.h"
#include "source/tokens/lexer.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/torch_api.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cudagen::source {
namespace {

/// The uses in one file of what PyTorch has removed. They are found in its text as written, since the repair of a
/// macro belongs in its definition.
struct TorchNames {
    struct Use {
        const RemovedTorchApi* api = nullptr;
        Span where;
        /// The macro whose definition holds it; empty in plain code.
        std::string_view macro;
        /// It stands under an `#if` other than the file's guard.
        bool is_conditional = false;
        std::vector<Intent> repair;
    };

    std::vector<Use> uses;
    /// The macros that the file defines, under any condition.
    std::set<std::string_view> macros;
};

class TorchNameFinder {
public:
    explicit TorchNameFinder(const Outline& outline) : outline_(outline), file_(*outline.file), text_(file_.text()) {}

    TorchNames run() {
        if (!lex(text_, 0, words_, tokens_)) return {};
        pair_brackets(tokens_);
        for (std::size_t at = 0; at < tokens_.size(); ++at) {
            if (tokens_[at].begin >= directive_end_) macro_ = {};
            if (tokens_[at].is('#') && tokens_[at].begin >= directive_end_) at = read_directive(at);
            else if (tokens_[at].is_name()) read_name(at);
        }
        return std::move(names_);
    }

private:
    /// What an `#if` makes of the code under it.
    enum class Condition : std::uint8_t { guard, other, hides };

    [[nodiscard]] std::string_view text_at(std::size_t at) const {
        return at < tokens_.size() ? text_.substr(tokens_[at].begin, tokens_[at].end - tokens_[at].begin) : "";
    }
    [[nodiscard]] Span span_between(std::size_t first, std::size_t last) const {
        return file_.span(tokens_[first].begin, tokens_[last].end);
    }

    [[nodiscard]] std::size_t end_of_directive(std::size_t begin) const {
        std::size_t end = text_.find('\n', begin);
        while (end != std::string_view::npos && trim(text_.substr(begin, end - begin)).ends_with('\\'))
            end = text_.find('\n', end + 1);
        return std::min(end, text_.size());
    }

    /// A test of torch's version or macros may well choose the code that suits it.
    static Condition condition_of(std::string_view test) {
        const bool is_about_torch = icontains(test, "torch") || contains(test, "VERSION") || contains(test, "AT_") ||
                                    contains(test, "THC") || contains(test, "C10_");
        return is_about_torch || test == "0" ? Condition::hides : Condition::other;
    }

    /// Returns the last token that needs no further look.
    std::size_t read_directive(std::size_t at) {
        directive_end_ = end_of_directive(tokens_[at].begin);
        const std::string_view keyword = text_at(at + 1);
        if (at + 1 >= tokens_.size() || tokens_[at + 1].end > directive_end_) return at;
        const std::string_view rest = trim(text_.substr(tokens_[at + 1].end, directive_end_ - tokens_[at + 1].end));
        if (keyword == "define") {
            names_.macros.insert(macro_ = text_at(at + 2));
            return at + 2;
        }
        const bool is_guard = conditions_.empty() && keyword == "ifndef" && text_at(at + 4) == "define" &&
                              text_at(at + 2) == text_at(at + 5) && text_at(at + 6) != "(" &&
                              text_at(at + 6) != "AT_CHECK";
        if (keyword.starts_with("if")) conditions_.push_back(is_guard ? Condition::guard : condition_of(rest));
        else if (keyword == "endif" && !conditions_.empty()) conditions_.pop_back();
        else if (keyword == "elif" && !conditions_.empty())
            conditions_.back() = std::max(conditions_.back(), condition_of(rest));
        else if (keyword == "include" && rest.size() > 2)
            read_include(rest.substr(1, rest.find_first_of(">\"", 1) - 1));
        while (at + 1 < tokens_.size() && tokens_[at + 1].begin < directive_end_)
            ++at;
        return at;
    }

    void add(const RemovedTorchApi& api, const Span& where, std::vector<Intent> repair) {
        if (has_item(conditions_, Condition::hides) || outline_.is_skipped(where.begin)) return;
        if (!repair.empty() && !api.header.empty() && !contains(text_.substr(0, where.begin), api.header))
            repair.push_back(insert_include(file_, api.header));
        names_.uses.push_back({&api, where, macro_, has_item(conditions_, Condition::other), std::move(repair)});
    }

    void read_include(std::string_view header) {
        const RemovedTorchApi* api = find_removed_torch_header(header);
        if (api == nullptr) return;
        const Span where = file_.span_of(header);
        const bool has_successor = conditions_.size() <= 1 && contains(text_.substr(0, where.begin), api->successor);
        const Span line = edit::with_own_lines(file_.span_of(file_.line_at(where.begin)));
        if (api->successor.empty()) add(*api, where, {});
        else if (has_successor && !contains(text_of(line), "/*")) add(*api, where, {Intent::replace_text(line, "")});
        else add(*api, where, {Intent::replace_text(where, std::string(api->successor))});
    }

    /// `values.type()` as a whole argument.
    void read_dispatch(std::size_t open) {
        const std::size_t close = partner_of(tokens_, open);
        for (std::size_t at = open + 1; at + 3 < close; at = index_after(tokens_, at))
            if (tokens_[at].selects_member() && tokens_[at + 1].is("type") && tokens_[at + 2].is('(') &&
                tokens_[at + 3].is(')') && tokens_[at + 4].is(','))
                add(torch_dispatch_on_type(), span_between(at + 1, at + 3),
                    {Intent::replace_text(span_between(at + 1, at + 1), "scalar_type")});
    }

    [[nodiscard]] bool passes_state(std::size_t call) const {
        const RemovedTorchApi* api = call < tokens_.size() ? find_removed_torch_name(text_at(call)) : nullptr;
        return api != nullptr && api->takes_state && text_at(call + 1) == "(" &&
               is_one_of(text_at(call + 3), {",", ")"});
    }

    /// `THCState *state = ...;` can go if nothing but the calls that lose their state use it.
    [[nodiscard]] std::vector<Intent> without_state(std::size_t type) const {
        const std::size_t first = type > 0 && text_at(type - 1) == "extern" ? type - 1 : type;
        if (text_at(type + 1) != "*" || !is_one_of(text_at(type + 3), {";", "="}) || !macro_.empty()) return {};
        for (std::size_t at = 2; at < tokens_.size(); ++at)
            if (text_at(at) == text_at(type + 2) && text_at(at - 2) != "THCState" && !passes_state(at - 2)) return {};
        std::size_t last = type + 3;
        while (last < tokens_.size() && !tokens_[last].is(';'))
            ++last;
        if (last == tokens_.size()) return {};
        Span statement = span_between(first, last);
        if (const Span line = file_.span_of(file_.line_at(statement.end));
            trim(text_of({&file_, statement.end, line.end})).starts_with("//"))
            statement.end = line.end;
        return {Intent::replace_text(edit::with_own_lines(statement), "")};
    }

    void read_name(std::size_t at) {
        const std::string_view name = text_at(at);
        if (name.starts_with("AT_DISPATCH_") && text_at(at + 1) == "(") read_dispatch(at + 1);
        const RemovedTorchApi* api = find_removed_torch_name(name);
        if (api == nullptr || (at > 0 && (tokens_[at - 1].selects_member() || tokens_[at - 1].is("::")))) return;
        if (at > 0 && is_one_of(text_at(at - 1), {"struct", "class", "using"})) names_.macros.insert(name);
        const Span where = span_between(at, at);
        std::vector<Intent> repair;
        if (name == "THCState") {
            repair = without_state(at);
        } else if (passes_state(at)) {
            const std::size_t kept = text_at(at + 3) == "," && at + 4 < tokens_.size() ? at + 4 : at + 3;
            repair = {
                Intent::replace_text(file_.span(where.begin, tokens_[kept].begin), fmt::format("{}(", api->successor))};
        } else if (!api->successor.empty() && !api->takes_state) {
            repair = {Intent::replace_text(where, std::string(api->successor))};
        }
        add(*api, where, std::move(repair));
    }

    const Outline& outline_;
    const SourceFile& file_;
    std::string_view text_;
    Words words_;
    std::vector<Token> tokens_;
    std::vector<Condition> conditions_;
    std::size_t directive_end_ = 0;
    std::string_view macro_;
    TorchNames names_;
};

TorchNames torch_names(const Outline& outline) {
    const std::string_view text = outline.file->text();
    const auto has = [&](std::string_view part) { return contains(text, part); };
    const bool may_have_one = has("AT_CHECK") || has("THC") || has("TH/") || has("THError") || has("THArgCheck") ||
                              has("Blas_") || (has("AT_DISPATCH_") && has("type"));
    return may_have_one ? TorchNameFinder(outline).run() : TorchNames();
}

/// A project may keep an old name alive with a macro or function of its own.
bool has_own_version(const TargetSource& compiled, std::string_view name) {
    const auto defines_it = [&](const IncludedFile& file) {
        const auto is_named = [&](const Function& function) { return function.name->text == name; };
        return file.outline->analysis<torch_names>().macros.contains(name) ||
               std::ranges::any_of(file.outline->functions, is_named);
    };
    return compiled.options.find_define(name) != nullptr ||
           std::ranges::any_of(compiled.source.code->files, defines_it);
}

/// Whether the name stands anywhere but in its own definition.
bool is_macro_used(const Unit& unit, std::string_view macro) {
    int count = 0;
    for (const IncludedFile& file : unit.files) {
        const std::string_view text = file.outline->file->text();
        for (std::size_t at = text.find(macro); at != std::string_view::npos && count < 2;
             at = text.find(macro, at + 1))
            ++count;
    }
    return count > 1;
}

bool is_torch_use_real(const TargetSource& compiled, const TorchNames::Use& use) {
    const Unit& unit = *compiled.source.code;
    if (use.api->kind == RemovedTorchApi::Kind::header)
        return has_item(unit.external_headers, text_of(use.where), &Mention::name);
    return (use.macro.empty() || is_macro_used(unit, use.macro)) && !has_own_version(compiled, text_of(use.where));
}

} // namespace

void check_removed_torch_api(RuleContext& context) {
    const std::optional<TorchUse>& torch = context.configuration.torch;
    if (!torch) return;
    for (const TargetSource& compiled : possible_sources(context)) {
        for (const auto& [outline, certain] : compiled.source.code->files) {
            for (const TorchNames::Use& use : outline->analysis<torch_names>().uses) {
                const RemovedTorchApi& api = *use.api;
                if (!certain || torch->version < api.removed_in || !is_torch_use_real(compiled, use)) continue;
                const bool is_dispatch = api.kind == RemovedTorchApi::Kind::dispatch;
                const std::string name(text_of(use.where));
                report(context, compiled,
                       {.severity = use.is_conditional ? Severity::warning : torch_error(*torch),
                        .where = use.where,
                        .subject = name,
                        .message = is_dispatch ? fmt::format("AT_DISPATCH no longer takes type() from torch {} on",
                                                             api.removed_in.str())
                                               : fmt::format("{} was removed in torch {}", name, api.removed_in.str()),
                        .consequence =
                            is_dispatch
                                ? "the compiler will find no conversion from DeprecatedTypeProperties to ScalarType"
                                : "the file will not compile",
                        .help = api.advice.empty() ? fmt::format("write {} instead", api.successor)
                                                   : std::string(api.advice),
                        .edits = use.repair});
            }
        }
    }
}

} // namespace cudagen::source
