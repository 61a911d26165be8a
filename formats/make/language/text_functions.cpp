#include "formats/make/language/environment.h"
#include "formats/make/language/functions.h"
#include "formats/make/syntax/scanning.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::make {
namespace {

/// For a function that can make nothing of arguments that are only partly known.
template <Text (*Run)(const Call&)> Text if_known(const Call& call) {
    for (const Text& argument : call.arguments)
        if (!argument.known()) return Text::unknown(unknown_cause(argument.str()), call.origin);
    return Run(call);
}

template <Text (*Change)(const Text&)> Text for_each_word(const Call& call) {
    return map_words(call.arguments[0], Change);
}

Text run_subst(const Call& call) {
    const Text& from = call.arguments[0];
    if (!from.known() && !contains(call.arguments[2].str(), from.str()))
        return Text::unknown(unknown_cause(from.str()), call.origin);
    call.process.machine.budget.spend_bytes(from.size() * call.arguments[2].size());
    return substitute(call.arguments[2], from.str(), call.arguments[1]);
}

Text run_patsubst(const Call& call) {
    return substitute_pattern(call.arguments[0], call.arguments[1], call.arguments[2]);
}

Text run_strip(const Call& call) { return list_of(words_of(call.arguments[0])); }

Text run_findstring(const Call& call) {
    const Text& part = call.arguments[0];
    const Text& whole = call.arguments[1];
    if (part.known() && whole.known()) return contains(whole.str(), part.str()) ? part : Text();
    if (part.known() && std::ranges::any_of(words_of(whole), [&](const Text& word) {
            return word.known() && contains(word.str(), part.str());
        }))
        return part;
    return whole.empty() ? Text() : possible_words(part, unknown_cause(part.str() + whole.str()));
}

template <bool KeepsMatches> Text run_filter(const Call& call) {
    const auto patterns = transformed(words_of(call.arguments[0]), [](const Text& word) { return Pattern(word); });
    return map_words(call.arguments[1], [&](const Text& word) {
        call.process.machine.budget.spend(patterns.size() / 8);
        Truth matches = Truth::no;
        for (const Pattern& pattern : patterns)
            matches = either(matches, pattern.matches(word.str()));
        if (matches == Truth::unknown) return possible_entry(word, unknown_cause(call.arguments[0].str()));
        return matches == truth(KeepsMatches) ? word : Text();
    });
}

Text run_sort(const Call& call) {
    Words words = words_of(call.arguments[0]);
    std::ranges::stable_sort(words, {}, &Text::str);
    words.erase(std::ranges::unique(words, {}, &Text::str).begin(), words.end());
    return list_of(std::move(words));
}

std::size_t word_number(const Call& call, std::size_t argument, int least) {
    const std::optional<int> number = parse_int(trim(call.arguments[argument].str()));
    if (!number || *number < least)
        throw InputError(call.origin.statement, fmt::format("'{}' is not the number of a word; they count from 1",
                                                            call.arguments[argument].str()));
    return static_cast<std::size_t>(*number);
}

Text words_between(const Text& list, std::size_t first, std::size_t last) {
    Words words = words_of(list);
    words.resize(std::min(words.size(), last));
    words.erase(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(std::min(words.size(), first - 1)));
    return list_of(std::move(words));
}

Text run_word(const Call& call) {
    const std::size_t number = word_number(call, 0, 1);
    return words_between(call.arguments[1], number, number);
}

Text run_wordlist(const Call& call) {
    return words_between(call.arguments[2], word_number(call, 0, 1), word_number(call, 1, 0));
}

Text run_words(const Call& call) { return {std::to_string(words_of(call.arguments[0]).size()), call.origin}; }

template <bool First> Text run_outer_word(const Call& call) {
    const Words words = words_of(call.arguments[0]);
    if (words.empty()) return {};
    const Text& word = First ? words.front() : words.back();
    if (is_blank(word.str()) == Truth::no) return word;
    // `$(firstword $(wildcard /opt/cuda/bin/nvcc) nvcc)` is nvcc, wherever it is.
    Text merged = Text::unknown(unknown_cause(word.str()), call.origin);
    const auto is_nvcc = [](const Text& candidate) {
        return paths::filename((candidate.known() ? candidate : inside_possible_entry(candidate)).str()) == "nvcc";
    };
    return std::ranges::all_of(words, is_nvcc) ? merged.append("/nvcc", call.origin) : merged;
}

/// Where the suffix starts; the end of the name if there is none.
std::size_t suffix_start(const Text& name) {
    const std::size_t dot = name.str().find_last_of({'.', '/', marker_close});
    return dot != nowhere && name.str()[dot] == '.' ? dot : name.size();
}

bool ends_unknown(const Text& name) { return name.str().ends_with(marker_close); }

Text suffix_of(const Text& name) {
    return ends_unknown(name) ? Text::unknown(unknown_cause(name.str()), name.origin())
                              : name.substr(suffix_start(name));
}

Text basename_of(const Text& name) { return name.substr(0, suffix_start(name)); }

Text run_addsuffix(const Call& call) {
    return map_words(call.arguments[1], [&](Text word) { return word += call.arguments[0]; });
}

Text run_addprefix(const Call& call) {
    return map_words(call.arguments[1], [&](const Text& word) { return Text(call.arguments[0]) += word; });
}

Text run_join(const Call& call) {
    Words words = words_of(call.arguments[0]);
    const Words ends = words_of(call.arguments[1]);
    words.resize(std::max(words.size(), ends.size()));
    for (std::size_t i = 0; i < ends.size(); ++i)
        words[i] += ends[i];
    return list_of(std::move(words));
}

Text run_wildcard(const Call& call) {
    return map_words(call.arguments[0], [&](const Text& pattern) { return find_files(call.process, pattern); });
}

template <bool MustExist> Text run_absolute_path(const Call& call) {
    return map_words(call.arguments[0], [&](const Text& path) {
        if (!path.known()) return path;
        if (MustExist && file_exists(call.process, path.str()) == Truth::no) return Text();
        const std::string absolute = paths::resolve(call.process.invocation.folder, path.str());
        if (!absolute.ends_with(path.str())) return Text(absolute, path.origin());
        return Text(absolute.substr(0, absolute.size() - path.size()), path.origin()) += path;
    });
}

} // namespace

