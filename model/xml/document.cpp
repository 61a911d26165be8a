#include "model/xml/document.h"

#include "model/text.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"

#include <fmt/core.h>
#include <tinyxml2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>

namespace cudagen::xml {
namespace {

constexpr std::string_view cdata_start = "<![CDATA[";

struct Reference {
    char32_t character = 0;
    std::size_t length = 0;
};

std::optional<char32_t> numbered_character(std::string_view digits) {
    const bool hexadecimal = digits.starts_with('x');
    if (hexadecimal) digits.remove_prefix(1);
    std::uint32_t number = 0;
    const char* const last = digits.data() + digits.size();
    const auto [end, error] = std::from_chars(digits.data(), last, number, hexadecimal ? 16 : 10);
    const bool is_control = number < 0x20 && number != '\t' && number != '\n' && number != '\r';
    const bool is_surrogate = number >= 0xD800 && number <= 0xDFFF;
    if (error != std::errc{} || end != last || is_surrogate || number > 0x10FFFF) return std::nullopt;
    // Control characters must not reach a Text, whose markers are made of them.
    return is_control ? U'\uFFFD' : static_cast<char32_t>(number);
}

/// `text` starts with the ampersand.
std::optional<Reference> read_reference(std::string_view text) {
    static constexpr std::array<std::pair<std::string_view, char32_t>, 5> named{
        {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}}};
    for (const auto& [spelling, character] : named)
        if (text.starts_with(spelling)) return Reference{character, spelling.size()};
    const std::size_t end = text.find(';');
    if (!text.starts_with("&#") || end == std::string_view::npos) return std::nullopt;
    const auto character = numbered_character(text.substr(2, end - 2));
    if (!character) return std::nullopt;
    return Reference{*character, end + 1};
}

/// Throws an InputError at the first `&` that starts no reference. `raw` is a view into the file's text.
void check_references(const SourceFile& file, std::string_view raw) {
    for (std::size_t at = raw.find('&'); at != std::string_view::npos; at = raw.find('&', at + 1))
        if (!read_reference(raw.substr(at)))
            throw InputError(file.span_of(raw.substr(at, 1)), "the XML is not well-formed: write `&` as `&amp;`");
}

/// Appends checked text with its references, such as `&amp;` and `&#10;`, resolved.
void append_resolved(Text& text, std::string_view raw, const Span& statement) {
    const auto append = [&](std::string_view chars, std::size_t length) {
        if (length > 0) text.append(chars, {statement.file->span_of(raw.substr(0, length)), statement});
        raw.remove_prefix(length);
    };
    for (std::size_t at = raw.find('&'); at != std::string_view::npos; at = raw.find('&')) {
        append(raw.substr(0, at), at);
        const Reference reference = read_reference(raw).value_or(Reference{'&', 1});
        std::string character;
        append_utf8(character, reference.character);
        append(character, reference.length);
    }
    append(raw, raw.size());
}

// tinyxml2 needs about 100 bytes a node, and compares each attribute with all the others of its element.
constexpr std::size_t tag_limit = 2'000'000;
constexpr std::size_t attribute_limit = 200;

/// The quoted values in a tag that starts `text`. It looks no further than the next `<`.
std::size_t count_attributes(std::string_view text) {
    std::size_t count = 0;
    char quote = 0;
    for (const char c : text.substr(1)) {
        if (c == '<' || (c == '>' && quote == 0)) break;
        if (c == quote) {
            quote = 0;
            ++count;
        } else if (quote == 0 && (c == '"' || c == '\'')) quote = c;
    }
    return count;
}

void refuse_oversized(const SourceFile& file) {
    const std::string_view text = file.text();
    std::size_t tags = 0;
    for (std::size_t at = text.find('<'); at != std::string_view::npos;) {
        const std::size_t next = text.find('<', at + 1);
        if (++tags > tag_limit)
            throw InputError(file.span(at, at + 1), fmt::format("the XML has more than {} tags", tag_limit));
        if (next - at > attribute_limit && !text.substr(at).starts_with("<!") &&
            count_attributes(text.substr(at)) > attribute_limit)
            throw InputError(file.span(at, at + 1),
                             fmt::format("an XML element has more than {} attributes", attribute_limit));
        at = next;
    }
}

void refuse_control_characters(const SourceFile& file) {
    const std::string_view text = file.text();
    const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' ' && !is_space(c); };
    const auto at = static_cast<std::size_t>(std::ranges::find_if(text, is_control) - text.begin());
    if (at < text.size()) throw InputError(file.span(at, at + 1), "the file is not XML: it holds a control character");
}

