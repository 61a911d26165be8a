#include "source/outline/function.h"

#include "source/tokens/expression.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/api_index.h"

#include <algorithm>

namespace cudagen::source {
namespace {

/// Copies are left out, since those between host and device launch nothing.
bool is_thrust_algorithm(std::string_view name) {
    static const auto starts = split_words(
        "adjacent_difference all_of any_of copy_if count exclusive_scan fill find for_each gather generate "
        "inclusive_scan inner_product is_sorted max_element merge min_element minmax_element mismatch none_of "
        "partition reduce remove replace scatter sequence set_ shuffle sort stable_ tabulate transform unique");
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); }) &&
           !name.ends_with("iterator");
}

/// The index of the name before the `::` that precedes `at`, past its template arguments; 0 if there is none.
std::size_t qualifier_of(Tokens tokens, std::size_t at) {
    if (at < 3 || !tokens[at - 1].is("::")) return 0;
    at -= 2;
    for (int depth = 0; at > 0 && (depth > 0 || tokens[at].is('>') || tokens[at].is(">>")); --at) {
        if (tokens[at].is_any(";{}")) return 0;
        if (tokens[at].is('>') || tokens[at].is(">>")) depth += static_cast<int>(tokens[at].text().size());
        if (tokens[at].is('<')) --depth;
    }
    return tokens[at].is_identifier() ? at : 0;
}

/// `at` is the index of the called name, which is told by what it is qualified with.
LibraryCall library_call_at(Tokens tokens, std::size_t at) {
    const std::size_t inner = qualifier_of(tokens, at);
    if (inner == 0) return LibraryCall::none;
    const std::size_t outer = qualifier_of(tokens, inner);
    const std::string_view name = tokens[at].text();
    if (tokens[inner].is("thrust") && is_thrust_algorithm(name)) return LibraryCall::thrust_algorithm;
    const bool is_cub_class =
        outer != 0 ? tokens[outer].is("cub") && tokens[inner].text().starts_with("Device")
                   : is_one_of(tokens[inner].text(), {"DeviceReduce", "DeviceScan", "DeviceRadixSort", "DeviceSelect"});
    if (is_cub_class) return LibraryCall::cub_algorithm;
    // `cuda::std` has versions for the device.
    const auto is_standard = [&](std::size_t index) {
        return tokens[index].is("std") && qualifier_of(tokens, index) == 0;
    };
    const bool is_limit = tokens[inner].is("numeric_limits") && outer != 0 && is_standard(outer);
    return is_limit || (is_standard(inner) && is_one_of(name, {"min", "max", "clamp"}))
               ? LibraryCall::standard_constexpr
               : LibraryCall::none;
}

bool begins_statement(Tokens tokens, std::size_t at) {
    const Token& before = tokens[at - 1];
    if (before.is_any(";{}") || before.is("else") || before.is("do")) return true;
    if (!before.is(')') || before.partner == 0 || partner_of(tokens, at - 1) == 0) return false;
    return is_one_of(tokens[partner_of(tokens, at - 1) - 1].text(), {"if", "for", "while"});
}

std::optional<Call> call_at(Tokens tokens, std::size_t at) {
    std::size_t open = at + 1;
    if (tokens[open].is('<')) open = skip_template_arguments(tokens, open).value_or(open);
    // `(*kernel)<<<…>>>` and `kernels[i]<<<…>>>` are launches too, of something that is not named.
    const std::size_t launch = open < tokens.size() && tokens[open].partner > 0 && tokens[open].is("<<<") ? open : 0;
    if (launch != 0) open = index_after(tokens, launch);
    if (open >= tokens.size() || !tokens[open].opens('(')) return std::nullopt;
    const Token& before = tokens[at - 1];
    const bool declares = before.is_identifier() || before.is(Role::basic_type);
    if (launch == 0 && (declares || !tokens[at].is_identifier())) return std::nullopt;

    std::size_t first = at;
    while (first > 2 && tokens[first - 1].is("::"))
        first -= tokens[first - 2].is_identifier() ? 2U : 1U;
    const std::size_t after = index_after(tokens, open);
    return Call{.name = tokens[at].word,
                .begin = tokens[at].begin,
                .end = tokens[at].end,
                .at = static_cast<std::uint32_t>(at),
                .arguments = static_cast<std::uint32_t>(open),
                .launch = static_cast<std::uint32_t>(launch),
                .library = library_call_at(tokens, at),
                .of_member = before.selects_member(),
                .result_used = !begins_statement(tokens, first) || after >= tokens.size() || !tokens[after].is(';'),
                .certain = tokens[at].certain};
}

