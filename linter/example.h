#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cudagen {

/// A few files written as one string, for the rule pages and the tests:
///
///     args: --toolkit 13.0 --arch 86 -D NAME=VALUE
///     --- App.vcxproj cuda=10.0 platform=Win32
///     <ItemDefinitionGroup>…</ItemDefinitionGroup>
///     --- kernel.cu
///     …
///
/// A .vcxproj without a `<Project` element is the middle of an ordinary project, which its `key=value` words describe.
struct Example {
    struct File {
        std::string name;
        std::map<std::string, std::string> settings;
        std::string text;

        bool operator==(const File&) const = default;
    };

    /// The lines before the first file, each `key: value`.
    std::multimap<std::string, std::string> headers;
    std::vector<File> files;

    static Example parse(std::string_view text);
};

} // namespace cudagen
