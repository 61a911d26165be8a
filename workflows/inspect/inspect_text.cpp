#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/toolkits.h"
#include "workflows/inspect/inspection.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace cudagen::inspect {
namespace {

using binary::Artifact;
using binary::Binary;
using binary::Verdict;

constexpr std::array<std::string_view, 5> verdict_headings{"runs on", "runs from PTX on", "partly fails on", "fails on",
                                                           "not known for"};

/// A heading and a list, in as many lines as that takes; nothing for an empty list.
std::string table_row(std::string_view heading, const std::vector<std::string>& items) {
    constexpr std::size_t widest_list = 78;
    std::string text;
    std::string line;
    for (const std::string& item : items) {
        if (!line.empty() && line.size() + item.size() > widest_list)
            text += fmt::format("  {:<18}{},\n", std::exchange(heading, ""), std::exchange(line, ""));
        line += (line.empty() ? "" : ", ") + printable(item);
    }
    return line.empty() ? text : text + fmt::format("  {:<18}{}\n", heading, line);
}

std::string size_text(std::uint64_t bytes) {
    const double kib = static_cast<double>(bytes) / 1024;
    return kib < 1000 ? fmt::format("{:.1f} KiB", kib) : fmt::format("{:.1f} MiB", kib / 1024);
}

std::string kind_text(const Artifact& artifact) {
    const Binary& first = artifact.first();
    std::string text(artifact.is_static_library() ? "static library" : name_of(first.kind));
    if (first.bits != 0) text = fmt::format("{}-bit {} {}", first.bits, first.for_windows ? "Windows" : "Linux", text);
    if (const auto toolkit = artifact.toolkit()) text += ", built with CUDA " + toolkit->str();
    return text;
}

std::string code_rows(const Artifact& artifact) {
    std::map<GpuCode, std::uint64_t> sizes;
    for (const Binary& binary : artifact.binaries)
        for (const auto& [code, size] : binary.sizes())
            sizes[code] += size;
    std::vector<std::string> machine_code;
    std::vector<std::string> ptx;
    for (const auto& [code, size] : sizes)
        (code.ptx ? ptx : machine_code).push_back(fmt::format("{} ({})", code.str(), size_text(size)));
    for (const binary::Container& container : artifact.first().linked_from)
        for (const GpuCode code : container.architectures())
            if (code.ptx && !sizes.contains(code)) add_unique(ptx, code.str() + " (from before the device link)");
    if (machine_code.empty()) machine_code.emplace_back("none");
    if (ptx.empty()) ptx.emplace_back("none");
    std::vector<std::string> traits;
    if (std::ranges::any_of(artifact.binaries, &Binary::has_debug_code)) traits.emplace_back("debugging (-G)");
    if (std::ranges::any_of(artifact.binaries, &Binary::is_relocatable)) traits.emplace_back("a device link (-dc)");
    return table_row("machine code", machine_code) + table_row("PTX", ptx) + table_row("built for", traits);
}

/// Those that every program has say nothing.
bool is_system_library(std::string_view name) {
    constexpr std::array prefixes{"libc.so",  "libm.so",    "libdl.so", "librt.so",   "libpthread.so", "libgcc_s.so",
                                  "ld-linux", "libstdc++.", "kernel32", "api-ms-win", "user32",        "advapi32"};
    return std::ranges::any_of(prefixes, [&](const char* prefix) { return istarts_with(name, prefix); });
}

std::string runtime_rows(const Artifact& artifact) {
    const Binary& first = artifact.first();
    std::vector<std::string> runtime;
    if (const auto major = first.shared_runtime_major()) runtime.push_back(fmt::format("shared (CUDA {})", *major));
    if (first.has_static_runtime) runtime.emplace_back("static");
    std::vector<std::string> c_runtimes;
    for (const Binary& binary : artifact.binaries)
        if (!binary.c_runtime.option.empty()) add_unique(c_runtimes, binary.c_runtime.option);
    std::vector<std::string> needed = first.needed;
    std::erase_if(needed, is_system_library);
    return table_row("CUDA runtime", runtime) + table_row("C runtime", c_runtimes) + table_row("needs", needed);
}

/// One well-known card of each capability. Old ones and Jetson boards appear only if the file has code for them.
std::vector<WantedGpu> cards_to_show(const Artifact& artifact) {
    constexpr int oldest_in_common_use = 60;
    const std::vector<GpuCode> codes = artifact.architectures();
    std::vector<WantedGpu> cards;
    for (int number = 10; number <= newest_toolkit().architectures.back().number; ++number) {
        const std::string examples = example_cards({number});
        const bool is_built =
            std::ranges::any_of(codes, [&](GpuCode code) { return code.architecture.number == number; });
        if (is_built || (!examples.empty() && number >= oldest_in_common_use && !examples.starts_with("Jetson")))
            cards.push_back({{number}, examples.substr(0, examples.find(','))});
    }
    return cards;
}

std::string gpu_rows(const Artifact& artifact, const BinaryOptions& options) {
    std::array<std::vector<std::string>, verdict_headings.size()> by_verdict;
    for (const WantedGpu& gpu : options.gpus.empty() ? cards_to_show(artifact) : options.gpus) {
        const Verdict verdict = coverage_of(artifact, gpu.architecture, options.driver).verdict();
        if (verdict == Verdict::unknown && options.gpus.empty()) continue;
        by_verdict.at(static_cast<std::size_t>(verdict)).push_back(gpu.describe());
    }
    std::string text;
    for (std::size_t i = 0; i < by_verdict.size(); ++i)
        text += table_row(verdict_headings.at(i), by_verdict.at(i));
    return text;
}

std::string artifact_text(const Artifact& artifact, const BinaryOptions& options, const TextStyle& style) {
    const std::string heading = fmt::format(
        "{}: {}", painted(printable(paths::relative(artifact.path, style.folder)), "1", style), kind_text(artifact));
    if (!artifact.has_device_code()) return heading + "\n  no device code\n" + runtime_rows(artifact) + '\n';
    return heading + '\n' + code_rows(artifact) + runtime_rows(artifact) + gpu_rows(artifact, options) + '\n';
}

/// A build folder has many objects, and the tables of what was linked from them say the rest.
std::string object_lines(const std::vector<const Artifact*>& objects, const TextStyle& style) {
    std::string text;
    for (const Artifact* object : objects)
        text += fmt::format("{}: object for {}\n", printable(paths::relative(object->path, style.folder)),
                            binary::describe(object->architectures()));
    return text.empty() ? text : text + '\n';
}

std::string tables_text(const Inspection& inspection, const TextStyle& style) {
    const auto was_named = [](const Artifact& artifact) { return artifact.path == artifact.first().input; };
    const auto is_loose_object = [&](const Artifact& artifact) {
        return artifact.first().kind == Binary::Kind::object && !artifact.is_static_library() && !was_named(artifact) &&
               !artifact.architectures().empty();
    };
    const bool has_linked_code = std::ranges::any_of(inspection.artifacts, [&](const Artifact& artifact) {
        return artifact.has_device_code() && !is_loose_object(artifact);
    });
    std::string text;
    std::vector<const Artifact*> objects;
    for (const Artifact& artifact : inspection.artifacts)
        if (has_linked_code && is_loose_object(artifact)) objects.push_back(&artifact);
        else if (artifact.has_device_code() || was_named(artifact))
            text += artifact_text(artifact, inspection.options, style);
    return object_lines(objects, style) + text;
}

std::string closing_lines(const Inspection& inspection) {
    const auto& artifacts = inspection.artifacts;
    const auto with_code = std::ranges::count_if(artifacts, &Artifact::has_device_code);
    std::vector<std::string> counts;
    for (const Severity severity : {Severity::error, Severity::warning, Severity::note})
        if (const std::size_t count = inspection.count(severity); count > 0)
            counts.push_back(count_of(count, name_of(severity)));
    if (const std::size_t count = inspection.result.unchecked.size(); count > 0)
        counts.push_back(count_of(count, "file") + " not fully checked");
    if (artifacts.empty() && counts.empty()) return "Found no program, library or object, and so no device code.\n";
    const std::string read = count_of(artifacts.size(), "file");
    std::string text = with_code == 0 ? fmt::format("Read {} and found no device code", read)
                                      : fmt::format("Read {}, {} with device code", read, with_code);
    if (artifacts.empty()) text = "Read no file";
    if (counts.empty() && with_code > 0 && !inspection.options.gpus.empty()) counts.emplace_back("no faults found");
    text += counts.empty() ? ".\n" : fmt::format(": {}.\n", join_in_words(counts));
    if (with_code > 0 && inspection.options.gpus.empty())
        text += "Machine code runs at once. PTX is portable GPU code, which the driver compiles at the first start.\n"
                "No GPU was named; --arch native checks this machine's, and --arch \"RTX 4090\" another.\n";
    return text;
}

} // namespace

std::string_view name_of(Binary::Kind kind) {
    constexpr std::array<std::string_view, 4> names{"program", "library", "object", "device code"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string report_text(const Inspection& inspection, const TextStyle& style) {
    return tables_text(inspection, style) + findings_text(inspection.result.findings, style) +
           remarks_text(inspection.result, style) + closing_lines(inspection);
}

} // namespace cudagen::inspect
