#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cudagen::generator {

struct TemplateValues {
    /// Escaped for the type of the file that they go into.
    std::map<std::string, std::string, std::less<>> texts;
    std::map<std::string, bool, std::less<>> flags;
};

/// Replaces `@@name@@`, keeps `@@#flag@@ … @@/flag@@` if the flag is set and `@@^flag@@ … @@/flag@@` if it is not,
/// and turns `@@@@` into `@@`. A section tag that stands alone takes its line with it.
///
/// `path` decides the escaping and names the file in errors. Throws an Error for an unknown name or an open section.
std::string render(std::string_view text, const TemplateValues& values, std::string_view path);

} // namespace cudagen::generator
