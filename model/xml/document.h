#pragma once

#include "model/text.h"
#include "support/text/source_file.h"

#include <span>
#include <string_view>
#include <vector>

/// XML that knows where each part stands in its file. Names are views into the file's text.
namespace cudagen::xml {

struct Attribute {
    std::string_view name;
    /// From the name to the closing quote.
    Span span;
    /// Between the quotes.
    Span value_span;

    /// With references resolved. Each part's origin is its own text, within the whole attribute.
    [[nodiscard]] Text value() const;
    [[nodiscard]] std::string string() const;
    [[nodiscard]] Origin origin() const { return {value_span, span}; }
};

struct Element {
    std::string_view name;
    /// From the `<` of the start tag to the `>` of the end tag.
    Span span;
    Span start_tag;
    /// Between the tags. For `<a/>`, this and `end_tag` are empty and stand at the end of `span`.
    Span content;
    Span end_tag;
    std::vector<Attribute> attributes;
    std::vector<Element> children;

    [[nodiscard]] bool is_self_closing() const { return end_tag.begin == end_tag.end; }
    /// These two compare with case, and give null if there is none.
    [[nodiscard]] const Attribute* attribute(std::string_view wanted) const;
    [[nodiscard]] const Element* child(std::string_view wanted) const;
    /// The children of the first child of that name, if there is one.
    [[nodiscard]] std::span<const Element> children_of(std::string_view wanted) const;
    /// Empty if the attribute is absent.
    [[nodiscard]] std::string attribute_string(std::string_view wanted) const;
    /// The content with references resolved, CDATA unwrapped and comments dropped; line ends stay. Each part's
    /// origin is its own text, within the whole element. An element with children gives its markup as written.
    [[nodiscard]] Text text() const;
    /// Where the text stands in an element without children: outside comments, and inside CDATA.
    [[nodiscard]] std::vector<Span> text_runs() const;
    [[nodiscard]] Origin origin() const { return {content, span}; }
};

/// The root element. Throws an InputError for XML that is not well-formed, holds merge-conflict markers or passes
/// a limit. The file must outlive the result.
Element parse(const SourceFile& file);

/// The elements that contain the span, from the root inward.
std::vector<const Element*> elements_around(const Element& root, const Span& span);

} // namespace cudagen::xml
