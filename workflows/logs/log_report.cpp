#include "workflows/logs/log_report.h"

#include "linter/reports/json_report.h"
#include "support/paths.h"
#include "support/source_file.h"
#include "support/strings.h"
#include "workflows/report_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace cudagen {
namespace {

/// The findings of the cause's first rule that has any; only those of the project that the log's line names, if it
/// does.
std::vector<Finding> findings_behind(const LogCause& cause, const std::vector<Finding>* all) {
    std::vector<Finding> found;
    for (const auto rule : split_words(cause.signature->rules))
        if (all != nullptr && found.empty())
            std::ranges::copy_if(*all, std::back_inserter(found),
                                 [&](const Finding& finding) { return finding.rule->name == rule; });
    const auto is_named = [&](const Finding& finding) {
        return std::ranges::any_of(finding.projects, [&](const std::string& project) {
            return icontains(cause.line.text, paths::filename(project));
        });
    };
    if (std::ranges::any_of(found, is_named)) std::erase_if(found, std::not_fn(is_named));
    return found;
}

/// Empty if no rule finds this cause.
std::string_view rule_behind(const LogCause& cause, const std::vector<Finding>& findings) {
    return findings.empty() ? split(cause.signature->rules, ' ').front() : findings.front().rule->name;
}

bool is_harmless(const LogCause& cause) { return cause.signature->kind == LogSignature::Kind::harmless; }

/// An error that no signature knows is worth telling only where no cause is.
const LogLine* unexplained_error(const LogReading& reading) {
    return reading.other_error && std::ranges::all_of(reading.causes, is_harmless) ? &*reading.other_error : nullptr;
}

std::string summary_of(const LogReading& reading) {
    if (unexplained_error(reading) != nullptr)
        return reading.other_error_concerns_cuda
                   ? "The first error has to do with CUDA, but cudagen does not know it. Try 'cudagen doctor PROJECT'."
                   : "The first error has nothing to do with CUDA.";
    const auto count = static_cast<std::size_t>(std::ranges::count_if(reading.causes, std::not_fn(is_harmless)));
    if (count > 0) return fmt::format("Found {}.", count_of(count, "cause"));
    return reading.causes.empty() ? "The log shows no error that has to do with CUDA."
                                  : "Nothing in the log stops the build.";
}

std::string log_line_text(const LogLine& line, const TextStyle& style) {
    return labelled(fmt::format("{:>5} |", line.number), line.text, style);
}

std::string cause_text(const LogCause& cause, const std::vector<Finding>* all, const TextStyle& style) {
    const LogSignature& signature = *cause.signature;
    const auto findings = findings_behind(cause, all);
    std::string text =
        headline(fmt::format("{}[{}]:", is_harmless(cause) ? "harmless" : "cause", signature.id),
                 colour_of(is_harmless(cause) ? Severity::note : Severity::error), signature.message, style) +
        log_line_text(cause.line, style) + labelled(" help:", signature.help, style);
    if (const std::string_view rule = rule_behind(cause, findings); !rule.empty()) {
        std::string_view remark;
        if (findings.empty() && !is_harmless(cause))
            remark = all == nullptr ? "; name the project after the log to get the line"
                                    : "; it finds nothing in this project";
        text += labelled(" rule:", fmt::format("{}{}", rule, remark), style);
    }
    return text + '\n' + findings_text(findings, style);
}

Json cause_json(const LogCause& cause, const std::vector<Finding>* all, std::string_view folder) {
    const auto findings = findings_behind(cause, all);
    Json json = Json::object().set("id", cause.signature->id).set("message", cause.signature->message);
    if (const std::string_view rule = rule_behind(cause, findings); !rule.empty()) json.set("rule", rule);
    if (!findings.empty()) {
        const Span& where = findings.front().where;
        json.set("file", paths::relative(where.file->path(), folder))
            .set("line", where.file->position(where.begin).line);
    }
    return json.set("help", cause.signature->help)
        .set("harmless", is_harmless(cause))
        .set("log_line", cause.line.number)
        .set("log_text", cause.line.text)
        .set("findings", findings_json(findings, folder));
}

} // namespace

std::string log_report_text(const LogReading& reading, const std::vector<Finding>* findings, const TextStyle& style) {
    std::string text;
    for (const LogCause& cause : reading.causes)
        text += cause_text(cause, findings, style);
    text += summary_of(reading) + '\n';
    if (const LogLine* error = unexplained_error(reading)) text += log_line_text(*error, style);
    return text;
}

Json log_report_json(const LogReading& reading, const std::vector<Finding>* findings, std::string_view folder) {
    Json unexplained;
    if (const LogLine* error = unexplained_error(reading))
        unexplained = Json::object()
                          .set("log_line", error->number)
                          .set("log_text", error->text)
                          .set("concerns_cuda", reading.other_error_concerns_cuda);
    return Json::object()
        .set("version", 1)
        .set("message", summary_of(reading))
        .set("causes",
             json_array(reading.causes, [&](const LogCause& cause) { return cause_json(cause, findings, folder); }))
        .set("unexplained", std::move(unexplained));
}

} // namespace cudagen
