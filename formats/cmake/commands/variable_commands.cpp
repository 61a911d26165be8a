#include "formats/cmake/commands/commands.h"
#include "formats/cmake/language/observations.h"
#include "formats/cmake/values/arithmetic.h"
#include "formats/cmake/values/partial.h"
#include "support/collections.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::cmake {
namespace {

/// An empty value points at the command that gave it.
Text joined_value(const Call& call, std::span<const Text> values) {
    return values.empty() ? call.result("") : join_list(values);
}

void set_cache_entry(Interpreter& interpreter, const Call& call, std::string_view name, Text value, bool force) {
    Variables& variables = interpreter.variables;
    if (!is_known(name)) return;
    const Value* present = variables.cache.find(name);
    // An entry from the command line has no type yet, so the first `set` still gets to hide the variable.
    const bool was_declared = present != nullptr && present->text.origin().kind != Origin::Kind::command_line;
    if (!force && was_declared) observe_ignored_cache_default(interpreter, call);
    if (force) variables.cache.set(name, std::move(value));
    else variables.set_cache_default(name, std::move(value));
    const bool hides = (force || !was_declared) && !interpreter.policies.is_new(Policy::cache_keeps_variable);
    if (hides && variables.scope().mentions(name)) variables.scope().unset(name);
}

void run_set(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    const std::string& name = call[0];
    observe_assignment(interpreter, call, 0);
    const bool force = call.size() > 4 && call.last() == "FORCE";
    const std::size_t cache_at = call.size() - (force ? 4 : 3);
    if (const auto entry = name_inside(name, "ENV{"); !entry.empty()) {
        if (call[1].empty()) variables.environment.unset(entry);
        else variables.environment.set(entry, call.text(1));
    } else if (const auto cached = name_inside(name, "CACHE{"); !cached.empty()) {
        const Keywords keywords(call.from(1), {"TYPE", "HELP", "FORCE", "VALUE"});
        set_cache_entry(interpreter, call, cached, joined_value(call, keywords.all("VALUE")),
                        keywords.has("FORCE") || keywords.one("TYPE").str() == "INTERNAL");
    } else if (call.size() <= 1) {
        variables.scope().unset(name);
    } else if (call.last() == "PARENT_SCOPE") {
        const Value value{joined_value(call, call.from(1, 1))};
        variables.set_in_parent(name, call.size() == 2 ? nullptr : &value);
    } else if (call.size() > 3 && call[cache_at] == "CACHE") {
        Text value = joined_value(call, call.from(1, call.size() - cache_at));
        if (call[cache_at + 1] == "BOOL" && is_false_constant(value.str()))
            observe_switch_off(interpreter, name, call[cache_at + 2]);
        set_cache_entry(interpreter, call, name, std::move(value), force || call[cache_at + 1] == "INTERNAL");
    } else {
        variables.set(name, join_list(call.from(1)));
    }
}

void run_unset(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    if (const auto entry = name_inside(call[0], "ENV{"); !entry.empty()) variables.environment.unset(entry);
    else if (const auto cached = name_inside(call[0], "CACHE{"); !cached.empty()) variables.cache.unset(cached);
    else if (call[1] == "CACHE") variables.cache.unset(call[0]);
    else if (call[1] == "PARENT_SCOPE") variables.set_in_parent(call[0], nullptr);
    else variables.scope().unset(call[0]);
}

void run_option(Interpreter& interpreter, const Call& call) {
    declare_option(interpreter, call.text(0), call[1], call.size() > 2 ? call.text(2) : call.result("OFF"));
}

void run_math(Interpreter& interpreter, const Call& call) {
    interpreter.budget.spend(call[2].size() / 8);
    const auto value = evaluate_arithmetic(call[2]);
    if (!value) return interpreter.variables.set(call[1], call.unknown_result());
    const bool hexadecimal = call[4] == "HEXADECIMAL";
    const auto bits = static_cast<std::uint64_t>(*value);
    interpreter.variables.set(call[1], call.result(hexadecimal ? fmt::format("{:#x}", bits) : std::to_string(*value)));
}

Text with_escaped_separators(const Text& value) {
    return contains(value.str(), ";") ? Text(replace_all(value.str(), ";", "\\;"), value.origin()) : value;
}

void run_separate_arguments(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    if (call.has("PROGRAM")) return variables.set(call[0], call.unknown_result());
    if (call.size() == 1 && variables.find(call[0]) == nullptr) return;
    const Text line = call.size() == 1 ? variables.text(call[0]) : join_list(call.from(2), "");
    interpreter.budget.spend(line.size());
    Texts words;
    if (call.size() == 1 && line.known()) {
        for (const std::string_view word : split(line.str(), ' '))
            words.push_back(part_of(line, word));
    } else {
        const bool windows =
            call[1] == "WINDOWS_COMMAND" || (call[1] == "NATIVE_COMMAND" && interpreter.setup.is_windows());
        words = transformed(split_command_line(line, quoting_on(windows)), with_escaped_separators);
    }
    variables.set(call[0], join_list(words));
}

/// `cmake_parse_arguments`.
class ArgumentParser {
public:
    enum class Kind { option, one_value, many_values };

