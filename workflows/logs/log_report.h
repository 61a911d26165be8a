#pragma once

#include "linter/reports/text_report.h"
#include "support/text/json.h"
#include "workflows/logs/log_causes.h"

namespace cudagen {

/// `findings` are the project's, or null. Each cause is shown with those of its rules. Safe to print on a terminal.
std::string log_report_text(const LogReading& reading, const std::vector<Finding>* findings, const TextStyle& style);
Json log_report_json(const LogReading& reading, const std::vector<Finding>* findings, std::string_view folder);

std::string signatures_text(const std::vector<const LogSignature*>& signatures, const TextStyle& style);
Json signatures_json(const std::vector<const LogSignature*>& signatures);

} // namespace cudagen
