#include "workflows/logs/log_binaries.h"

#include "binary/artifact.h"
#include "binary/reader.h"
#include "linter/analysis/binaries/remedies.h"
#include "support/files/file_system.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/gpus.h"
#include "workflows/logs/parsing/spelling.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

/// The list for the whole file hides a source that was built for fewer GPUs.
std::string first_gap_in(const binary::Artifact& artifact) {
    for (const GpuCode code : artifact.architectures())
        if (const auto missing = coverage_of(artifact, code.architecture.plain(), {}).missing; !missing.empty())
            return fmt::format(", but in {} only for {}", describe(missing),
                               binary::describe(architectures_of(missing)));
    return {};
}

std::string verdict_sentence(const binary::Artifact& artifact, const WantedGpu& gpu) {
    const binary::Coverage coverage = coverage_of(artifact, gpu.architecture, {});
    const binary::Verdict verdict = coverage.verdict();
    if (verdict == binary::Verdict::unknown) return {};
    if (verdict == binary::Verdict::fails) return fmt::format(" It cannot run on {}.", gpu_in_words(gpu));
    if (verdict == binary::Verdict::partly_fails)
        return fmt::format(" The kernels of {} cannot run on {}.", describe(coverage.missing), gpu_in_words(gpu));
    return fmt::format(" It has {} for {}.", coverage.from_ptx.empty() ? "machine code" : "PTX", gpu_in_words(gpu));
}

/// A sentence or two on which GPUs a file has code for. `gpus` may be empty.
std::string coverage_sentences(const binary::Artifact& artifact, const std::vector<WantedGpu>& gpus,
                               std::string_view folder) {
    std::string text = fmt::format("{} has code for {}{}.", paths::relative(artifact.path, folder),
                                   binary::describe(artifact.architectures()), first_gap_in(artifact));
    for (const WantedGpu& gpu : gpus)
        text += verdict_sentence(artifact, gpu);
    return text;
}

} // namespace

bool is_binary_file(const std::string& path) {
    return disk().kind(path) == FileKind::file && !binary::read_binaries({path}).binaries.empty();
}

std::vector<std::string> binaries_named_in(const ParsedLog& log, const std::string& folder) {
    constexpr std::size_t most_binaries = 4;
    std::vector<std::string> found;
    for (const Diagnostic& diagnostic : log.diagnostics) {
        for (const std::string_view word : split_words(diagnostic.message, " \t'\"()")) {
            const std::string_view name = word.substr(0, word.find_last_not_of(":,") + 1);
            if (!logs::starts_with_any(name, "./|.\\") &&
                !logs::equals_any(paths::extension(name), ".so|.exe|.dll|.pyd"))
                continue;
            // Asking for a network path would make Windows contact that host.
            const std::string path = paths::resolve(folder, name);
            if (!path.starts_with("//") && found.size() < most_binaries && disk().kind(path) == FileKind::file)
                add_unique(found, path);
        }
    }
    return found;
}

void tell_architectures(LogReading& reading, const std::vector<std::string>& binaries,
                        const std::vector<WantedGpu>& gpus, const std::string& folder) {
    const auto cause = std::ranges::find_if(reading.causes, [](const LogCause& one) {
        return logs::equals_any(one.signature->id, "no-kernel-image|ptx-too-new|ptx-refused");
    });
    if (cause == reading.causes.end() || binaries.empty()) return;
    const binary::Inventory inventory = binary::read_binaries(binaries);
    for (const binary::Artifact& artifact : binary::artifacts_of(inventory))
        if (artifact.has_device_code()) cause->message += ' ' + coverage_sentences(artifact, gpus, folder);
}

} // namespace cudagen
