#include "project/msbuild/evaluation/comparison.h"

#include "project/msbuild/evaluation/environment.h"
#include "project/msbuild/evaluation/numbers.h"
#include "project/text.h"
#include "support/strings.h"

#include <algorithm>

namespace cudagen::msbuild {
namespace {

/// Separators beside an unknown part may belong to an entry that is not there.
constexpr std::string_view entry_separators = "; ";

bool is_marker(const char& c) { return !is_known({&c, 1}); }

std::string_view known_start(std::string_view text) {
    text = text.substr(0, static_cast<std::size_t>(std::ranges::find_if(text, is_marker) - text.begin()));
    return text.substr(0, text.find_last_not_of(entry_separators) + 1);
}

std::string_view known_end(std::string_view text) {
    text.remove_prefix(static_cast<std::size_t>(text.rend() - std::find_if(text.rbegin(), text.rend(), is_marker)));
    return text.substr(std::min(text.find_first_not_of(entry_separators), text.size()));
}

std::optional<std::vector<int>> parse_version_operand(std::string_view text) {
    auto parts = parse_dotted(text);
    if (parts && parts->size() < 2) parts.reset();
    return parts;
}

} // namespace

std::optional<bool> are_equal(std::string_view left, std::string_view right) {
    if (!is_known(right)) std::swap(left, right);
    if (!is_known(right)) return std::nullopt;
    if (!is_known(left)) {
        if (istarts_with(right, known_start(left)) && iends_with(right, known_end(left))) return std::nullopt;
        return false;
    }
    if (iequals(left, right)) return true;
    if (left.empty() || right.empty()) return false;
    if (has_symbolic_root(left) || has_symbolic_root(right)) return std::nullopt;
    if (const auto number = parse_number(left)) return number == parse_number(right);
    if (const auto truth = parse_boolean(left)) return truth == parse_boolean(right);
    return false;
}

std::optional<std::partial_ordering> order_of(std::string_view left, std::string_view right) {
    const auto left_number = parse_number(left);
    const auto right_number = parse_number(right);
    if (left_number && right_number) return *left_number <=> *right_number;
    const auto left_version = parse_version_operand(left);
    const auto right_version = parse_version_operand(right);
    if (left_version && right_version) return *left_version <=> *right_version;
    // A version is greater than the number that equals its major part.
    if (left_number && right_version)
        return *left_number > right_version->front() ? std::partial_ordering::greater : std::partial_ordering::less;
    if (left_version && right_number)
        return left_version->front() < *right_number ? std::partial_ordering::less : std::partial_ordering::greater;
    return std::nullopt;
}

} // namespace cudagen::msbuild
