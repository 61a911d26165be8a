#include "project/edit/toolkit_references.h"

#include "support/strings.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::edit {

TextEdit ToolkitReference::moved_to(Version other) const {
    return {span, fmt::format("{}{}{}", other.major, contains(text_of(span), "_") ? '_' : '.', other.minor)};
}

std::vector<ToolkitReference> find_toolkit_references(const Span& within) {
    constexpr std::array<std::string_view, 8> links{" ", "%20", "_PATH_V", "\\v", "\\\\v", "/v", "-", "="};
    const std::string_view text = text_of(within);
    std::vector<ToolkitReference> references;
    for (std::size_t at = ifind(text, "cuda"); at != std::string_view::npos; at = ifind(text, "cuda", at + 1)) {
        const std::string_view rest = text.substr(at + 4);
        const auto link = std::ranges::find_if(links, [&](std::string_view one) { return istarts_with(rest, one); });
        if (link == links.end()) continue;
        const std::string_view tail = rest.substr(link->size());
        std::string_view digits =
            tail.substr(0, tail.find_first_not_of(link->ends_with('V') ? "0123456789_" : "0123456789."));
        digits = digits.substr(0, digits.find_last_not_of("._") + 1);
        const std::string dotted = replace_all(digits, "_", ".");
        const auto version = Version::parse(dotted);
        if (!version || std::ranges::count(dotted, '.') != 1) continue;
        // After a space only a file of the integration counts; the rest is prose, or the name of a configuration.
        const std::string_view after = tail.substr(digits.size());
        const bool is_integration =
            istarts_with(after, ".props") || istarts_with(after, ".targets") || istarts_with(after, ".xml");
        if ((link->starts_with(' ') || link->starts_with('%')) && !is_integration) continue;
        // "libfoo-cuda-10.1" and "mylib/cuda-10.1" are somebody's build for that toolkit, and not the toolkit.
        const std::string_view before = text.substr(0, at);
        if (link->starts_with('-') && !before.ends_with("/usr/local/") && !before.ends_with("/opt/")) continue;
        if (find_toolkit(*version) != nullptr || *version > newest_toolkit().version || is_integration)
            references.push_back({within.file->span_of(digits), *version});
    }
    return references;
}

} // namespace cudagen::edit
