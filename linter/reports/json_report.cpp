#include "linter/reports/json_report.h"

#include "linter/fingerprint.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/source_file.h"

#include <algorithm>

namespace cudagen {
namespace {

Json& set_place(Json& object, const Span& where, std::string_view folder) {
    const Position begin = where.file->position(where.begin);
    const Position end = where.file->position(where.end);
    object.set("file", paths::relative(where.file->path(), folder));
    object.set("line", begin.line).set("column", begin.column);
    return object.set("end_line", end.line).set("end_column", end.column);
}

Json fix_json(const Finding& finding) {
    if (finding.safety == FixSafety::none) return {};
    return Json::object().set("safety", finding.safety == FixSafety::safe ? "safe" : "unsafe");
}

Json finding_json(const Finding& finding, const std::string& fingerprint, std::string_view folder) {
    Json projects =
        transformed(finding.projects, [&](const std::string& path) { return paths::relative(path, folder); });
    Json related = Json::array();
    for (const RelatedPlace& place : finding.related) {
        Json item = Json::object();
        related.push(set_place(item, place.where, folder).set("message", place.message));
    }
    Json object = Json::object();
    object.set("rule", finding.rule->name).set("code", finding.rule->code);
    object.set("severity", name_of(finding.severity)).set("message", finding.message);
    set_place(object, finding.where, folder);
    object.set("project", projects.items().empty() ? Json() : projects.items().front());
    object.set("projects", std::move(projects)).set("related", std::move(related)).set("fingerprint", fingerprint);
    object.set("configurations", finding.configurations);
    if (!finding.toolkits.empty()) object.set("toolkits", transformed(finding.toolkits, &Version::str));
    object.set("consequence", text_or_null(finding.consequence)).set("help", text_or_null(finding.help));
    object.set("fix", fix_json(finding));
    return object;
}

} // namespace

Json findings_json(const std::vector<Finding>& findings, std::string_view folder) {
    const std::vector<std::string> fingerprints = unique_fingerprints(findings, folder);
    Json array = Json::array();
    for (std::size_t i = 0; i < findings.size(); ++i)
        array.push(finding_json(findings[i], fingerprints[i], folder));
    return array;
}

Json json_report(const LintResult& result, std::string_view folder) {
    Json unchecked = Json::array();
    for (const UncheckedProject& entry : result.unchecked)
        unchecked.push(
            Json::object().set("project", paths::relative(entry.project, folder)).set("reason", entry.reason));
    const auto count = [&](Severity severity) {
        return std::ranges::count(result.findings, severity, &Finding::severity);
    };
    Json summary = Json::object();
    summary.set("projects", result.projects).set("cuda_projects", result.cuda_projects);
    summary.set("errors", count(Severity::error)).set("warnings", count(Severity::warning));
    summary.set("notes", count(Severity::note));
    summary.set("sources", Json::object().set("found", result.sources.found).set("checked", result.sources.checked));
    if (!result.toolkits.empty()) summary.set("toolkits", transformed(result.toolkits, &Version::str));

    Json report = Json::object();
    report.set("version", 1).set("findings", findings_json(result.findings, folder));
    report.set("unchecked", std::move(unchecked)).set("notices", result.notices).set("summary", std::move(summary));
    return report;
}

} // namespace cudagen
