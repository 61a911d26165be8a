#include "linter/reports/json_report.h"
#include "machine/descriptions.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "workflows/doctor/doctor.h"
#include "workflows/report_rows.h"

#include <fmt/core.h>

namespace cudagen::doctor {
namespace {

std::string tool_row(const InstalledTool& tool, const Host& host) {
    return fmt::format("{} {}  {}", tool.family, tool.version ? tool.version->str() : "(" + tool.failure + ")",
                       host.native_spelling(tool.path));
}

std::vector<std::string> toolkit_rows(const Survey& survey, const Host& host) {
    return transformed(survey.toolkits, [&](const InstalledToolkit& toolkit) {
        return fmt::format(
            "{:<8}  {}  ({}{})", toolkit.version ? toolkit.release : "broken", host.native_spelling(toolkit.nvcc),
            &toolkit == default_toolkit(survey.toolkits) ? "the default; " : "", join(toolkit.found_by, ", "));
    });
}

std::vector<std::string> compiler_rows(const Survey& survey, const Host& host) {
    auto rows = transformed(survey.compilers, [&](const InstalledTool& tool) { return tool_row(tool, host); });
    for (const VisualStudio& studio : survey.visual_studio.instances) {
        rows.push_back(
            fmt::format("{} ({})  {}", studio.name, studio.version.str(), host.native_spelling(studio.folder)));
        for (const InstalledMsvc& compiler : studio.compilers) {
            std::vector<std::string> fitting;
            for (const InstalledToolkit& toolkit : survey.toolkits)
                if (toolkit.version && work_together(*toolkit.version, compiler))
                    add_unique(fitting, toolkit.version->str());
            rows.push_back(fmt::format("  MSVC {} {}, for {}", compiler.version, compiler.toolset(),
                                       fitting.empty() ? "no toolkit here" : "CUDA " + join_in_words(fitting)));
        }
        if (studio.compilers.empty()) rows.emplace_back("  no C++ compiler");
        const std::string integrations = join(transformed(studio.cuda_integrations, &Version::str), ", ");
        rows.push_back("  NVIDIA's integration: " + (integrations.empty() ? "none" : integrations));
    }
    return rows;
}

std::string torch_row(const InstalledTorch& torch, const Host& host) {
    return fmt::format("{}, {}  {}", torch.version,
                       torch.cuda_version ? "for CUDA " + torch.cuda_version->str() : "without CUDA",
                       host.native_spelling(torch.folder));
}

std::string survey_text(const Survey& survey, const Host& host, const TextStyle& style) {
    const Version own = program_version();
    const auto gpu_row = [](const Gpu& gpu) { return fmt::format("{}: {}", gpu.index, describe(gpu)); };
    const auto variable_row = [](const auto& variable) { return variable.first + '=' + variable.second; };
    return report_rows("cudagen",
                       {fmt::format("{}.{}.{} on {}", own.major, own.minor, own.patch, system_description())}, style) +
           report_rows("toolkits", toolkit_rows(survey, host), style) +
           report_rows("compilers", compiler_rows(survey, host), style) +
           report_rows("tools", {survey.cmake ? tool_row(*survey.cmake, host) : "none"}, style) +
           (survey.torch ? report_rows("torch", {torch_row(*survey.torch, host)}, style) : "") +
           report_rows("driver", {describe(survey.driver)}, style) +
           report_rows("GPUs", transformed(survey.driver.gpus, gpu_row), style) +
           report_rows("variables", transformed(survey.variables, variable_row), style);
}

std::string closing_line(const Diagnosis& diagnosis) {
    std::vector<std::string> counts;
    for (const Severity severity : {Severity::error, Severity::warning})
        if (const std::size_t count = diagnosis.count(severity); count > 0)
            counts.push_back(count_of(count, name_of(severity)));
    return counts.empty() ? "The parts fit together. 'cudagen smoke' tries them out with a test on the GPU.\n"
                          : fmt::format("Found {}.\n", join_in_words(counts));
}

Json tool_json(const InstalledTool& tool) {
    return Json::object()
        .set("name", tool.family)
        .set("version", to_json(tool.version))
        .set("path", tool.path)
        .set("failure", text_or_null(tool.failure));
}

Json torch_json(const InstalledTorch& torch) {
    return Json::object()
        .set("version", torch.version)
        .set("cuda", to_json(torch.cuda_version))
        .set("folder", torch.folder)
        .set("library", text_or_null(torch.cuda_library));
}

Json studio_json(const VisualStudio& studio) {
    const auto compiler_json = [](const InstalledMsvc& compiler) {
        return Json::object()
            .set("version", compiler.version)
            .set("toolset", text_or_null(compiler.toolset()))
            .set("path", compiler.compiler);
    };
    return Json::object()
        .set("name", studio.name)
        .set("version", studio.version.str())
        .set("folder", studio.folder)
        .set("compilers", json_array(studio.compilers, compiler_json))
        .set("cuda_integrations", json_array(studio.cuda_integrations, &Version::str));
}

Json problem_json(const Problem& problem) {
    return Json::object()
        .set("id", problem.id)
        .set("severity", name_of(problem.severity))
        .set("message", problem.message)
        .set("help", problem.help);
}

} // namespace

std::string report_text(const Diagnosis& diagnosis, const Host& host, const TextStyle& style) {
    std::string text = survey_text(diagnosis.survey, host, style) + '\n';
    for (const Problem& problem : diagnosis.problems)
        text += headline(fmt::format("{}[{}]:", name_of(problem.severity), problem.id), colour_of(problem.severity),
                         problem.message, style) +
                labelled(" help:", problem.help, style) + '\n';
    return text + findings_text(diagnosis.findings, style) + closing_line(diagnosis);
}

Json report_json(const Diagnosis& diagnosis, std::string_view folder) {
    const Survey& survey = diagnosis.survey;
    const auto toolkit_json = [&](const InstalledToolkit& toolkit) {
        return to_json(toolkit).set("default", &toolkit == default_toolkit(survey.toolkits));
    };
    Json variables = Json::object();
    for (const auto& [name, value] : survey.variables)
        variables.set(name, value);
    return Json::object()
        .set("version", 1)
        .set("system", system_description())
        .set("toolkits", json_array(survey.toolkits, toolkit_json))
        .set("compilers", json_array(survey.compilers, tool_json))
        .set("visual_studio", json_array(survey.visual_studio.instances, studio_json))
        .set("cmake", survey.cmake ? tool_json(*survey.cmake) : Json())
        .set("torch", survey.torch ? torch_json(*survey.torch) : Json())
        .set("driver", to_json(survey.driver))
        .set("gpus", json_array(survey.driver.gpus, [](const Gpu& gpu) { return to_json(gpu); }))
        .set("variables", std::move(variables))
        .set("problems", json_array(diagnosis.problems, problem_json))
        .set("findings", findings_json(diagnosis.findings, folder));
}

} // namespace cudagen::doctor