std::string too_deep() { return fmt::format("the XML is nested more than {} deep", limits::xml_depth); }

std::string describe_error(tinyxml2::XMLError error) {
    const auto malformed = [](std::string_view why) { return fmt::format("the XML is not well-formed: {}", why); };
    switch (error) {
    case tinyxml2::XML_ERROR_EMPTY_DOCUMENT: return "the file is empty";
    case tinyxml2::XML_ELEMENT_DEPTH_EXCEEDED: return too_deep();
    case tinyxml2::XML_ERROR_MISMATCHED_ELEMENT: return malformed("this element is not closed by its own end tag");
    case tinyxml2::XML_ERROR_PARSING_ATTRIBUTE: return malformed("an attribute is repeated or lacks its quotes");
    case tinyxml2::XML_ERROR_PARSING_COMMENT: return malformed("a comment is not closed");
    case tinyxml2::XML_ERROR_PARSING_CDATA: return malformed("a CDATA section is not closed");
    case tinyxml2::XML_ERROR_PARSING_DECLARATION: return malformed("`<?xml …?>` is broken or does not come first");
    case tinyxml2::XML_ERROR_PARSING_TEXT: return malformed("the file ends in text, outside any closed element");
    default: return malformed("an element is broken or not closed");
    }
}

/// tinyxml2 counts line feeds only.
Span line_span(const SourceFile& file, int line) {
    const std::string_view text = file.text();
    std::size_t at = 0;
    for (std::size_t end = text.find('\n'); line > 1 && end != std::string_view::npos; end = text.find('\n', at)) {
        at = end + 1;
        --line;
    }
    const std::string_view content = trim(file.line_at(at));
    return content.empty() ? file.span(at, at) : file.span_of(content);
}

/// Follows tinyxml2's tree through the text, which gives each node the position that tinyxml2 does not keep.
class Locator {
public:
    explicit Locator(const SourceFile& file) : file_(file), text_(file.text()) {}

    Element root(const tinyxml2::XMLDocument& document) {
        Element top;
        read_children(document, top, 0);
        if (top.children.empty()) throw InputError(file_.span(0, 0), "the file holds no XML element");
        if (top.children.size() > 1) fail(top.children[1].span.begin, "a second root element follows the first");
        if (const std::size_t rest = text_.find_first_not_of(" \t\r\n", at_); rest != std::string_view::npos)
            fail(rest, "an end tag has no start tag");
        return std::move(top.children.front());
    }

private:
    [[noreturn]] void fail(std::size_t at, std::string_view why) const {
        throw InputError(file_.span(at, std::min(at + 1, text_.size())),
                         fmt::format("the XML is not well-formed: {}", why));
    }

    /// Moves to the next `token`, and gives its offset.
    std::size_t seek(std::string_view token) {
        const std::size_t found = text_.find(token, at_);
        if (found == std::string_view::npos) fail(std::min(at_, text_.size()), "the file ends too early");
        return at_ = found;
    }

    std::size_t pass(std::string_view token) { return at_ = seek(token) + token.size(); }

    void pass_section(std::string_view opening, std::string_view closing) {
        pass(opening);
        pass(closing);
    }

    void read_children(const tinyxml2::XMLNode& node, Element& parent, int depth) {
        std::size_t count = 0;
        for (const auto* child = node.FirstChildElement(); child; child = child->NextSiblingElement())
            ++count;
        parent.children.reserve(count);
        for (const tinyxml2::XMLNode* child = node.FirstChild(); child; child = child->NextSibling()) {
            if (const auto* element = child->ToElement()) read_element(*element, parent.children.emplace_back(), depth);
            else if (const auto* text = child->ToText()) read_text(*text, depth);
            else if (child->ToComment()) pass_section("<!--", "-->");
            else if (child->ToDeclaration()) pass_section("<?", "?>");
            else pass_section("<!", ">");
        }
    }

    void read_text(const tinyxml2::XMLText& text, int depth) {
        const std::size_t begin = at_;
        if (depth == 0) fail(text_.find_first_not_of(" \t\r\n", at_), "text stands outside the root element");
        if (text.CData()) pass_section(cdata_start, "]]>");
        else check_references(file_, text_.substr(begin, seek("<") - begin));
    }

