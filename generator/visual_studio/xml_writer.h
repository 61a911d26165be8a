#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace cudagen::generator {

/// A relative path as MSBuild wants it: escaped, and with backslashes.
std::string msbuild_path(std::string_view path);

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
    void empty(std::string_view name, Attributes attributes = {});
    void value(std::string_view name, std::string_view text, Attributes attributes = {});
    void comment(std::string_view text);

    /// Closes what is open. The last line has no line end.
    std::string finish();

private:
    void start_line();
    void start_tag(std::string_view name, Attributes attributes);

    std::string text_;
    std::vector<std::string> open_;
    bool just_opened_ = false;
};

/// Opens the <Project> of an MSBuild file.
XmlWriter start_msbuild_file(std::string_view tools_version, std::string_view default_targets = {});
/// The bytes of an MSBuild file, with the byte-order mark and the declaration that Visual Studio writes.
std::string finish_msbuild_file(XmlWriter& xml);

} // namespace cudagen::generator
