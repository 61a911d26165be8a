// The commands that can take values that differ between the two sides of a Pairing.
#include "project/cmake/language/flow.h"
#include "project/cmake/language/observations.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

using Side = Pairing::Side;

/// Of the facts that such commands and conditions can add.
std::size_t count_facts(const Facts& facts) {
    return facts.features.size() + facts.late_defaults.size() + facts.find_cuda_variables.size();
}

/// Such a command reads and sets CMAKE_MATCH_0 and the rest without naming them.
bool stores_matches(const Command& command) {
    const auto is_keyword = [](const Argument& word) { return word.text == "MATCHES" || word.text == "REGEX"; };
    return std::ranges::any_of(command.arguments, is_keyword);
}

template <class T> void cut_back(std::vector<T>& list, std::size_t size) {
    list.erase(list.begin() + static_cast<std::ptrdiff_t>(size), list.end());
}

} // namespace

void Interpreter::on_each_side(const std::function<void(Side)>& action) {
    Pairing& pairing = journal.pairing;
    if (!pairing.runs_both()) return action(Side::leader);
    const std::size_t known_facts = count_facts(facts);
    const std::array sizes{facts.features.size(), facts.late_defaults.size(), facts.find_cuda_variables.size(),
                           cuda_switches.size()};
    const Budget unspent = budget;
    pairing.on(Side::twin, [&] { action(Side::twin); });
    // There is one list of facts, and the twin must leave no trace in it.
    if (count_facts(facts) != known_facts) pairing.part();
    cut_back(facts.features, sizes[0]);
    cut_back(facts.late_defaults, sizes[1]);
    cut_back(facts.find_cuda_variables, sizes[2]);
    cut_back(cuda_switches, sizes[3]);
    budget = unspent;
    pairing.on(Side::leader, [&] { action(Side::leader); });
    if (count_facts(facts) != known_facts) pairing.part();
}

bool Interpreter::only_passes_values_on(const Command& command) const {
    const bool only_prints = command.name == "message" && !command.arguments.empty() &&
                             is_one_of(command.arguments[0].text, {"STATUS", "VERBOSE", "DEBUG", "WARNING"});
    return (only_prints || is_one_of(command.name, {"set", "list", "string", "target_compile_options"})) &&
           !is_redefined(command.name);
}

bool Interpreter::run_for_pair(const Command& command) {
    if (!journal.pairing.runs_both() || !only_passes_values_on(command)) return false;
    const Handler handler = commands_.at(command.name);
    interruption_ = Flow::goes_on;
    if (!stores_matches(command)) {
        std::optional<Call> call;
        const bool differs = journal.pairing.meets_difference([&] {
            const Call& made = call.emplace(evaluate_arguments(command));
            // The second word of these two names the variable that they work on.
            if (command.name == "list" || command.name == "string") static_cast<void>(variables.scope().find(made[1]));
        });
        if (!differs && call) {
            handler(*this, *call);
            return true;
        }
    }
    on_each_side([&](Side) { handler(*this, evaluate_arguments(command)); });
    return true;
}

Verdict Interpreter::judge_for_pair(const Command& test, std::optional<Verdict>& twin) {
    Verdict leader;
    const auto judge = [&] { return evaluate_condition(*this, macro_arguments_.get(), test); };
    if (!journal.pairing.runs_both()) return judge();
    if (!stores_matches(test) && !journal.pairing.meets_difference([&] { leader = judge(); })) return leader;
    on_each_side([&](Side side) {
        if (side == Side::twin) twin = judge();
        else leader = judge();
    });
    if (twin && twin->truth == leader.truth && (leader.truth != Truth::unknown || twin->cause == leader.cause))
        twin.reset();
    return leader;
}

bool Interpreter::run_branches_apart(const Script& script, std::size_t index, Truth leader, Truth twin) {
    bool is_simple = leader != Truth::unknown && twin != Truth::unknown;
    for (std::size_t at = index + 1; is_simple && script.commands[at].name != "endif"; ++at)
        is_simple = script.commands[at].name == "else" || only_passes_values_on(script.commands[at]);
    if (!is_simple) {
        journal.pairing.part();
        return false;
    }
    on_each_side([&](Side side) {
        const bool taken = (side == Side::twin ? twin : leader) == Truth::yes;
        observe_decision(*this, script, index, taken);
        if (taken) run_body(script, index);
        else run_branches(script, script.commands[index].partner);
    });
    return true;
}

} // namespace cudagen::cmake