    std::string_view read_name(std::string_view name) {
        const std::size_t begin = seek(name);
        at_ += name.size();
        return text_.substr(begin, name.size());
    }

    Attribute read_attribute(const tinyxml2::XMLAttribute& attribute) {
        const std::string_view name = read_name(attribute.Name());
        const std::size_t begin = at_ - name.size();
        const std::size_t quote = std::min(text_.find_first_of("\"'", at_), text_.size());
        at_ = quote + 1;
        const std::size_t end = pass(text_.substr(quote, 1));
        const Span value = file_.span(quote + 1, end - 1);
        if (const std::size_t less = text_of(value).find('<'); less != std::string_view::npos)
            fail(value.begin + less, "write `<` as `&lt;` in an attribute");
        check_references(file_, text_of(value));
        return {name, file_.span(begin, end), value};
    }

    void read_element(const tinyxml2::XMLElement& node, Element& element, int depth) {
        const std::size_t begin = seek("<");
        if (depth >= limits::xml_depth) throw InputError(file_.span(begin, begin + 1), too_deep());
        element.name = read_name(node.Name());
        for (const auto* attribute = node.FirstAttribute(); attribute; attribute = attribute->Next())
            element.attributes.push_back(read_attribute(*attribute));
        const std::size_t content_begin = pass(">");
        element.start_tag = file_.span(begin, content_begin);
        std::size_t content_end = content_begin;
        if (text_[content_begin - 2] != '/') {
            read_children(node, element, depth + 1);
            content_end = seek("<");
            pass(">");
        }
        element.content = file_.span(content_begin, content_end);
        element.end_tag = file_.span(content_end, at_);
        element.span = file_.span(begin, at_);
    }

    const SourceFile& file_;
    std::string_view text_;
    std::size_t at_ = 0;
};

} // namespace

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
    return first_with(attributes, wanted, &Attribute::name);
}

const Element* Element::child(std::string_view wanted) const { return first_with(children, wanted, &Element::name); }

std::span<const Element> Element::children_of(std::string_view wanted) const {
    const Element* found = child(wanted);
    return found ? std::span(found->children) : std::span<const Element>();
}

std::string Element::attribute_string(std::string_view wanted) const {
    const Attribute* found = attribute(wanted);
    return found ? found->string() : std::string();
}

std::vector<Span> Element::text_runs() const {
    std::vector<Span> runs;
    std::string_view rest = text_of(content);
    for (std::size_t at = rest.find('<'); at != std::string_view::npos; at = rest.find('<')) {
        runs.push_back(span.file->span_of(rest.substr(0, at)));
        rest.remove_prefix(at);
        const bool is_cdata = rest.starts_with(cdata_start);
        const bool is_comment = rest.starts_with("<!--");
        const std::string_view closing = is_cdata ? "]]>" : is_comment ? "-->" : ">";
        const std::size_t end = std::min(rest.find(closing, is_comment ? 4 : 0), rest.size());
        if (is_cdata) runs.push_back(span.file->span_of(rest.substr(0, end).substr(cdata_start.size())));
        rest.remove_prefix(std::min(end + closing.size(), rest.size()));
    }
    runs.push_back(span.file->span_of(rest));
    return runs;
}

Text Element::text() const {
    const std::string_view raw = text_of(content);
    if (!children.empty() || (raw.find('<') == std::string_view::npos && raw.find('&') == std::string_view::npos))
        return {raw, origin()};
    Text text;
    for (const Span& run : text_runs()) {
        if (span.file->text().substr(0, run.begin).ends_with(cdata_start)) text.append(text_of(run), {run, span});
        else append_resolved(text, text_of(run), span);
    }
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

Element parse(const SourceFile& file) {
    refuse_control_characters(file);
    refuse_oversized(file);
    tinyxml2::XMLDocument document(/*processEntities=*/false);
    try {
        if (document.Parse(file.text().data(), file.text().size()) != tinyxml2::XML_SUCCESS)
            throw InputError(line_span(file, document.ErrorLineNum()), describe_error(document.ErrorID()));
        return Locator(file).root(document);
    } catch (const InputError&) {
        refuse_merge_conflict(file);
        throw;
    }
}

} // namespace cudagen::xml
