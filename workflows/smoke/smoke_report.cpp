#include "linter/reports/json_report.h"
#include "machine/descriptions.h"
#include "support/files/paths.h"
#include "support/text/encoding.h"
#include "support/text/strings.h"
#include "workflows/report_rows.h"
#include "workflows/smoke/smoke.h"

#include <fmt/core.h>

#include <array>

namespace cudagen::smoke {
namespace {

struct OutcomeWords {
    std::string_view json;
    std::string_view label;
    std::string_view colour;
};

const OutcomeWords& words_for(Outcome outcome) {
    static constexpr std::array<OutcomeWords, 4> words{{{"pass", "PASS:", "1;32"},
                                                        {"fail", "FAIL:", "1;31"},
                                                        {"no-gpu", "NOT RUN:", "1;33"},
                                                        {"built", "BUILT:", "1;32"}}};
    return words.at(static_cast<std::size_t>(outcome));
}

std::vector<std::string> code_names(const Architectures& architectures) {
    std::vector<std::string> names;
    for (const ArchitectureEntry& entry : architectures.entries)
        add_unique(names, entry.code.str());
    if (architectures.native) names.emplace_back("native");
    return names;
}

std::string check_row(const Check& check, const TestedGpu& tested) {
    std::string row = fmt::format("  {}  {:<16}", check.passed ? "pass" : "FAIL", check.name);
    if (!check.passed && tested.fault)
        return row + "  " + (tested.fault->cuda_error.empty() ? tested.fault->description : tested.fault->cuda_error);
    if (!check.gigabytes_per_second) return row.substr(0, row.find_last_not_of(' ') + 1);
    row += fmt::format("  {:>7.1f} GB/s", *check.gigabytes_per_second);
    if (const auto peak = tested.peak_gigabytes_per_second; peak && !contains(check.name, "host"))
        row += fmt::format(", {:.0f}% of the {:.0f} GB/s peak", 100 * *check.gigabytes_per_second / *peak, *peak);
    return row;
}

std::string gpus_text(const Run& run, const TextStyle& style) {
    std::string text;
    for (const TestedGpu& tested : run.output.gpus) {
        std::vector<std::string> rows{describe(tested.gpu)};
        for (const Check& check : tested.checks)
            rows.push_back(check_row(check, tested));
        text += report_rows(fmt::format("GPU {}", tested.gpu.index), rows, style);
    }
    if (text.empty())
        for (const Gpu& gpu : run.driver.gpus)
            text += report_rows(fmt::format("GPU {}", gpu.index), {describe(gpu)}, style);
    return text.empty() ? report_rows("GPU", {}, style) : text;
}

std::string project_text(const Build& build, const TextStyle& style) {
    if (!build.subject) return {};
    const Subject& subject = *build.subject;
    return report_rows(
        "project",
        {fmt::format("{}, {}, with the settings of {} in {}", paths::relative(subject.project->path, style.folder),
                     subject.configuration->name, paths::filename(subject.source->path), subject.target->name),
         build.project_built ? "the project was built too" : "the project itself was not built"},
        style);
}

Json project_json(const Build& build, std::string_view folder) {
    if (!build.subject) return {};
    return Json::object()
        .set("file", paths::relative(build.subject->project->path, folder))
        .set("configuration", build.subject->configuration->name)
        .set("target", build.subject->target->name)
        .set("source", paths::relative(build.subject->source->path, folder))
        .set("built", build.project_built);
}

Json checks_json(const Run& run) {
    Json checks =
        Json::array().push(Json::object().set("name", "build").set("result", run.build.succeeded ? "pass" : "fail"));
    for (const TestedGpu& tested : run.output.gpus)
        for (const Check& check : tested.checks)
            checks.push(Json::object()
                            .set("name", check.name)
                            .set("result", check.passed ? "pass" : "fail")
                            .set("device", tested.gpu.index)
                            .set("gb_per_s", check.gigabytes_per_second));
    return checks;
}

Json gpus_json(const Run& run) {
    if (run.output.gpus.empty())
        return json_array(run.driver.gpus, [](const Gpu& gpu) { return to_json(gpu).set("peak_gb_per_s", Json()); });
    return json_array(run.output.gpus, [](const TestedGpu& tested) {
        return to_json(tested.gpu).set("peak_gb_per_s", tested.peak_gigabytes_per_second);
    });
}

} // namespace

std::string report_text(const Run& run, const Host& host, const TextStyle& style) {
    const Build& build = run.build;
    const Verdict& verdict = run.verdict;
    std::string text = project_text(build, style);
    text += report_rows("toolkit",
                        {fmt::format("CUDA {}, {}", build.toolkit.release, host.native_spelling(build.toolkit.nvcc))},
                        style);
    if (const auto codes = code_names(build.architectures); !codes.empty())
        text += report_rows("code", {join(codes, ", ")}, style);
    text += report_rows("driver", {describe(run.driver)}, style) + gpus_text(run, style);
    if (!build.notes.empty()) text += report_rows("notes", build.notes, style);
    text += '\n' + findings_text(run.findings, style);
    if (!verdict.tool_output.empty()) text += printable(verdict.tool_output, true) + "\n\n";
    const OutcomeWords& words = words_for(verdict.outcome);
    text += headline(words.label, words.colour, verdict.message, style) + labelled("help:", verdict.help, style);
    if (!run.findings.empty() && verdict.outcome != Outcome::fail)
        text += labelled(
            "note:", fmt::format("the project still has {}, shown above", count_of(run.findings.size(), "lint error")),
            style);
    return text;
}

Json report_json(const Run& run, std::string_view folder) {
    const Verdict& verdict = run.verdict;
    return Json::object()
        .set("version", 1)
        .set("result", words_for(verdict.outcome).json)
        .set("cause", text_or_null(verdict.cause))
        .set("message", verdict.message)
        .set("help", text_or_null(verdict.help))
        .set("cuda_error", text_or_null(verdict.cuda_error))
        .set("project", project_json(run.build, folder))
        .set("toolkit", to_json(run.build.toolkit))
        .set("architectures", code_names(run.build.architectures))
        .set("command", run.build.command)
        .set("driver", to_json(run.driver))
        .set("gpus", gpus_json(run))
        .set("checks", checks_json(run))
        .set("notes", run.build.notes)
        .set("output", text_or_null(verdict.tool_output))
        .set("findings", findings_json(run.findings, folder));
}

} // namespace cudagen::smoke
