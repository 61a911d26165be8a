#pragma once

#include "linter/binary_context.h"
#include "linter/reports/text_report.h"
#include "support/text/json.h"

namespace cudagen::inspect {

/// Binaries, judged.
struct Inspection : BinaryContext {
    Inspection(binary::Inventory read, BinaryOptions wanted);

    /// The findings, and what was not checked, in the form that lint's reports take.
    LintResult result;

    [[nodiscard]] std::size_t count(Severity severity) const;
};

/// A table for each file that has to do with CUDA, then the findings. Safe to print on a terminal.
std::string report_text(const Inspection& inspection, const TextStyle& style);
/// Lint's report, with `binaries` and a summary of its own. Paths are given as seen from `folder`.
Json report_json(const Inspection& inspection, std::string_view folder);

/// "program", "library", "object" or "device code".
std::string_view name_of(binary::Binary::Kind kind);

} // namespace cudagen::inspect
