#pragma once

#include "model/text.h"
#include "model/truth.h"

#include <functional>

/// Lists of words, some of which may be unknown or only possible.
namespace cudagen::make {

using Words = std::vector<Text>;

Words words_of(const Text& list);
/// Leaves out empty words.
Text list_of(Words words);
/// Applies `change` to each word. What it makes of a possible word is possible too.
Text map_words(const Text& list, const std::function<Text(const Text&)>& change);
/// Each word of the list, as one that is there only if `cause` says so.
Text possible_words(const Text& list, std::string_view cause);
/// The list after a branch that may or may not be taken.
Text merge_words(const Text& one, const Text& other, std::string_view cause);

/// Whether it holds nothing but blanks.
Truth is_blank(std::string_view text);
Truth are_equal(std::string_view one, std::string_view other);
/// Leaves unknown parts alone.
Text substitute(const Text& text, std::string_view from, const Text& to);
/// As `$(patsubst)`.
Text substitute_pattern(const Text& from, const Text& to, const Text& list);
/// Up to and with the last slash; "./" if there is none.
Text folder_part(const Text& path);
Text file_part(const Text& path);

/// A word in which the first `%` stands for any text.
class Pattern {
public:
    explicit Pattern(const Text& text);

    [[nodiscard]] bool has_percent() const { return has_percent_; }
    [[nodiscard]] bool matches_anything() const { return has_percent_ && before_.empty() && after_.empty(); }
    /// Takes unknown parts for ordinary characters.
    [[nodiscard]] bool fits(std::string_view word) const;
    [[nodiscard]] Truth matches(std::string_view word) const;
    /// What `%` stands for in a word that fits.
    [[nodiscard]] Text stem_of(const Text& word) const;
    [[nodiscard]] Text with_stem(const Text& stem) const;

private:
    Text before_;
    Text after_;
    bool has_percent_ = false;
};

} // namespace cudagen::make
