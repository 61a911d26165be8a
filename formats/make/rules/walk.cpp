#include "formats/make/rules/walk.h"

#include "formats/make/language/assignment.h"
#include "formats/make/language/environment.h"
#include "formats/make/language/expansion.h"
#include "formats/make/syntax/scanning.h"
#include "support/collections.h"

#include <algorithm>

namespace cudagen::make {
namespace {

const std::string& first_doubt(const std::string& one, const std::string& other) { return one.empty() ? other : one; }

Words without_repetitions(Words words) {
    std::set<std::string> seen;
    std::erase_if(words, [&](const Text& word) { return !seen.insert(word.str()).second; });
    return words;
}

/// Drops the `@`, `-` and `+` that tell make how to run a line.
Text without_prefixes(Text line) {
    for (;;) {
        line = line.substr(line.str().find_first_not_of("@-+ \t"));
        if (!line.str().starts_with(marker_open)) return line;
        const std::size_t end = end_of_marker(line.str(), 0);
        if (inside_possible_entry(line.substr(0, end)).str() != "@") return line;
        line = line.substr(end);
    }
}

} // namespace

void Walk::Job::add_prerequisites(const Words& words, const std::string& doubt) {
    Words* list = &prerequisites;
    for (const Text& word : words) {
        if (word.str() == "|") list = &order_only;
        else list->push_back(doubt.empty() || !word.known() ? word : possible_entry(word, doubt));
    }
}

void Walk::set_target_variables(const Text& target, Scope& scope, bool private_ones) {
    process_.machine.budget.spend(process_.target_variables.size() / 4);
    std::vector<const TargetVariable*> variables;
    for (const TargetVariable& variable : process_.target_variables)
        if (variable.assignment.is_private == private_ones && is_taken(variable.branch) != Truth::no &&
            Pattern(variable.target).fits(target.str()))
            variables.push_back(&variable);
    // The most specific comes last, and so wins.
    std::ranges::stable_sort(variables, {}, [](const TargetVariable* variable) {
        return Pattern(variable->target).has_percent() ? variable->target.size() : nowhere;
    });
    for (const TargetVariable* variable : variables) {
        const auto set = [&] { return assign(process_, scope, variable->assignment, Setter::file), Text(); };
        if (is_taken(variable->branch) == Truth::yes) set();
        else process_.either_way(doubt_about(variable->branch), set, [] { return Text(); });
    }
}

Walk::Job Walk::job_of(const Rule& rule, const Text& target) {
    Job job{.rule = &rule};
    if (const Pattern pattern(rule.target_pattern); pattern.fits(target.str())) job.stem = pattern.stem_of(target);
    else if (const std::string_view suffix = book_.suffix_of(target.str()); !suffix.empty())
        job.stem = target.substr(0, target.size() - suffix.size());
    job.add_prerequisites(book_.prerequisites_of(rule, target), "");
    if (rule.is_grouped)
        for (const Text& other : rule.targets)
            done_.emplace(other.str(), other);
    return job;
}

std::vector<Walk::Job> Walk::jobs_for(const Text& target) {
    const auto rules = book_.rules_for(target.str());
    if (!rules.empty() && rules.front()->has_double_colon)
        return transformed(rules, [&](const Rule* rule) { return job_of(*rule, target); });
    // Make puts the prerequisites of a rule with a recipe first, and uses the last recipe.
    std::vector<const Rule*> ordered;
    for (const Rule* rule : rules)
        ordered.insert(rule->recipe.empty() ? ordered.end() : ordered.begin(), rule);
    Job job;
    if (!ordered.empty() && !ordered.front()->recipe.empty()) {
        job = job_of(*ordered.front(), target);
        ordered.erase(ordered.begin());
    } else if (const auto match = book_.is_phony(target.str()) ? std::nullopt : book_.find_implicit_rule(target)) {
        job = {match->rule, match->stem};
        job.add_prerequisites(match->prerequisites, "");
        for (const Text& other : match->also_made)
            done_.emplace(other.str(), other);
    } else if (rules.empty()) {
        return {};
    }
    for (const Rule* rule : ordered)
        job.add_prerequisites(book_.prerequisites_of(*rule, target), doubt_about(rule->branch));
    std::vector<Job> jobs;
    jobs.push_back(std::move(job));
    return jobs;
}

Text Walk::update(const Text& target, const Text& needed_by, Scope& inherited, const std::string& doubt) {
    const auto [entry, is_new] = done_.emplace(target.str(), target);
    if (!is_new) return entry->second.str() == target.str() ? target : entry->second;
    const auto nested = process_.nest(target.origin().statement);
    Scope scope(process_.journal, &inherited);
    const Temporarily<Scope*> inside(process_.scope, &scope);
    set_target_variables(target, scope, false);

    std::vector<Job> jobs = jobs_for(target);
    for (Job& job : jobs) {
        update_all(job.prerequisites, target, scope, doubt);
        update_all(job.order_only, target, scope, doubt);
        if (job.rule == nullptr) continue;
        Scope own(process_.journal, &scope);
        const Temporarily<Scope*> with_private_ones(process_.scope, &own);
        set_target_variables(target, own, true);
        run_recipe(job, target, doubt);
    }
    if (!jobs.empty() && jobs.front().rule != nullptr) return target;
    if (!target.known()) listener_.unknown(target, needed_by);
    if (const Text found = book_.locate(target); !found.empty()) {
        done_[target.str()] = found;
        return found.str() == target.str() ? found : update(found, needed_by, inherited, doubt);
    }
    if (jobs.empty() && !book_.is_phony(target.str()) && book_.rules_for(".DEFAULT").empty() &&
        !target.str().starts_with("-l") && file_exists(process_, target.str()) == Truth::no)
        listener_.missing(target, needed_by, doubt);
    return target;
}

void Walk::update_all(Words& names, const Text& target, Scope& scope, const std::string& doubt) {
    for (Text& name : names) {
        process_.machine.budget.spend(1);
        const Text possible = inside_possible_entry(name);
        const std::string cause = unknown_cause(name.str());
        name = possible.empty() ? update(name, target, scope, doubt)
                                : possible_entry(update(possible, target, scope, first_doubt(doubt, cause)), cause);
    }
}

void Walk::run_recipe(const Job& job, const Text& target, const std::string& doubt) {
    RecipeCommand command{.target = target, .prerequisites = without_repetitions(job.prerequisites), .rule = job.rule};
    const Text all = list_of(command.prerequisites);
    const Locals automatic{nullptr,
                           {{"@", target},
                            {"<", job.prerequisites.empty() ? Text() : job.prerequisites.front()},
                            {"^", all},
                            {"?", all},
                            {"+", list_of(job.prerequisites)},
                            {"|", list_of(without_repetitions(job.order_only))},
                            {"*", job.stem}}};
    const Temporarily<const Locals*> inside(process_.locals, &automatic);
    const Temporarily<std::optional<Stop>> running(process_.stop, std::nullopt);
    const bool shares_shell = !book_.rules_for(".ONESHELL").empty();
    std::vector<RecipeCommand> commands;
    // `$(eval)` may add rules meanwhile, but not to this recipe.
    for (const RecipeLine& line : job.rule->recipe) {
        if (is_taken(line.branch) == Truth::no) continue;
        const Text text =
            job.rule->is_built_in() ? Text(line.text.str(), Origin::build_default_at(target.origin().span)) : line.text;
        command.written = line.text.origin().statement;
        command.doubt = first_doubt(doubt, doubt_about(line.branch));
        for (const Text& part : expand(process_, text).split('\n')) {
            command.line = without_prefixes(part);
            if (shares_shell && !commands.empty()) commands.back().line.append("\n", part.origin()) += command.line;
            else commands.push_back(command);
        }
    }
    for (RecipeCommand& expanded : commands) {
        if (process_.stop) expanded.doubt = "an error that the recipe raises";
        if (!expanded.line.empty()) listener_.run(expanded);
    }
}

} // namespace cudagen::make
