#include "formats/cmake/commands/commands.h"
#include "formats/cmake/language/observations.h"
#include "formats/cmake/values/partial.h"

#include <fmt/core.h>

namespace cudagen::cmake {
namespace {

using Outcome = std::optional<Text>;

/// False for an escape that CMake refuses.
bool add_replacement(Text& result, const Text& replacement, const Text& subject, const Regex::Match& match) {
    const std::string& chars = replacement.str();
    for (std::size_t at = 0; at < chars.size();) {
        const std::size_t escape = std::min(chars.find('\\', at), chars.size());
        result += replacement.substr(at, escape - at);
        if (escape == chars.size()) break;
        const char code = chars[escape + 1];
        if (is_digit(code)) result += match.group(subject, static_cast<std::size_t>(code - '0'));
        else if (code == 'n' || code == '\\') result.append(code == 'n' ? "\n" : "\\", replacement.origin_at(escape));
        else return false;
        at = escape + 2;
    }
    return true;
}

Text replace_text(Budget& budget, const Text& text, std::string_view from, const Text& to) {
    if (from.empty()) return text;
    return change_known_parts(text, [&](const Text& part) {
        Text result;
        std::size_t begin = 0;
        for (std::size_t at = 0; (at = part.str().find(from, begin)) != std::string::npos; begin = at + from.size()) {
            budget.spend_on(to);
            (result += part.substr(begin, at - begin)) += to;
        }
        return result += part.substr(begin);
    });
}

/// Hands each match to `take` until that returns false. False if the search cannot be made.
template <class Take>
bool for_each_match(Interpreter& interpreter, const Text& subject, const Text& pattern, Take take) {
    const Regex* regex = interpreter.regex(pattern.str());
    if (regex == nullptr || !subject.known()) return false;
    const bool anchors_once = interpreter.policies.is_new(Policy::regex_anchors_once);
    interpreter.store_match(subject, std::nullopt);
    for (std::size_t from = 0; from <= subject.size();) {
        const auto match = regex->search(subject.str(), interpreter.budget, from, anchors_once ? 0 : from);
        if (!match) break;
        interpreter.store_match(subject, match);
        if (!take(*match)) break;
        from = match->end() + (match->begin() == match->end() ? 1 : 0);
    }
    return true;
}

Outcome find_matches(Interpreter& interpreter, const Call& call, const Text& subject, bool all) {
    Texts found;
    const bool searched = for_each_match(interpreter, subject, call.text(2), [&](const Regex::Match& match) {
        found.push_back(match.group(subject, 0));
        return all;
    });
    return searched ? Outcome(join_list(found)) : std::nullopt;
}

void run_regex(Interpreter& interpreter, const Call& call) {
    if (call[1] == "QUOTE") return interpreter.variables.set(call[2], call.unknown_result());
    const std::size_t output = call[1] == "REPLACE" ? 4 : 3;
    const Text subject = join_list(call.from(output + 1), "");
    const Outcome result = call[1] == "REPLACE" ? replace_matches(interpreter, subject, call.text(2), call.text(3))
                                                : find_matches(interpreter, call, subject, call[1] == "MATCHALL");
    if (!result) interpreter.store_unknown_match(call.unknown_result());
    interpreter.variables.set(call[output], result ? *result : call.unknown_result());
}

Outcome substring(const Call& call) {
    const auto begin = parse_int(call[2]);
    const auto length = parse_int(call[3]);
    if (!begin || !length || static_cast<std::size_t>(*begin) > call[1].size()) return std::nullopt;
    return call.text(1).substr(static_cast<std::size_t>(*begin), static_cast<std::size_t>(*length));
}

Outcome repeat(Interpreter& interpreter, const Call& call) {
    const auto count = parse_int(call[2]);
    if (!count) return std::nullopt;
    std::string repeated;
    if (*count > 0) interpreter.budget.spend_bytes(4 * call[1].size() * static_cast<std::size_t>(*count));
    for (int i = 0; i < *count && !call[1].empty() && repeated.size() <= limits::value_bytes; ++i)
        repeated += call[1];
    return call.result(repeated);
}

Outcome from_codes(const Call& call) {
    std::string chars;
    for (const Text& code : call.from(1, 1)) {
        const auto number = parse_int(code.str());
        if (!number) return std::nullopt;
        chars += static_cast<char>(*number);
    }
    return call.result(chars);
}

std::string respelled(std::string_view verb, std::string_view text) {
    std::string spelled = verb != "HEX" && !text.empty() && is_digit(text.front()) ? "_" : "";
    for (const char c : text) {
        if (verb == "HEX") spelled += fmt::format("{:02x}", static_cast<unsigned char>(c));
        else spelled += is_word_char(c) ? c : '_';
    }
    return spelled;
}

/// The subcommands whose last argument is the output. Hashes, times and random strings stay unknown.
Outcome compute(Interpreter& interpreter, const Call& call) {
    const std::string& verb = call[0];
    const auto input = [&] { return join_list(call.from(1, 1)); };
    if (verb == "TOUPPER" || verb == "TOLOWER") return change_case(input(), verb == "TOUPPER");
    if (verb == "STRIP") return input().trimmed();
    if (verb == "GENEX_STRIP") return strip_generator_expressions(input());
    if (!call.known()) return std::nullopt;
    if (verb == "LENGTH") return call.result(std::to_string(call[1].size()));
    if (verb == "SUBSTRING") return substring(call);
    if (verb == "REPEAT") return repeat(interpreter, call);
    if (verb == "ASCII") return from_codes(call);
    if (verb == "HEX" || verb == "MAKE_C_IDENTIFIER") return call.result(respelled(verb, call[1]));
    if (verb == "COMPARE") return call.result(relation_holds(call[1], call[2].compare(call[3])) ? "1" : "0");
    return std::nullopt;
}

Text find_substring(const Call& call) {
    if (!call.known()) return call.unknown_result();
    const std::size_t at = call[4] == "REVERSE" ? call[1].rfind(call[2]) : call[1].find(call[2]);
    return call.result(at == std::string::npos ? "-1" : std::to_string(at));
}

void extend(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    observe_assignment(interpreter, call, 1);
    if (call.size() < 3) return;
    Text more = join_list(call.from(2), "");
    if (call[0] == "APPEND") return variables.append(call[1], more, "");
    interpreter.budget.spend_on(more += variables.text(call[1]));
    variables.set(call[1], std::move(more));
}

void run_string(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    const std::string& verb = call[0];
    if (verb == "APPEND" || verb == "PREPEND") {
        extend(interpreter, call);
    } else if (verb == "REGEX") {
        run_regex(interpreter, call);
    } else if (verb == "REPLACE") {
        const Text subject = join_list(call.from(4), "");
        variables.set(call[3], call.text(1).known() ? replace_text(interpreter.budget, subject, call[1], call.text(2))
                                                    : call.unknown_result());
    } else if (verb == "CONCAT") {
        variables.set(call[1], join_list(call.from(2), ""));
    } else if (verb == "JOIN") {
        interpreter.budget.spend_bytes(call.size() * call[1].size());
        variables.set(call[2], join_list(call.from(3), call[1]));
    } else if (verb == "FIND") {
        variables.set(call[3], find_substring(call));
    } else if (verb == "CONFIGURE") {
        variables.set(call[2], configure_text(interpreter, call.text(1), call));
    } else if (is_one_of(verb, {"JSON", "TIMESTAMP", "UUID", "MD5"}) || verb.starts_with("SHA")) {
        variables.set(call[1], call.unknown_result());
        if (call[2] == "ERROR_VARIABLE") variables.set(call[3], call.unknown_result());
    } else {
        variables.set(call.last(), compute(interpreter, call).value_or(call.unknown_result()));
    }
}

} // namespace

std::optional<Text> replace_matches(Interpreter& interpreter, const Text& text, const Text& pattern,
                                    const Text& replacement) {
    Text result;
    std::size_t done = 0;
    bool is_valid = true;
    const bool searched = for_each_match(interpreter, text, pattern, [&](const Regex::Match& match) {
        interpreter.budget.spend_on(replacement);
        result += text.substr(done, match.begin() - done);
        done = match.end();
        return is_valid = add_replacement(result, replacement, text, match);
    });
    if (!searched || !is_valid) return std::nullopt;
    interpreter.budget.spend_on(result);
    return result += text.substr(done);
}

Text change_case(const Text& text, bool upper) {
    return change_known_parts(text, [&](const Text& part) {
        const std::string changed = upper ? to_upper(part.str()) : to_lower(part.str());
        return changed == part.str() ? part : Text(changed, part.origin());
    });
}

Text strip_generator_expressions(const Text& text) {
    const std::string& chars = text.str();
    Text stripped;
    std::size_t done = 0;
    for (std::size_t open = 0; (open = chars.find("$<", done)) != std::string::npos;) {
        std::size_t end = open + 2;
        int depth = 1;
        for (; end < chars.size() && depth > 0; ++end) {
            if (chars[end] == '>') --depth;
            else if (chars[end] == '<' && chars[end - 1] == '$') ++depth;
        }
        if (depth > 0) break;
        stripped += text.substr(done, open - done);
        done = end;
    }
    return join_list(split_list(stripped += text.substr(done)));
}

void add_string_commands(CommandTable& table) { table["string"] = run_string; }

} // namespace cudagen::cmake
