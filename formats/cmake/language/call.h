#pragma once

#include "formats/cmake/syntax/script.h"
#include "formats/cmake/values/lists.h"
#include "support/collections.h"

#include <algorithm>
#include <initializer_list>

namespace cudagen::cmake {

/// A command with its arguments evaluated. An argument past the end reads as empty.
struct Call {
    const Command& command;
    Texts arguments;

    [[nodiscard]] std::size_t size() const { return arguments.size(); }
    [[nodiscard]] const Text& text(std::size_t index) const;
    const std::string& operator[](std::size_t index) const { return text(index).str(); }
    [[nodiscard]] const std::string& last() const { return (*this)[size() - 1]; }
    /// The arguments from `first` on, without the last `spare` ones.
    [[nodiscard]] std::span<const Text> from(std::size_t first, std::size_t spare = 0) const;
    /// size() if no argument is that word.
    [[nodiscard]] std::size_t index_of(std::string_view word) const;
    [[nodiscard]] bool has(std::string_view word) const { return index_of(word) < size(); }
    [[nodiscard]] bool known() const { return std::ranges::all_of(arguments, &Text::known); }

    [[nodiscard]] Origin origin() const { return Origin::at(command.span); }
    [[nodiscard]] Origin default_origin() const { return Origin::build_default_at(command.span); }
    /// A value that this command worked out.
    [[nodiscard]] Text result(std::string_view chars) const { return {chars, origin()}; }
    /// The outcome of a command that runs something, fails, or has an unknown argument.
    [[nodiscard]] Text unknown_result() const;
};

/// Arguments grouped by the keywords before them.
class Keywords {
public:
    Keywords(std::span<const Text> arguments, std::initializer_list<std::string_view> keywords);

    /// What comes before the first keyword.
    [[nodiscard]] std::span<const Text> leading() const { return sections_.front().values; }
    [[nodiscard]] bool has(std::string_view keyword) const { return has_item(sections_, keyword, &Section::keyword); }
    /// The values after every occurrence of a keyword.
    [[nodiscard]] Texts all(std::string_view keyword) const;
    /// The first of them; empty if there is none.
    [[nodiscard]] Text one(std::string_view keyword) const;

    struct Section {
        /// Empty for the leading arguments.
        std::string_view keyword;
        std::span<const Text> values;
    };
    [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }

private:
    std::vector<Section> sections_;
};

} // namespace cudagen::cmake
