#pragma once

#include <string_view>
#include <vector>

namespace cudagen {

/// How one fault shows in a log.
struct LogSignature {
    enum class Kind {
        cause,
        /// It says only that something else failed, and is reported only if nothing better is found.
        symptom,
        harmless,
    };

    /// A stable name.
    std::string_view id;
    /// A line has to match one of these. A pattern has parts, separated by " & ", that the line must all have, and "|"
    /// separates a part's alternatives. A part that starts with ">" must stand after the first, one with "!" must be
    /// absent, and one with "~" may be anywhere in the log. Patterns are in lower case, with straight single quotes and
    /// forward slashes. They go by codes and names where there are any, since the words change with the display
    /// language.
    std::vector<std::string_view> patterns;
    /// The rules that find it in a project, the most likely first, separated by spaces.
    std::string_view rules;
    std::string_view message;
    std::string_view help;
    Kind kind = Kind::cause;
};

/// A line belongs to the first signature that matches it.
const std::vector<LogSignature>& log_signatures();

} // namespace cudagen
