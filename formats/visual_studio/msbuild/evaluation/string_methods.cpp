#include "formats/visual_studio/msbuild/evaluation/functions.h"
#include "support/limits.h"
#include "support/text/encoding.h"

#include <array>

namespace cudagen::msbuild {
namespace {

/// .NET counts and folds characters, which only for ASCII is the same as bytes.
bool is_ascii(std::string_view text) { return count_characters(text) == text.size(); }

/// An argument that is a position in the string, up to its end.
std::optional<std::size_t> position_argument(const Call& call, std::size_t index) {
    const auto number = parse_int(call[index]);
    if (!number || *number < 0 || static_cast<std::size_t>(*number) > call[0].size() || !is_ascii(call[0]))
        return std::nullopt;
    return static_cast<std::size_t>(*number);
}

template <bool Start, bool End> Function::Result trim_ends(const Call& call) {
    const std::string characters =
        call.size() == 1 ? " \t\r\n" : join({call.arguments.begin() + 1, call.arguments.end()}, "");
    std::string text = call[0];
    if (End) text.erase(text.find_last_not_of(characters) + 1);
    if (Start) text.erase(0, text.find_first_not_of(characters));
    return text;
}

/// Substring keeps a range, and Remove drops it.
template <bool Keep> Function::Result cut(const Call& call) {
    const auto begin = position_argument(call, 1);
    if (!begin) return std::nullopt;
    const auto count = call.size() > 2 ? position_argument(call, 2) : call[0].size() - *begin;
    if (!count || *begin + *count > call[0].size()) return std::nullopt;
    return Keep ? call[0].substr(*begin, *count) : std::string(call[0]).erase(*begin, *count);
}

template <bool Left> Function::Result pad(const Call& call) {
    const auto width = static_cast<std::size_t>(parse_int(call[1]).value_or(-1));
    const std::string filler = call.size() > 2 ? call[2] : " ";
    if (width > limits::value_bytes || filler.size() != 1) return std::nullopt;
    const std::string padding(width - std::min(width, count_characters(call[0])), filler.front());
    return Left ? padding + call[0] : call[0] + padding;
}

Function::Result replace(const Call& call) {
    if (call[1].empty()) return std::nullopt;
    // Paid for before it is made, since the result can be the product of the two sizes.
    std::size_t matches = 0;
    for (std::size_t at = 0; (at = call[0].find(call[1], at)) != std::string::npos; at += call[1].size())
        ++matches;
    call.scope.evaluation.spend(matches * call[2].size(), {});
    return replace_all(call[0], call[1], call[2]);
}

/// The string and the argument, in lower case if a StringComparison after them asks for that.
std::pair<std::string, std::string> compared(const Call& call) {
    if (call.size() > 2 && icontains(call[2], "IgnoreCase")) return {to_lower(call[0]), to_lower(call[1])};
    return {call[0], call[1]};
}

template <bool Last> Function::Result index_of(const Call& call) {
    if (!is_ascii(call[0]) || (call.size() > 2 && parse_int(call[2]))) return std::nullopt;
    const auto [text, part] = compared(call);
    const std::size_t at = Last ? text.rfind(part) : text.find(part);
    return at == std::string::npos ? "-1" : std::to_string(at);
}

template <bool Upper> Function::Result change_case(const Call& call) {
    if (!is_ascii(call[0])) return std::nullopt;
    return Upper ? to_upper(call[0]) : to_lower(call[0]);
}

Function::Result insert(const Call& call) {
    const auto at = position_argument(call, 1);
    if (!at) return std::nullopt;
    return std::string(call[0]).insert(*at, call[2]);
}

template <bool (*Test)(std::string_view, std::string_view)> Function::Result test(const Call& call) {
    const auto [text, part] = compared(call);
    return Function::truth(Test(text, part));
}

bool starts_with(std::string_view text, std::string_view part) { return text.starts_with(part); }
bool ends_with(std::string_view text, std::string_view part) { return text.ends_with(part); }
bool equals(std::string_view text, std::string_view other) { return text == other; }

} // namespace

std::span<const Function> string_methods() {
    static constexpr auto methods = std::to_array<Function>({
        {"Contains", 2, 3, test<contains>},
        {"EndsWith", 2, 3, test<ends_with>},
        {"Equals", 2, 3, test<equals>},
        {"IndexOf", 2, 3, index_of<false>},
        {"Insert", 3, 3, insert},
        {"LastIndexOf", 2, 3, index_of<true>},
        {"Length", 1, 1, [](const Call& c) -> Function::Result { return std::to_string(count_characters(c[0])); }},
        {"PadLeft", 2, 3, pad<true>},
        {"PadRight", 2, 3, pad<false>},
        {"Remove", 2, 3, cut<false>},
        {"Replace", 3, 3, replace, true},
        {"StartsWith", 2, 3, test<starts_with>},
        {"Substring", 2, 3, cut<true>},
        {"ToLower", 1, 1, change_case<false>},
        {"ToLowerInvariant", 1, 1, change_case<false>},
        {"ToString", 1, 1, [](const Call& c) -> Function::Result { return c[0]; }, true},
        {"ToUpper", 1, 1, change_case<true>},
        {"ToUpperInvariant", 1, 1, change_case<true>},
        {"Trim", 1, Function::any_number, trim_ends<true, true>, true},
        {"TrimEnd", 1, Function::any_number, trim_ends<false, true>, true},
        {"TrimStart", 1, Function::any_number, trim_ends<true, false>, true},
    });
    return methods;
}

} // namespace cudagen::msbuild
