#include "linter/rewrites/textures/modes.h"

#include "linter/analysis/source/scope.h"
#include "model/edit/text_edit.h"
#include "source/tokens/expression.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rewrites {

using namespace source;

namespace {

bool is_mode(const Token& token) {
    return token.is_name() &&
           is_one_of(token.text(), {"normalized", "filterMode", "addressMode", "channelDesc", "sRGB", "maxAnisotropy",
                                    "mipmapFilterMode", "mipmapLevelBias", "minMipmapLevelClamp", "maxMipmapLevelClamp",
                                    "disableTrilinearOptimization"});
}

/// The name, call or parenthesis before the `.` or `->`; empty if it is a member of something else.
Tokens object_of(const Token* member) {
    const Token* last = member - 2;
    const Token* first = last->is(')') ? last + last->partner : pasted_name_up_to(last).data();
    if (last->is(')') && first[-1].is_identifier()) --first;
    while (first[-1].is("::") && first[-2].is_identifier())
        first -= 2;
    return first[-1].selects_member() ? Tokens() : Tokens(first, last + 1);
}

/// One use of a mode.
struct ModeUse {
    const Token* member = nullptr;
    /// The reference as a helper takes it.
    std::string reference;
    Tokens object;

    [[nodiscard]] bool changes_fetches() const {
        return !member->is("channelDesc") && is_assignment(member[1 + (member[1].is('[') ? member[1].partner + 1 : 0)]);
    }
};

/// The changes of modes in one function or macro.
class ModeChanges {
public:
    ModeChanges(const WrittenCode& code, const Routine& routine, const std::vector<ModeUse>& uses)
        : code_(code), routine_(routine), uses_(uses), body_(Body::read(routine.definition)) {}

    void apply_if_needed(const ModeUse& change, Rewrite& rewrite) const {
        const Tokens rest = code_.from(change.member);
        std::size_t at = 0;
        while (at + 1 < rest.size() && !rest[at].is_any(";)}"))
            at = index_after(rest, at);
        const Token* end = &rest[std::min(at, rest.size() - 1)];
        const bool is_in_chain =
            change.object.data()[-1].is('=') && std::ranges::any_of(uses_, [&](const ModeUse& use) {
                return use.reference == change.reference && use.changes_fetches() && use.member < change.member &&
                       std::ranges::count(use.member, change.member, ';', &Token::symbol) == 0;
            });
        if (is_in_chain || is_applied_later(change, end)) return;
        const std::string update = fmt::format("updateTextureObject({})", change.reference);
        const Span line = code_.file.span_of(code_.file.line_at(end->begin));
        const std::string_view after = trim(text_of({line.file, end->end, std::max(line.end, end->end)}));
        const Token* before = change.object.data() - 1;
        // The only statement of a branch, or the last of a macro, has to stay one statement.
        const bool is_in_list =
            (before->is_any(";{}") || (before->is(':') && (before[-2].is("case") || before[-1].is("default")))) &&
            end->is(';') && end->begin != end->end;
        if (!is_in_list) rewrite.insert(code_.file, end[-1].end, ", " + update);
        else if (routine_.is_macro || !(after.empty() || after.starts_with("//")))
            rewrite.insert(code_.file, end->end, fmt::format(" {};", update));
        else
            rewrite.insert(code_.file, line.end,
                           fmt::format("\n{}{};", edit::indent_of(code_.span_of(change.object)), update));
    }

private:
    [[nodiscard]] const Token* in_body(const Token* token) const {
        return body_->tokens.data() + (token - routine_.definition.data());
    }

    /// Whether what follows the change, before any launch, binds the same reference or changes it again.
    [[nodiscard]] bool is_applied_later(const ModeUse& change, const Token* end) const {
        for (const Token* token = end; is_within(token, routine_.definition) && !token->is("<<<"); ++token)
            if (applies(token, change.reference) && always_follows(token, change.member)) return true;
        return false;
    }

    [[nodiscard]] bool applies(const Token* token, const std::string& reference) const {
        if (const ModeUse* use = first_with(uses_, token, &ModeUse::member))
            return use->reference == reference && use->changes_fetches();
        const Tokens argument = reference_argument(code_, token);
        if (argument.empty()) return false;
        const std::string_view bound = text_of(code_.span_of(argument));
        return bound == reference || bound == '&' + reference;
    }

    [[nodiscard]] bool always_follows(const Token* later, const Token* earlier) const {
        const std::string_view between = text_of({&code_.file, earlier->begin, later->begin});
        const bool is_in_other_branch = contains(between, "#if") || contains(between, "#el");
        return !is_in_other_branch && body_->always_runs_with(in_body(later), in_body(earlier));
    }

    const WrittenCode& code_;
    const Routine& routine_;
    const std::vector<ModeUse>& uses_;
    std::unique_ptr<Body> body_;
};

} // namespace

void rewrite_modes(const References& references, const WrittenCode& code, Rewrite& rewrite) {
    for (const Routine& routine : code.routines()) {
        std::vector<ModeUse> uses;
        for (const Token& token : routine.body()) {
            const Token& selector = (&token)[-1];
            const Tokens object = selector.selects_member() && is_mode(token) ? object_of(&token) : Tokens();
            if (object.empty() || !references.is_reference(code, object)) continue;
            const std::string_view written = text_of(code.span_of(without_parentheses(object)));
            uses.push_back({&token, fmt::format("{}{}", selector.is('.') ? "" : "*", written), object});
            rewrite.replace(code.span_of(Tokens(object.data(), &token + 1)),
                            fmt::format("textureModes({}).{}", uses.back().reference,
                                        token.is("normalized") ? "normalizedCoords" : token.text()));
        }
        if (uses.empty()) continue;
        if (routine.definition.size() > longest_body)
            return rewrite.refuse(code.span_of(routine.name), "a very long function sets a texture's modes",
                                  "split it");
        const ModeChanges changes(code, routine, uses);
        for (const ModeUse& use : uses)
            if (use.changes_fetches()) changes.apply_if_needed(use, rewrite);
    }
}

} // namespace cudagen::rewrites
