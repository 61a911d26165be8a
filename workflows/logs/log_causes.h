#pragma once

#include "support/version.h"
#include "workflows/logs/signatures.h"

#include <optional>
#include <string>
#include <vector>

namespace cudagen {

struct LogLine {
    /// From 1.
    std::size_t number = 0;
    /// Without colour codes, and cut short if it is long. Not yet made printable.
    std::string text;
};

struct LogCause {
    const LogSignature* signature = nullptr;
    /// The first line that shows it.
    LogLine line;
};

struct LogReading {
    /// In the order of the log, with the harmless ones last.
    std::vector<LogCause> causes;
    /// The first line that reports an error which no signature knows.
    std::optional<LogLine> other_error;
    /// Whether that line speaks of CUDA.
    bool other_error_concerns_cuda = false;
    /// The toolkit that did the build, where the log shows it.
    std::optional<Version> toolkit;
};

/// `text` is UTF-8.
LogReading read_log(std::string_view text);

} // namespace cudagen
