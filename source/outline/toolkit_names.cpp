#include "source/outline/toolkit_names.h"

#include "source/tokens/expression.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/api_index.h"

#include <algorithm>

namespace cudagen::source {
namespace {

/// Reads around one token. Past either end it finds an empty statement.
class Neighbours {
public:
    Neighbours(Tokens tokens, std::size_t at) : tokens_(tokens), at_(static_cast<std::ptrdiff_t>(at)) {}

    const Token& operator[](std::ptrdiff_t distance) const {
        static const Word semicolon{.text = ";"};
        static const Token nothing{.word = &semicolon, .symbol = ';'};
        const std::ptrdiff_t at = at_ + distance;
        return at >= 0 && at < std::ssize(tokens_) ? tokens_[static_cast<std::size_t>(at)] : nothing;
    }

private:
    Tokens tokens_;
    std::ptrdiff_t at_;
};

/// `other::name` or `Other<T>::name`, but not `::name`.
bool is_in_other_scope(const Neighbours& around) {
    return around[-1].selects_member() || (around[-1].is("::") && (around[-2].is_identifier() || around[-2].is('>')));
}

bool names_namespace(const Neighbours& around) {
    std::ptrdiff_t before = -1;
    while (around[before].is("::"))
        before -= 2;
    return around[before].is("namespace") && !around[before - 1].is("using");
}

void note_enumerators(Tokens tokens, std::size_t at, ToolkitNames& names) {
    while (at < tokens.size() && !tokens[at].is_any("{;,()=*"))
        ++at;
    if (at == tokens.size() || !tokens[at].opens('{')) return;
    for (const Tokens enumerator : split_list(inside(tokens, at)))
        if (!enumerator.empty() && enumerator[0].word->api != nullptr) names.declared.push_back(enumerator[0].word);
}

/// Errs towards yes. After `*`, a function that is declared looks like one that is called; Unit::declares() knows.
bool may_be_declared(const Neighbours& around) {
    const Token& before = around[-1];
    if (before.is(Role::specifier) && is_one_of(before.text(), {"struct", "class", "union", "enum", "typename"}))
        return around[1].is_any("{:;,>=");
    // The word before a type may be a macro that is out of view.
    const bool is_type = around[1].is_name() || around[1].is_any("*&");
    if (before.is_identifier() || before.is(Role::basic_type) || before.is("using")) return !is_type;
    return (before.is_any("*&>}") || before.is("const")) && around[1].is_any(";,=)[{");
}

std::optional<std::size_t> count_arguments(Tokens tokens, std::size_t open) {
    if (open >= tokens.size() || !tokens[open].opens('(')) return std::nullopt;
    const Tokens list = inside(tokens, open);
    const auto hides_count = [](const Token& token) { return !token.certain || token.is("..."); };
    if (std::ranges::any_of(list, hides_count)) return std::nullopt;
    return split_list(list).size();
}

void note_plain_name(Tokens tokens, std::size_t at, ToolkitNames& names) {
    const Token& token = tokens[at];
    if (is_in_other_scope({tokens, at})) return;
    if (may_be_declared({tokens, at})) names.declared.push_back(token.word);
    else if (token.certain) names.uses.push_back({token.word->api, nullptr, token, count_arguments(tokens, at + 1)});
}

void note_namespace(Tokens tokens, std::size_t at, ToolkitNames& names) {
    const Neighbours around(tokens, at);
    if (names_namespace(around)) names.declared.push_back(around[0].word);
    if (is_in_other_scope(around) || !around[1].is("::") || !around[2].certain) return;
    const ApiFacts* facts = find_api(around[0].word->text + "::" + around[2].word->text);
    if (facts != nullptr && facts->differs_between_toolkits()) names.uses.push_back({facts, around[0].word, around[2]});
}

} // namespace

ToolkitNames ToolkitNames::find(Tokens tokens) {
    ToolkitNames names;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].is(Role::specifier) && tokens[at].is("enum")) note_enumerators(tokens, at, names);
        const ApiFacts* facts = tokens[at].word->api;
        if (facts == nullptr) continue;
        if (facts->kind == ApiFacts::Kind::space) note_namespace(tokens, at, names);
        else if (facts->differs_between_toolkits()) note_plain_name(tokens, at, names);
    }
    sort_unique(names.declared);
    return names;
}

} // namespace cudagen::source