void note_axes(Tokens tokens, std::size_t at, AxesRead& axes) {
    const bool whole = !tokens[at + 1].is('.');
    axes.y = axes.y || whole || tokens[at + 2].is("y");
    axes.z = axes.z || whole || tokens[at + 2].is("z");
}

void note_name(Tokens tokens, std::size_t at, Function& function) {
    const Token& token = tokens[at];
    const Span span{function.where.file, token.begin, token.end};
    const bool has_new_parameters = token.word->api != nullptr && token.word->api->parameters;
    function.uses_removed_name = function.uses_removed_name || token.word->removed != nullptr || has_new_parameters;
    if (token.is(Role::index_variable) && !tokens[at - 1].selects_member()) {
        if (token.is("threadIdx")) note_axes(tokens, at, function.thread_axes);
        if (token.is("blockIdx")) note_axes(tokens, at, function.block_axes);
        // Host code is free to name its own dim3 `blockDim` or `gridDim`.
        if (!function.index_variable && token.certain && token.text().ends_with("Idx") && tokens[at + 1].is('.'))
            function.index_variable = span;
    } else if (token.is(Role::specifier) && token.is("__device__")) {
        const bool follows_capture = tokens[at - (tokens[at - 1].is("__host__") ? 2 : 1)].is(']');
        if (!function.device_lambda && token.certain && follows_capture) function.device_lambda = span;
    } else if (token.is("asm") || token.is("__asm__") || token.is("__asm")) {
        function.opaque = true;
    }
}

} // namespace

bool launches(const Function& function) { return std::ranges::any_of(function.calls, &Call::is_launch); }

bool calls_runtime(const Function& function) {
    return std::ranges::any_of(function.calls,
                               [](const Call& call) { return call.name->role == Role::runtime_function; });
}

const Call* Function::first_launch() const {
    return first_where(calls, [](const Call& call) { return call.certain && call.is_launch(); });
}

void Function::read_definition(Tokens definition) {
    defined = true;
    end = definition.back().end;
    for (std::size_t at = index_after(definition, 0); at + 1 < definition.size(); ++at) {
        const Token& token = definition[at];
        const Token& next = definition[at + 1];
        if (token.is_name()) note_name(definition, at, *this);
        // Only brackets that open have a partner ahead, and of those only `<<<` has no symbol.
        const bool is_launched = next.partner > 0 && next.symbol == 0;
        if (token.is_name() ? !is_launched && !next.is('(') && !next.is('<') : !is_launched || !token.is_any(")]"))
            continue;
        if (const auto call = call_at(definition, at)) calls.push_back(*call);
    }
    calls.shrink_to_fit();
    const auto needs_body = [&](const Call& call) {
        return (call.library == LibraryCall::standard_constexpr && space == Space::device) || call.is_launch() ||
               call.name->role == Role::runtime_function || call.is("atomicAdd");
    };
    const bool wanted = space == Space::kernel || uses_removed_name || (space == Space::host && index_variable) ||
                        std::ranges::any_of(calls, needs_body);
    if (wanted && definition.size() <= longest_body) body = Body::read(definition);
}

} // namespace cudagen::source
