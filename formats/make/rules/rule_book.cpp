#include "formats/make/rules/rule_book.h"

#include "formats/make/language/environment.h"
#include "formats/make/language/expansion.h"
#include "formats/make/language/rule_line.h"
#include "support/collections.h"

#include <algorithm>

namespace cudagen::make {

RuleBook::RuleBook(Process& process) : process_(process) {
    const std::string flags = value_of(process, "MAKEFLAGS").str();
    const bool has_built_in_rules = !contains(flags, "no-builtin-rules") && !contains(flags, "-r");
    for (const Rule& rule : process.rules) {
        if (is_taken(rule.branch) == Truth::no || rule.targets.empty()) continue;
        if (rule.is_built_in() && !has_built_in_rules) continue;
        if (rule.target_pattern.empty() && Pattern(rule.targets.front()).has_percent())
            add_pattern_rule({rule.targets, rule.prerequisites, &rule}, true);
        else add_explicit_rule(rule);
    }
    add_suffix_rules();
    // One without a recipe only cancels others.
    std::erase_if(pattern_rules_, [](const PatternRule& pattern) { return pattern.rule->recipe.empty(); });
    for (const Text& folder : words_of(substitute(value_of(process, "VPATH"), ":", Text(" ", {}))))
        process.search_paths.push_back({Text("%", {}), folder});
}

void RuleBook::add_explicit_rule(const Rule& rule) {
    const Words prerequisites = file_names(process_, rule.prerequisites);
    for (const Text& word : rule.targets) {
        process_.machine.budget.spend(1);
        const Text possible = inside_possible_entry(word);
        const Text& target = possible.empty() ? word : possible;
        std::vector<const Rule*>& rules = explicit_rules_[target.str()];
        if (rules.empty() && !rule.is_built_in()) targets_.push_back(target);
        rules.push_back(&rule);
        mentioned_.insert(target.str());
        if (target.str() == ".SUFFIXES" && prerequisites.empty()) suffixes_.clear();
        for (const Text& name : target.str().starts_with('.') ? prerequisites : Words()) {
            if (target.str() == ".PHONY") phony_.insert(name.str());
            if (target.str() == ".SUFFIXES") add_unique(suffixes_, name.str());
        }
        if (!rule.target_pattern.empty() && !rule.expands_twice)
            for (const Text& name : prerequisites_of(rule, target))
                mentioned_.insert(name.str());
    }
    for (const Text& name : prerequisites)
        mentioned_.insert(name.str());
}

void RuleBook::add_pattern_rule(PatternRule added, bool replaces) {
    const auto spelling = [](const PatternRule& rule) {
        return list_of(rule.targets).str() + ':' + list_of(words_of(rule.prerequisites)).str();
    };
    process_.machine.budget.spend(4 * pattern_rules_.size());
    const auto same = std::ranges::find(pattern_rules_, spelling(added), spelling);
    if (same != pattern_rules_.end()) {
        if (!replaces) return;
        pattern_rules_.erase(same);
    }
    pattern_rules_.push_back(std::move(added));
}

void RuleBook::add_suffix_rules() {
    const auto add = [&](const std::string& from, const std::string& to) {
        const auto rules = rules_for(from + to);
        const auto last =
            std::find_if(rules.rbegin(), rules.rend(), [](const Rule* rule) { return !rule->recipe.empty(); });
        if (last == rules.rend()) return;
        const Origin& origin = (*last)->origin;
        add_pattern_rule({{Text('%' + to, origin)}, Text('%' + from, origin), *last}, false);
    };
    for (const std::string& from : suffixes_) {
        process_.machine.budget.spend(suffixes_.size());
        add(from, "");
        for (const std::string& to : suffixes_)
            if (to != from) add(from, to);
    }
}

std::span<const Rule* const> RuleBook::rules_for(std::string_view target) const {
    const auto found = explicit_rules_.find(target);
    return found == explicit_rules_.end() ? std::span<const Rule* const>() : found->second;
}

std::string_view RuleBook::suffix_of(std::string_view name) const {
    const std::string* found = first_where(suffixes_, [&](const auto& suffix) { return name.ends_with(suffix); });
    return found == nullptr ? std::string_view() : *found;
}

Words RuleBook::expand_prerequisites(const Rule& rule, Text list, const Text& target, const Text& stem) {
    if (rule.expands_twice) {
        const Locals automatic{process_.locals, {{"@", target}, {"*", stem}}};
        const Temporarily<const Locals*> inside(process_.locals, &automatic);
        list = expand(process_, list);
    }
    return file_names(process_, substitute(list, "|", Text(" | ", {})));
}

Words RuleBook::prerequisites_of(const Rule& rule, const Text& target) {
    if (rule.target_pattern.empty()) return expand_prerequisites(rule, rule.prerequisites, target, {});
    const Pattern pattern(rule.target_pattern);
    if (!pattern.fits(target.str())) return {};
    const Text stem = pattern.stem_of(target);
    const auto with_stem = [&](const Text& word) { return Pattern(word).with_stem(stem); };
    return expand_prerequisites(rule, map_words(rule.prerequisites, with_stem), target, stem);
}

Text RuleBook::locate(const Text& name) {
    if (file_exists(process_, name.str()) == Truth::yes) return name;
    for (const SearchPath& path : process_.search_paths) {
        process_.machine.budget.spend(1);
        if (name.str().starts_with('/') || !Pattern(path.pattern).fits(name.str())) continue;
        for (Text found : words_of(substitute(path.folders, ":", Text(" ", {})))) {
            if (!found.str().ends_with('/')) found.append("/", found.origin());
            found += name;
            if (file_exists(process_, found.str()) == Truth::yes || !rules_for(found.str()).empty()) return found;
        }
    }
    return {};
}

// What follows is the search that GNU Make's manual describes under "Implicit Rule Search Algorithm".

struct RuleBook::Candidate {
    const PatternRule* pattern = nullptr;
    /// The target's folder, where the pattern names none and was matched against the rest.
    Text folder;
    Text stem;
    bool matches_anything = false;
};

std::vector<RuleBook::Candidate> RuleBook::candidates_for(const Text& target) {
    const Text file = file_part(target);
    std::vector<Candidate> candidates;
    for (const PatternRule& rule : pattern_rules_) {
        process_.machine.budget.spend(rule.targets.size());
        if (has_item(chain_, &rule)) continue;
        for (const Text& written : rule.targets) {
            const Pattern pattern(written);
            const Text& name = contains(written.str(), "/") ? target : file;
            if (!pattern.fits(name.str()) || pattern.stem_of(name).empty()) continue;
            candidates.push_back({&rule, target.substr(0, target.size() - name.size()), pattern.stem_of(name),
                                  pattern.matches_anything()});
        }
    }
    const bool is_specific = !chain_.empty() || !suffix_of(target.str()).empty() ||
                             !std::ranges::all_of(candidates, &Candidate::matches_anything);
    std::erase_if(candidates, [&](const Candidate& candidate) {
        return is_specific && candidate.matches_anything && !candidate.pattern->rule->has_double_colon;
    });
    std::ranges::stable_sort(candidates, {}, [](const Candidate& one) { return one.folder.size() + one.stem.size(); });
    return candidates;
}

ImplicitMatch RuleBook::apply(const Candidate& candidate, const Text& target) {
    const Rule& rule = *candidate.pattern->rule;
    const auto fill_in = [&](const Text& word) {
        const Pattern pattern(word);
        const bool takes_folder = pattern.has_percent() && !(rule.expands_twice && contains(word.str(), "$"));
        return (takes_folder ? Text(candidate.folder) : Text()) += pattern.with_stem(candidate.stem);
    };
    ImplicitMatch match{.rule = &rule, .stem = Text(candidate.folder) += candidate.stem};
    match.prerequisites =
        expand_prerequisites(rule, map_words(candidate.pattern->prerequisites, fill_in), target, match.stem);
    match.also_made = words_of(map_words(list_of(candidate.pattern->targets), fill_in));
    return match;
}

bool RuleBook::can_be_had(const Text& name, bool may_chain) {
    if (name.str() == "|" || mentioned_.contains(name.str()) || !locate(name).empty()) return true;
    // A header elsewhere on the machine is taken to be there, but no rule is chosen for a source that may be.
    if (file_exists(process_, name.str()) == Truth::unknown) return may_chain;
    return may_chain && find_implicit_rule(name).has_value();
}

std::optional<ImplicitMatch> RuleBook::find_implicit_rule(const Text& target) {
    const auto nested = process_.nest(target.origin().statement);
    const std::vector<Candidate> candidates = candidates_for(target);
    for (const bool may_chain : {false, true}) {
        for (const Candidate& candidate : candidates) {
            const Rule& rule = *candidate.pattern->rule;
            if (may_chain && (rule.has_double_colon || (rule.is_built_in() && !is_in_tree(process_, target.str()))))
                continue;
            ImplicitMatch match = apply(candidate, target);
            std::vector<const PatternRule*> longer = chain_;
            longer.push_back(candidate.pattern);
            const Temporarily in_use(chain_, std::move(longer));
            if (std::ranges::all_of(match.prerequisites, [&](const Text& name) { return can_be_had(name, may_chain); }))
                return match;
        }
    }
    return std::nullopt;
}

} // namespace cudagen::make
