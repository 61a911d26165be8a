#include "linter/analysis/binaries/links.h"
#include "linter/binary_context.h"

#include <fmt/core.h>

namespace cudagen::rules::binary_mixed_runtimes {
namespace {

using binary::Artifact;
using binary::Binary;

/// By CUDA major version: the first thing that was seen to belong to it, such as "it needs libcudart.so.12".
using Evidence = std::map<int, std::string>;

void add_libraries(const Binary& binary, std::string_view who, Evidence& evidence) {
    for (const std::string& library : binary.needed)
        if (const auto major = binary::cuda_major_of_library(library))
            evidence.emplace(*major, fmt::format("{} needs {}", who, library));
}

void add_own_runtime(const Binary& binary, std::string_view who, Evidence& evidence) {
    if (const auto toolkit = binary.toolkit(); toolkit && binary.has_static_runtime)
        evidence.emplace(toolkit->major, fmt::format("{} holds the runtime of CUDA {}", who, toolkit->major));
}

void report(BinaryContext& context, const std::string& path, const Evidence& evidence) {
    if (evidence.size() < 2) return;
    const auto& [oldest, old_sign] = *evidence.begin();
    const auto& [newest, new_sign] = *evidence.rbegin();
    context
        .report(Severity::warning, path, "",
                fmt::format("it mixes CUDA {} and CUDA {}: {}, and {}", oldest, newest, old_sign, new_sign))
        .causes("it needs the libraries of both, and the two disagree on structures such as cudaDeviceProp")
        .advise("build all its parts with one toolkit");
}

/// The evidence of a file alone, and of the libraries beside it that it loads.
Evidence evidence_in(const Binary& binary, const NeededFiles& needed) {
    Evidence evidence;
    add_libraries(binary, "it", evidence);
    // A library that carries its own runtime keeps it to itself, unless it also shares one.
    if (!evidence.empty() || binary.kind == Binary::Kind::program) add_own_runtime(binary, "it", evidence);
    for (const Binary* library : needed.of(binary))
        add_libraries(*library, short_name(*library), evidence);
    // Large libraries carry machine code that other toolkits built.
    constexpr std::size_t many_parts = 20;
    if (binary.containers.size() >= many_parts) return evidence;
    for (const binary::Container& container : binary.containers)
        if (container.toolkit && !container.is_empty)
            evidence.emplace(container.toolkit->major, fmt::format("CUDA {} built {}", container.toolkit->str(),
                                                                   binary::Part{&binary, &container}.name()));
    return evidence;
}

void check_objects(BinaryContext& context) {
    const auto major_of = [](const Binary& object) {
        const auto toolkit = object.toolkit();
        return toolkit ? std::to_string(toolkit->major) : "";
    };
    for (const BinaryLink& link : links_among(context.artifacts))
        for (const OddObjects& odd : odd_objects(link, major_of))
            odd.report(context, Severity::warning, "{} was built with CUDA {}, and {} with CUDA {}")
                .causes("a program has one CUDA runtime, whose functions and structures change between major versions")
                .advise("build all of them again with one toolkit");
}

void check(BinaryContext& context) {
    const NeededFiles needed(context.inventory);
    std::map<std::string, Evidence> packages;
    for (const Artifact& artifact : context.artifacts) {
        const Binary& binary = artifact.first();
        if (binary.kind != Binary::Kind::program && binary.kind != Binary::Kind::library) continue;
        const Evidence own = evidence_in(binary, needed);
        report(context, artifact.path, own);
        if (binary.package.empty() || own.size() > 1 || artifact.is_named_for_cuda_version()) continue;
        const std::string name = binary.path.substr(binary.package.size() + 1);
        add_libraries(binary, name, packages[binary.package]);
        add_own_runtime(binary, name, packages[binary.package]);
    }
    for (const auto& [path, evidence] : packages)
        report(context, path, evidence);
    check_objects(context);
}

} // namespace

extern constinit const Rule rule{
    .name = "binary-mixed-runtimes",
    .code = "CG541",
    .severity = Severity::warning,
    .summary = "One program, link or wheel has parts for two major versions of CUDA",
    .explanation = R"(
`cudagen inspect` reports this. A program that needs both libcudart.so.12 and libcudart.so.13 does not start where
one is missing ("cannot open shared object file"), and objects of one major version may not link with the runtime of
another.

The rule is silent for a wheel that has a build for each version and says so in their names, such as `cu12/ext.so`
and `cu13/ext.so`.
)",
    .bad = R"(
args: filter.o kernel.o
--- build.sh
/usr/local/cuda-12.9/bin/nvcc -arch=sm_90 -c filter.cu
/usr/local/cuda-13.0/bin/nvcc -arch=sm_90 -c kernel.cu
)",
    .good = R"(
args: filter.o kernel.o
--- build.sh
/usr/local/cuda-13.0/bin/nvcc -arch=sm_90 -c filter.cu kernel.cu
)",
    .check_binaries = check,
};

} // namespace cudagen::rules::binary_mixed_runtimes
