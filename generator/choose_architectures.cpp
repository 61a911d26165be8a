#include "generator/choose_architectures.h"

#include "support/collections.h"
#include "support/error.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::generator {
namespace {

bool can_build(Version version, Architecture architecture) {
    if (nearest_toolkit(version).supports(architecture)) return true;
    // A toolkit newer than the table may well know an architecture that is not in it.
    return version > newest_toolkit().version && architecture.number > 100 && !toolkits_supporting(architecture);
}

/// The first architecture of each major version, whose machine code serves the later ones too. It leaves out
/// embedded GPUs, and those that the next toolkit drops.
std::vector<Architecture> portable_set(const Toolkit& toolkit, Architecture lowest) {
    constexpr std::array embedded{32, 53, 62, 72, 87, 101, 110};
    std::vector<Architecture> set;
    for (const Architecture architecture : toolkit.architectures) {
        const bool served = !set.empty() && set.back().number / 10 == architecture.number / 10;
        if (!served && architecture >= lowest && !toolkit.deprecates(architecture) &&
            !has_item(embedded, architecture.number))
            set.push_back(architecture);
    }
    return set;
}

std::string why_not_built(const WantedGpu& gpu, Version version) {
    const std::string refusal = fmt::format("CUDA {} cannot build for {}", version.str(), gpu.describe());
    const Toolkit& toolkit = nearest_toolkit(version);
    std::string through_ptx;
    for (const Architecture older : toolkit.architectures)
        if (older.suffix == 0 && older < gpu.architecture && toolkit.supports(GpuCode::ptx_for(older)))
            through_ptx = fmt::format("--arch {}, whose PTX the driver compiles for that GPU", older.str());
    const auto range = toolkits_supporting(gpu.architecture);
    if (!range)
        return fmt::format("{}, nor can any known toolkit; use {}", refusal,
                           through_ptx.empty() ? "--arch " + toolkit.architectures.back().plain().str() : through_ptx);
    if (version > range->last)
        return fmt::format("{}; use --toolkit {}, the last that can", refusal, range->last.str());
    return fmt::format("{}; use --toolkit {}, the first that can{}", refusal, range->first.str(),
                       through_ptx.empty() ? "" : ", or " + through_ptx);
}

void check_asked(const std::vector<WantedGpu>& asked, Version toolkit, const Needs& needs) {
    for (const WantedGpu& gpu : asked) {
        if (gpu.architecture < needs.architecture)
            throw Error(fmt::format("{} needs compute capability {} or higher, which rules out {}; use --arch {}",
                                    needs.who, needs.architecture.capability(), gpu.describe(),
                                    needs.architecture.str()));
        if (!can_build(toolkit, gpu.architecture)) throw Error(why_not_built(gpu, toolkit));
        if (gpu.architecture.suffix == 'f' && has_item(asked, gpu.architecture.plain(), &WantedGpu::architecture))
            throw Error(fmt::format("nvcc cannot build both {0} and {0}f; use --arch {0}f, which runs on the same GPUs",
                                    gpu.architecture.number));
    }
}

std::vector<BuiltArchitecture> with_ptx_for_newer_gpus(std::vector<Architecture> architectures) {
    // 2.1 has no PTX of its own, and runs the machine code of 2.0.
    std::ranges::replace(architectures, Architecture{21}, Architecture{20});
    sort_unique(architectures);
    auto built = transformed(architectures, [](Architecture architecture) { return BuiltArchitecture{architecture}; });
    // The PTX of an `a` or `f` target runs on no later generation.
    const Architecture newest = architectures.back().plain();
    if (!std::ranges::binary_search(architectures, newest)) built.push_back({newest, true});
    return built;
}

std::vector<WantedGpu> usable_gpus(const std::vector<WantedGpu>& found, Version toolkit, const Needs& needs,
                                   Explanation& explanation) {
    std::vector<WantedGpu> usable;
    for (const WantedGpu& gpu : found) {
        if (gpu.architecture < needs.architecture)
            add_unique(explanation.notes,
                       fmt::format("This machine's {} is too old for {}.", gpu.describe(), needs.who));
        else if (can_build(toolkit, gpu.architecture)) usable.push_back(gpu);
        else if (gpu.architecture > nearest_toolkit(toolkit).architectures.front())
            add_unique(
                explanation.notes,
                fmt::format("CUDA {} has no machine code for this machine's {}; the driver will compile the PTX.",
                            toolkit.str(), gpu.describe()));
        else
            add_unique(explanation.notes,
                       fmt::format("The program will not run on this machine: {}.", why_not_built(gpu, toolkit)));
    }
    return usable;
}

} // namespace

std::string describe_architectures(const std::vector<BuiltArchitecture>& architectures) {
    std::vector<std::string> parts;
    for (const BuiltArchitecture& built : architectures)
        if (!built.ptx_only) parts.push_back(GpuCode::machine_code_for(built.architecture).str());
    parts.emplace_back("PTX for newer GPUs");
    return join_in_words(parts);
}

std::vector<BuiltArchitecture> choose_architectures(const std::vector<WantedGpu>& asked, Version toolkit,
                                                    const Needs& needs, const std::vector<WantedGpu>& found,
                                                    Explanation& explanation) {
    check_asked(asked, toolkit, needs);
    const std::vector<WantedGpu> gpus = asked.empty() ? usable_gpus(found, toolkit, needs, explanation) : asked;
    const Toolkit& facts = nearest_toolkit(toolkit);
    std::vector<Architecture> architectures;
    std::vector<std::string> cards;
    for (const WantedGpu& gpu : gpus) {
        architectures.push_back(gpu.architecture);
        if (!gpu.name.empty()) add_unique(cards, gpu.name);
        if (facts.deprecates(gpu.architecture))
            add_unique(explanation.notes,
                       fmt::format("CUDA {} is the last that builds for {}.",
                                   toolkits_supporting(gpu.architecture)->last.str(), gpu.describe()));
    }
    std::string reason =
        cards.empty() ? "as asked" : (asked.empty() ? "for this machine's " : "for ") + join_in_words(cards);
    if (gpus.empty()) {
        architectures = portable_set(facts, needs.architecture);
        if (architectures.empty()) throw Error(why_not_built({needs.architecture}, toolkit));
        reason = found.empty() ? "no GPU was found, so a portable set" : "a portable set";
    }
    std::vector<BuiltArchitecture> built = with_ptx_for_newer_gpus(std::move(architectures));
    explanation.choices.push_back({"GPU code", describe_architectures(built), std::move(reason)});
    return built;
}

} // namespace cudagen::generator
