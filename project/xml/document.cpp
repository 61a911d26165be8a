#include "project/xml/document.h"

#include "project/xml/references.h"

#include <algorithm>

namespace cudagen::xml {

Text Attribute::value() const {
    const std::string_view raw = text_of(value_span);
    if (raw.find('&') == std::string_view::npos) return {raw, origin()};
    Text text;
    append_resolved(text, raw, span);
    return text;
}

std::string Attribute::string() const {
    const std::string_view raw = text_of(value_span);
    return raw.find('&') == std::string_view::npos ? std::string(raw) : value().str();
}

const Attribute* Element::attribute(std::string_view wanted) const {
    const auto found = std::ranges::find(attributes, wanted, &Attribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

const Element* Element::child(std::string_view wanted) const {
    const auto found = std::ranges::find(children, wanted, &Element::name);
    return found == children.end() ? nullptr : &*found;
}

std::string Element::attribute_string(std::string_view wanted) const {
    const Attribute* found = attribute(wanted);
    return found ? found->string() : std::string();
}

Text Element::text() const {
    std::string_view rest = text_of(content);
    if (!children.empty() || (rest.find('<') == std::string_view::npos && rest.find('&') == std::string_view::npos))
        return {rest, origin()};

    constexpr std::string_view cdata = "<![CDATA[";
    Text text;
    for (std::size_t at = rest.find('<'); at != std::string_view::npos; at = rest.find('<')) {
        append_resolved(text, rest.substr(0, at), span);
        rest.remove_prefix(at);
        const bool is_cdata = rest.starts_with(cdata);
        const bool is_comment = rest.starts_with("<!--");
        const std::string_view closing = is_cdata ? "]]>" : is_comment ? "-->" : ">";
        const std::size_t end = std::min(rest.find(closing, is_comment ? 4 : 0), rest.size());
        if (is_cdata) {
            const std::string_view inside = rest.substr(cdata.size(), end - cdata.size());
            text.append(inside, {span.file->span_of(inside), span});
        }
        rest.remove_prefix(std::min(end + closing.size(), rest.size()));
    }
    append_resolved(text, rest, span);
    return text.empty() ? Text({}, origin()) : text;
}

std::vector<const Element*> elements_around(const Element& root, const Span& span) {
    std::vector<const Element*> path;
    for (const Element* element = &root; element->span.contains(span);) {
        path.push_back(element);
        const auto after = std::ranges::upper_bound(element->children, span.begin, {},
                                                    [](const Element& child) { return child.span.begin; });
        if (after == element->children.begin()) break;
        element = &*(after - 1);
    }
    return path;
}

} // namespace cudagen::xml
