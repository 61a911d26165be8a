#include "generator/visual_studio/xml_writer.h"

#include "model/xml/escaping.h"

#include <fmt/core.h>

namespace cudagen::generator {

void XmlWriter::line(std::string_view text) {
    if (!text_.empty()) text_ += "\r\n";
    text_.append(2 * open_.size(), ' ').append(text);
}

void XmlWriter::open(std::string_view name, Attributes attributes) {
    const std::size_t before = text_.size();
    line(fmt::format("<{}", name));
    for (const Attribute& attribute : attributes)
        if (!attribute.value.empty()) text_ += xml_attribute(attribute.name, attribute.value);
    text_ += '>';
    open_.push_back({std::string(name), before, text_.size()});
}

void XmlWriter::close() {
    const OpenElement element = std::move(open_.back());
    open_.pop_back();
    if (text_.size() == element.after) text_.insert(text_.size() - 1, " /");
    else line(fmt::format("</{}>", element.name));
}

void XmlWriter::close_or_drop() {
    if (text_.size() != open_.back().after) return close();
    text_.resize(open_.back().before);
    open_.pop_back();
}

void XmlWriter::empty(std::string_view name, Attributes attributes) {
    open(name, attributes);
    close();
}

void XmlWriter::value(std::string_view name, std::string_view text) {
    line(fmt::format("<{0}>{1}</{0}>", name, escape_xml(text)));
}

void XmlWriter::comment(std::string_view text) { line(fmt::format("<!-- {} -->", text)); }

std::string XmlWriter::finish() {
    while (!open_.empty())
        close();
    return std::move(text_);
}

XmlWriter start_msbuild_file(std::string_view tools_version, std::string_view default_targets) {
    XmlWriter xml;
    xml.open("Project", {{"DefaultTargets", default_targets},
                         {"ToolsVersion", tools_version},
                         {"xmlns", "http://schemas.microsoft.com/developer/msbuild/2003"}});
    return xml;
}

std::string finish_msbuild_file(XmlWriter& xml) {
    return "\xEF\xBB\xBF<?xml version=\"1.0\" encoding=\"utf-8\"?>\r\n" + xml.finish();
}

} // namespace cudagen::generator
