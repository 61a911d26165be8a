#include "formats/cmake/language/call.h"

#include "support/collections.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen::cmake {

const Text& Call::text(std::size_t index) const {
    static const Text none;
    return index < size() ? arguments[index] : none;
}

std::span<const Text> Call::from(std::size_t first, std::size_t spare) const {
    if (first + spare >= size()) return {};
    return std::span(arguments).subspan(first, size() - first - spare);
}

std::size_t Call::index_of(std::string_view word) const {
    return static_cast<std::size_t>(std::ranges::find(arguments, word, &Text::str) - arguments.begin());
}

Text Call::unknown_result() const {
    const Text* unknown = first_where(arguments, std::not_fn(&Text::known));
    return Text::unknown(unknown != nullptr ? unknown_cause(unknown->str()) : command.name + "()", origin());
}

Keywords::Keywords(std::span<const Text> arguments, std::initializer_list<std::string_view> keywords) {
    std::string_view keyword;
    std::size_t begin = 0;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        if (!is_one_of(arguments[at].str(), keywords)) continue;
        sections_.push_back({keyword, arguments.subspan(begin, at - begin)});
        keyword = arguments[at].str();
        begin = at + 1;
    }
    sections_.push_back({keyword, arguments.subspan(begin)});
}

Texts Keywords::all(std::string_view keyword) const {
    Texts values;
    for (const Section& section : sections_)
        if (section.keyword == keyword) append_all(values, section.values);
    return values;
}

Text Keywords::one(std::string_view keyword) const {
    for (const Section& section : sections_)
        if (section.keyword == keyword && !section.values.empty()) return section.values.front();
    return {};
}

} // namespace cudagen::cmake
