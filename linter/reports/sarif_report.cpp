#include "linter/fingerprint.h"
#include "linter/reports/json_report.h"
#include "linter/reports/line_reports.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"
#include "support/text/version.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

std::string uri_of(std::string_view path) {
    const bool absolute = paths::is_absolute(path);
    std::string uri;
    if (absolute) uri = path.starts_with('/') ? "file://" : "file:///";
    for (const char c : path) {
        const bool plain = is_word_char(c) || contains("/.-~", {&c, 1}) || (absolute && c == ':');
        uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return uri;
}

/// In a SARIF message, braces mark placeholders and `[text](target)` a link.
Json sarif_message(std::string_view text) {
    std::string literal = replace_all(replace_all(text, "{", "{{"), "}", "}}");
    if (contains(literal, "](")) literal = replace_all(replace_all(literal, "[", "\\["), "]", "\\]");
    return Json::object().set("text", literal);
}

Json array_of(Json item) { return std::move(Json::array().push(std::move(item))); }

Json file_location(const std::string& path, std::string_view folder) {
    return Json::object().set("artifactLocation", Json::object().set("uri", uri_of(paths::relative(path, folder))));
}

Json sarif_location(const Span& where, std::string_view folder) {
    const Position begin = where.file->position(where.begin);
    const Position end = where.file->position(where.end);
    Json region = Json::object();
    region.set("startLine", begin.line).set("startColumn", begin.column);
    region.set("endLine", end.line).set("endColumn", end.column);
    return Json::object().set("physicalLocation", file_location(where.file->path(), folder).set("region", region));
}

Json sarif_rule(const Rule& rule) {
    Json object = Json::object();
    object.set("id", rule.code).set("name", rule.name).set("shortDescription", sarif_message(rule.summary));
    const std::string_view explanation = trim(rule.explanation);
    // GitHub asks for this one, and takes at most 1,024 characters.
    constexpr std::size_t longest = 1000;
    const std::string_view opening = explanation.substr(0, explanation.find("\n\n"));
    object.set("fullDescription",
               sarif_message(opening.size() <= longest ? replace_all(opening, "\n", " ") : std::string(rule.summary)));
    object.set("help", sarif_message(explanation));
    object.set("defaultConfiguration", Json::object().set("level", name_of(rule.severity)));
    object.set("properties", Json::object().set("tags", array_of(rule.family())));
    return object;
}

Json sarif_result(const Finding& finding, const std::string& fingerprint, std::string_view folder) {
    Json related = Json::array();
    for (const RelatedPlace& place : finding.related)
        related.push(sarif_location(place.where, folder).set("message", sarif_message(place.message)));
    Json object = Json::object();
    object.set("ruleId", finding.rule->code);
    object.set("ruleIndex", std::ranges::find(all_rules(), finding.rule) - all_rules().begin());
    object.set("level", name_of(finding.severity)).set("message", sarif_message(full_message(finding, folder)));
    object.set("locations", array_of(sarif_location(finding.where, folder)));
    object.set("relatedLocations", std::move(related));
    object.set("partialFingerprints", Json::object().set("cudagen/v1", fingerprint));
    Json properties = Json::object().set("configurations", finding.configurations);
    if (!finding.toolkits.empty()) properties.set("toolkits", transformed(finding.toolkits, &Version::str));
    object.set("properties", std::move(properties));
    return object;
}

Json sarif_invocation(const LintResult& result, std::string_view folder) {
    Json notifications = Json::array();
    for (const UncheckedProject& entry : result.unchecked) {
        const Json location = Json::object().set("physicalLocation", file_location(entry.project, folder));
        notifications.push(Json::object()
                               .set("level", "warning")
                               .set("message", sarif_message(entry.reason))
                               .set("locations", array_of(location)));
    }
    for (const std::string& notice : result.notices)
        notifications.push(Json::object().set("level", "note").set("message", sarif_message(notice)));
    return Json::object().set("executionSuccessful", true).set("toolExecutionNotifications", std::move(notifications));
}

} // namespace

Json sarif_report(const LintResult& result, std::string_view folder) {
    Json rules = json_array(all_rules(), [](const Rule* rule) { return sarif_rule(*rule); });
    const Version version = program_version();
    Json driver = Json::object();
    driver.set("name", "cudagen").set("version", fmt::format("{}.{}.{}", version.major, version.minor, version.patch));
    driver.set("rules", std::move(rules));

    const std::vector<std::string> fingerprints = unique_fingerprints(result.findings, folder);
    Json results = Json::array();
    for (std::size_t i = 0; i < result.findings.size(); ++i)
        results.push(sarif_result(result.findings[i], fingerprints[i], folder));

    Json run = Json::object();
    run.set("tool", Json::object().set("driver", std::move(driver)));
    run.set("invocations", array_of(sarif_invocation(result, folder)));
    run.set("columnKind", "unicodeCodePoints").set("results", std::move(results));
    Json report = Json::object();
    report.set("$schema", "https://json.schemastore.org/sarif-2.1.0.json").set("version", "2.1.0");
    report.set("runs", array_of(std::move(run)));
    return report;
}

} // namespace cudagen
