#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace cudagen::generator {

/// Lays XML out as Visual Studio does: two spaces and CRLF.
class XmlWriter {
public:
    struct Attribute {
        std::string_view name;
        /// An attribute without a value is left out.
        std::string_view value;
    };
    using Attributes = std::initializer_list<Attribute>;

    /// An element that is closed with nothing in it becomes `<Name />`.
    void open(std::string_view name, Attributes attributes = {});
    void close();
    /// Leaves the element out if nothing is in it.
    void close_or_drop();
    void empty(std::string_view name, Attributes attributes = {});
    void value(std::string_view name, std::string_view text);
    void comment(std::string_view text);

    /// Closes what is open. The last line has no line end.
    std::string finish();

private:
    struct OpenElement {
        std::string name;
        /// The length of the text before and after its start tag.
        std::size_t before = 0;
        std::size_t after = 0;
    };

    void line(std::string_view text);

    std::string text_;
    std::vector<OpenElement> open_;
};

/// Opens the <Project> of an MSBuild file.
XmlWriter start_msbuild_file(std::string_view tools_version, std::string_view default_targets = {});
/// The bytes of an MSBuild file, with the byte-order mark and the declaration that Visual Studio writes.
std::string finish_msbuild_file(XmlWriter& xml);

} // namespace cudagen::generator
