#pragma once

#include "workflows/logs/diagnostic.h"

namespace cudagen {

namespace logs {
class Clue;
}

/// How one fault shows in a log. Several signatures may share an id.
struct LogSignature {
    enum class Kind {
        cause,
        /// A cause that the tools report with a mere warning. Other kinds of cause never match warnings.
        warning,
        /// It says only that something else failed, and is reported only if nothing better is found.
        symptom,
        harmless,
    };

    /// A stable name.
    std::string_view id;
    /// The diagnostic has to match one of these; see pattern.h.
    std::vector<std::string_view> patterns;
    std::string_view message;
    std::string_view help;
    /// The rules that find it in a project, the most likely first, separated by spaces.
    std::string_view rules;
    /// Looks closer: false turns the diagnostic down, and otherwise it may say more. May be null.
    bool (*examine)(logs::Clue& clue) = nullptr;
    Kind kind = Kind::cause;
};

/// A diagnostic belongs to the first signature that takes it.
const std::vector<LogSignature>& log_signatures();

/// The causes with this id, or those that can stand behind an error code such as LNK2019. Ignores case.
std::vector<const LogSignature*> signatures_named(std::string_view id_or_code);

} // namespace cudagen
