#include "linter/reports/json_report.h"
#include "machine/descriptions.h"
#include "support/files/paths.h"
#include "workflows/inspect/inspection.h"

#include <algorithm>

namespace cudagen::inspect {
namespace {

using binary::Binary;

Json sizes_json(const Binary& binary) {
    Json object = Json::object();
    for (const auto& [code, size] : binary.sizes())
        object.set(code.str(), size);
    return object;
}

Json runtime_json(const Binary& binary) {
    if (binary.shared_runtime_major()) return "shared";
    return binary.has_static_runtime ? Json("static") : Json();
}

Json binary_json(const Binary& binary, const BinaryOptions& options, std::string_view folder) {
    const auto verdict_json = [&](const WantedGpu& gpu) {
        const binary::Artifact alone{binary.path, {&binary, 1}};
        return Json::object()
            .set("gpu", gpu.architecture.capability())
            .set("verdict", name_of(coverage_of(alone, gpu.architecture, options.driver).verdict()));
    };
    return Json::object()
        .set("path", paths::relative(binary.path, folder))
        .set("architectures", json_array(binary.architectures(), &GpuCode::str))
        .set("cubins", binary.count(binary::Image::Form::machine_code))
        .set("ptx", binary.count(binary::Image::Form::ptx))
        .set("kind", name_of(binary.kind))
        .set("bits", binary.bits == 0 ? Json() : Json(binary.bits))
        .set("sizes", sizes_json(binary))
        .set("debug", binary.has_debug_code())
        .set("toolkit", to_json(binary.toolkit()))
        .set("runtime", runtime_json(binary))
        .set("c_runtime", text_or_null(binary.c_runtime.option))
        .set("needs", binary.needed)
        .set("verdicts", json_array(options.gpus, verdict_json));
}

} // namespace

Json report_json(const Inspection& inspection, std::string_view folder) {
    Json binaries = Json::array();
    for (const Binary& binary : inspection.inventory.binaries)
        if (binary.has_device_code()) binaries.push(binary_json(binary, inspection.options, folder));
    Json summary = Json::object();
    summary.set("files", inspection.artifacts.size());
    summary.set("with_device_code", std::ranges::count_if(inspection.artifacts, &binary::Artifact::has_device_code));
    summary.set("errors", inspection.count(Severity::error)).set("warnings", inspection.count(Severity::warning));
    summary.set("notes", inspection.count(Severity::note));
    Json report = json_report(inspection.result, folder);
    report.set("summary", std::move(summary)).set("binaries", std::move(binaries));
    return report;
}

} // namespace cudagen::inspect
