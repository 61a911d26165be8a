#include "workflows/logs/log_report.h"

#include "linter/reports/json_report.h"
#include "machine/descriptions.h"
#include "support/files/paths.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"
#include "workflows/logs/log_project.h"
#include "workflows/report_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen {
namespace {

/// Empty if no rule finds this cause.
std::string_view rule_behind(const LogCause& cause, const std::vector<Finding>& findings) {
    return findings.empty() ? split(cause.signature->rules, ' ').front() : findings.front().rule->name;
}

bool is_harmless(const LogCause& cause) { return cause.signature->kind == LogSignature::Kind::harmless; }

bool is_warning(const LogCause& cause) { return cause.diagnostic.level == Diagnostic::Level::warning; }

std::string summary_of(const LogReading& reading) {
    const auto count = static_cast<std::size_t>(std::ranges::count_if(reading.causes, &LogCause::stops_the_build));
    if (reading.other_error)
        return fmt::format("cudagen does not know the cause of the first error{}.{}",
                           count > 0 ? ", and what follows may come from it" : "",
                           reading.other_error_concerns_cuda ? " 'cudagen doctor PROJECT' checks the set-up." : "");
    if (count > 0) return fmt::format("Found {}.", count_of(count, "cause"));
    return reading.causes.empty() ? "cudagen finds no error in this log."
                                  : "cudagen finds nothing in this log that stops the build.";
}

/// The command matters where the error is about the command, and not about a line of code.
std::string command_text(const Diagnostic& diagnostic, const TextStyle& style) {
    if (!diagnostic.command || diagnostic.line != 0) return "";
    return labelled("  ran:", excerpt_of({0, *diagnostic.command}).text, style);
}

std::string log_line_text(const LogLine& line, const TextStyle& style) {
    return labelled(fmt::format("{:>5} |", line.number), line.text, style);
}

std::string cause_text(const LogCause& cause, const std::vector<Finding>* all, const TextStyle& style) {
    const LogSignature& signature = *cause.signature;
    const auto findings = all != nullptr ? findings_behind(cause, *all) : std::vector<Finding>();
    const std::string_view label = is_harmless(cause) ? "harmless" : is_warning(cause) ? "warning" : "cause";
    const Severity severity = is_harmless(cause)  ? Severity::note
                              : is_warning(cause) ? Severity::warning
                                                  : Severity::error;
    std::string text =
        headline(fmt::format("{}[{}]:", label, signature.id), colour_of(severity), cause.message, style) +
        log_line_text(cause.line, style) + command_text(cause.diagnostic, style) +
        labelled(" help:", cause.help, style);
    if (const std::string_view rule = rule_behind(cause, findings); !rule.empty()) {
        std::string_view remark;
        if (findings.empty() && !is_harmless(cause))
            remark = all == nullptr ? "; 'cudagen explain --log FILE PROJECT' shows the line in your project"
                                    : "; it finds nothing in this project";
        text += labelled(" rule:", fmt::format("{}{}", rule, remark), style);
    }
    return text + '\n' + findings_text(findings, style);
}

Json diagnostic_json(const Diagnostic& diagnostic) {
    static constexpr auto tools = std::to_array<std::string_view>(
        {"unknown", "compiler", "nvcc", "ptxas", "nvlink", "linker", "msbuild", "cmake", "make", "python"});
    Json json = Json::object().set("tool", tools.at(static_cast<std::size_t>(diagnostic.tool)));
    if (diagnostic.line != 0) json.set("file", diagnostic.file).set("line", diagnostic.line);
    if (!diagnostic.code.empty()) json.set("code", diagnostic.code);
    if (diagnostic.command) json.set("command", *diagnostic.command);
    return json.set("message", diagnostic.message).set("warning", diagnostic.level == Diagnostic::Level::warning);
}

Json cause_json(const LogCause& cause, const std::vector<Finding>* all, std::string_view folder) {
    const auto findings = all != nullptr ? findings_behind(cause, *all) : std::vector<Finding>();
    Json json = Json::object().set("id", cause.signature->id).set("message", cause.message);
    if (const std::string_view rule = rule_behind(cause, findings); !rule.empty()) json.set("rule", rule);
    if (!findings.empty()) {
        const Span& where = findings.front().where;
        json.set("file", paths::relative(where.file->path(), folder))
            .set("line", where.file->position(where.begin).line);
    }
    return json.set("help", cause.help)
        .set("harmless", is_harmless(cause))
        .set("log_line", cause.line.number)
        .set("log_text", cause.line.text)
        .set("diagnostic", diagnostic_json(cause.diagnostic))
        .set("findings", findings_json(findings, folder));
}

} // namespace

std::string log_report_text(const LogReading& reading, const std::vector<Finding>* findings, const TextStyle& style) {
    const std::string summary = summary_of(reading) + '\n';
    std::string causes;
    for (const LogCause& cause : reading.causes)
        causes += cause_text(cause, findings, style);
    if (!reading.other_error) return causes + summary;
    return summary + log_line_text(*reading.other_error, style) + (causes.empty() ? "" : '\n' + causes);
}

Json log_report_json(const LogReading& reading, const std::vector<Finding>* findings, std::string_view folder) {
    Json unexplained;
    if (const auto& error = reading.other_error)
        unexplained = Json::object()
                          .set("log_line", error->number)
                          .set("log_text", error->text)
                          .set("concerns_cuda", reading.other_error_concerns_cuda);
    return Json::object()
        .set("version", 1)
        .set("message", summary_of(reading))
        .set("toolkit", to_json(reading.build.toolkit))
        .set("causes",
             json_array(reading.causes, [&](const LogCause& cause) { return cause_json(cause, findings, folder); }))
        .set("unexplained", std::move(unexplained));
}

std::string signatures_text(const std::vector<const LogSignature*>& signatures, const TextStyle& style) {
    std::string text;
    for (const LogSignature* signature : signatures)
        text +=
            headline(fmt::format("cause[{}]:", signature->id), colour_of(Severity::note), signature->message, style) +
            labelled(" help:", signature->help, style) + '\n';
    return text + "'cudagen explain --log FILE' finds the cause in your own log.\n";
}

Json signatures_json(const std::vector<const LogSignature*>& signatures) {
    const auto describe = [](const LogSignature* signature) {
        return Json::object().set("id", signature->id).set("message", signature->message).set("help", signature->help);
    };
    return Json::object().set("version", 1).set("causes", json_array(signatures, describe));
}

} // namespace cudagen
