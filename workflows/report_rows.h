#pragma once

#include "linter/reports/text_report.h"

/// What the reports of `smoke`, `doctor` and `explain --log` share.
namespace cudagen {

/// Rows beside one heading, made printable; "none" if there are no rows.
std::string report_rows(std::string_view heading, const std::vector<std::string>& rows, const TextStyle& style);

/// "label text", made printable, with the label in a colour of painted().
std::string headline(std::string_view label, std::string_view colour, std::string_view text, const TextStyle& style);

} // namespace cudagen
