#pragma once

#include "toolkit/toolkits.h"
#include "workflows/logs/log_causes.h"
#include "workflows/logs/pattern.h"
#include "workflows/logs/remedies.h"

namespace cudagen::logs {

/// What a signature's `examine` gets: a diagnostic that matches, and the cause to fill in. The functions that write
/// return true, so that `examine` can end with one.
class Clue {
public:
    Clue(const ParsedLog& whole, const PatternSubject& subject, LogCause& cause);

    [[nodiscard]] bool matches(std::string_view pattern) const { return subject_.matches(pattern); }
    /// The text in the message's first pair of quotation marks; empty if there is none.
    [[nodiscard]] std::string quoted() const;
    /// Empty if the log does not show the command.
    [[nodiscard]] std::vector<std::string> arguments() const;
    /// Null if the log does not name the toolkit, or the tables lack it.
    [[nodiscard]] const Toolkit* toolkit() const;
    /// "CUDA 12.4", or "this toolkit".
    [[nodiscard]] std::string toolkit_name() const;
    [[nodiscard]] const Remedies& remedies() const { return remedies_for(log.build.build_system); }
    /// A path into the toolkit, as the build system writes it.
    [[nodiscard]] std::string in_toolkit(std::string_view rest) const;
    /// The first folder of a toolkit that the command names with this option, such as "-I"; or empty.
    [[nodiscard]] std::string toolkit_folder_given_with(std::string_view option) const;

    /// Replaces the signature's message, and its help unless that is empty.
    bool tell(std::string message, std::string help = {});
    /// Adds to the help how this build system does it.
    bool advise(std::string_view Remedies::* remedy, std::string_view value = {});
    /// These add to the help too, and are the repair that `--fix` makes.
    bool add_nvcc_option(std::string_view option);
    bool add_host_option(std::string_view option);
    bool link(std::string_view library);
    bool raise_standard(std::string_view standard);
    /// Replaces the help, and is a repair too.
    bool include(std::string_view header);

    const Diagnostic& diagnostic;
    const ParsedLog& log;

private:
    bool append(Intent::Subject subject, std::string_view value);

    const PatternSubject& subject_;
    LogCause& cause_;
};

} // namespace cudagen::logs
