#include "linter/settings/rule_selection.h"

#include "support/collections.h"
#include "support/error.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen {
namespace {

Error unknown_rule(std::string_view word) {
    std::vector<std::string> names;
    for (const Rule* rule : all_rules()) {
        names.emplace_back(rule->name);
        add_unique(names, rule->family());
    }
    const auto meant = closest_word(word, names);
    return Error(fmt::format("'{}' is not a rule; {}", word,
                             meant ? fmt::format("did you mean '{}'?", *meant) : "'cudagen explain' lists them"));
}

} // namespace

std::vector<const Rule*> rules_named(std::string_view word) {
    return filtered(all_rules(), [&](const Rule* rule) {
        return is_one_of_ignoring_case(word, {rule->name, rule->family(), "all"}) ||
               (istarts_with(word, "CG") && istarts_with(rule->code, word));
    });
}

std::vector<const Rule*> parse_rule_list(std::string_view list) {
    std::vector<const Rule*> rules;
    for (const std::string_view word : split_words(list, ", ")) {
        const auto named = rules_named(word);
        if (named.empty()) throw unknown_rule(word);
        append_all(rules, named);
    }
    return rules;
}

} // namespace cudagen