std::span<const Function> text_functions() {
    static constexpr auto functions = std::to_array<Function>({
        {"subst", 3, 3, run_subst},
        {"patsubst", 3, 3, run_patsubst},
        {"strip", 1, 1, run_strip},
        {"findstring", 2, 2, run_findstring},
        {"filter", 2, 2, run_filter<true>},
        {"filter-out", 2, 2, run_filter<false>},
        {"sort", 1, 1, run_sort},
        {"word", 2, 2, if_known<run_word>},
        {"wordlist", 3, 3, if_known<run_wordlist>},
        {"words", 1, 1, if_known<run_words>},
        {"firstword", 1, 1, run_outer_word<true>},
        {"lastword", 1, 1, run_outer_word<false>},
        {"dir", 1, 1, for_each_word<folder_part>},
        {"notdir", 1, 1, for_each_word<file_part>},
        {"suffix", 1, 1, for_each_word<suffix_of>},
        {"basename", 1, 1, for_each_word<basename_of>},
        {"addsuffix", 2, 2, run_addsuffix},
        {"addprefix", 2, 2, run_addprefix},
        {"join", 2, 2, if_known<run_join>},
        {"wildcard", 1, 1, run_wildcard},
        {"realpath", 1, 1, run_absolute_path<true>},
        {"abspath", 1, 1, run_absolute_path<false>},
    });
    return functions;
}

} // namespace cudagen::make
