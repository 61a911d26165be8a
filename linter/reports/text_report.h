#pragma once

#include "linter/engine.h"

/// Reports for people. What they return is safe to print on a terminal.
namespace cudagen {

struct TextStyle {
    /// Paths are shown as seen from here.
    std::string folder;
    bool colour = false;
};

/// `colour` is an SGR parameter such as "1;31". The text is not made printable.
std::string painted(std::string_view text, std::string_view colour, const TextStyle& style);
std::string_view colour_of(Severity severity);
/// A line with a bold label; empty for an empty text.
std::string labelled(std::string_view label, std::string_view text, const TextStyle& style);

/// Each finding with its source line, notes and help, and an empty line after it.
std::string findings_text(const std::vector<Finding>& findings, const TextStyle& style);

/// What could not be checked and the notices, a line each.
std::string remarks_text(const LintResult& result, const TextStyle& style);

/// The findings, the remarks and a summary. Empty for a tree that has nothing to do with CUDA.
std::string text_report(const LintResult& result, const TextStyle& style);

/// The finding's related places and its consequence in one sentence; may be empty. Not yet made printable.
std::string note_of(const Finding& finding, std::string_view folder);

} // namespace cudagen