    void declare(const Text& names, Kind kind) {
        for (const Text& name : split_list(names))
            if (index_.try_emplace(name.str(), keywords_.size()).second) keywords_.push_back({name.str(), kind});
    }

    void parse(const Texts& arguments) {
        Keyword* open = nullptr;
        for (const Text& argument : arguments) {
            const Item item = item_of(argument);
            if (const auto found = index_.find(item.text.str()); found != index_.end()) {
                Keyword& keyword = keywords_[found->second];
                keyword.given = either(keyword.given, item.presence());
                keyword.awaits_value = keyword.kind != Kind::option;
                keyword.doubt = item.doubt;
                open = keyword.awaits_value ? &keyword : nullptr;
            } else if (open == nullptr) {
                unparsed_.push_back(argument);
            } else {
                if (open->kind == Kind::one_value) open->values.clear();
                open->values.push_back(argument);
                open->awaits_value = false;
                if (open->kind == Kind::one_value) open = nullptr;
            }
        }
    }

    void store(Variables& variables, const Call& call, const std::string& prefix, bool escape, bool keep_empty) const {
        const auto store_list = [&](const std::string& name, Texts values) {
            if (escape) std::ranges::transform(values, values.begin(), with_escaped_separators);
            if (values.empty()) variables.scope().unset(prefix + name);
            else variables.set(prefix + name, join_list(values));
        };
        Texts lacking;
        for (const Keyword& keyword : keywords_) {
            const std::string name = prefix + keyword.name;
            const bool has_value = !keyword.values.empty() && !keyword.values[0].empty();
            if (keyword.awaits_value) lacking.push_back(call.result(keyword.name));
            if (keyword.kind == Kind::many_values) store_list(keyword.name, keyword.values);
            else if (has_value) variables.set(name, keyword.values[0]);
            else if (keyword.kind == Kind::one_value && keep_empty && keyword.given == Truth::yes)
                variables.define(name, "");
            else if (keyword.kind == Kind::one_value) variables.scope().unset(name);
            else if (keyword.given == Truth::unknown) variables.set(name, Text::unknown(keyword.doubt, call.origin()));
            else variables.define(name, keyword.given == Truth::yes ? "TRUE" : "FALSE");
        }
        std::ranges::sort(lacking, {}, &Text::str);
        store_list("UNPARSED_ARGUMENTS", unparsed_);
        store_list("KEYWORDS_MISSING_VALUES", lacking);
    }

private:
    struct Keyword {
        std::string name;
        Kind kind;
        Truth given = Truth::no;
        bool awaits_value = false;
        std::string doubt;
        Texts values;
    };

    std::vector<Keyword> keywords_;
    NameMap<std::size_t> index_;
    Texts unparsed_;
};

void run_parse_arguments(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    const bool from_function = call[0] == "PARSE_ARGV";
    const std::size_t first = from_function ? 2 : 0;
    Texts arguments;
    if (from_function) {
        // ARGC is unknown if an argument is, so the function's own scope tells where they end.
        for (int index = parse_int(call[1]).value_or(0);; ++index) {
            const std::string name = "ARGV" + std::to_string(index);
            if (!variables.scope().has_own(name) && index >= parse_int(variables.str("ARGC")).value_or(0)) break;
            arguments.push_back(variables.text(name));
            interpreter.budget.spend_on(arguments.back());
        }
    } else {
        for (const Text& argument : call.from(4)) {
            interpreter.budget.spend_on_list(argument);
            split_list_into(arguments, argument);
        }
    }
    ArgumentParser parser;
    parser.declare(call.text(first + 1), ArgumentParser::Kind::option);
    parser.declare(call.text(first + 2), ArgumentParser::Kind::one_value);
    parser.declare(call.text(first + 3), ArgumentParser::Kind::many_values);
    parser.parse(arguments);
    parser.store(variables, call, call[first] + "_", from_function,
                 from_function && interpreter.policies.is_new(Policy::empty_keyword_values));
}

} // namespace

void declare_option(Interpreter& interpreter, const Text& name, std::string_view description, Text value) {
    Variables& variables = interpreter.variables;
    const Value* variable = variables.scope().find_without_fallback(name.str());
    if (!name.known() || (variable != nullptr && interpreter.policies.is_new(Policy::option_honours_variable))) return;
    if (variables.cache.find(name.str()) == nullptr && variable != nullptr) variables.scope().unset(name.str());
    if (value.known() && !is_one_of(value.str(), {"ON", "OFF"}))
        value = Text(is_true_constant(value.str()) ? "ON" : "OFF", value.origin());
    if (value.str() == "OFF") observe_switch_off(interpreter, name.str(), description);
    else observe_option_on(interpreter, name.str());
    variables.set_cache_default(name.str(), std::move(value));
}

void add_variable_commands(CommandTable& table) {
    table["set"] = run_set;
    table["unset"] = run_unset;
    table["option"] = run_option;
    table["math"] = run_math;
    table["separate_arguments"] = run_separate_arguments;
    table["cmake_parse_arguments"] = run_parse_arguments;
}

} // namespace cudagen::cmake
