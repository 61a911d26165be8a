#include "formats/python/architecture_flags.h"

#include "support/text/strings.h"
#include "toolkit/nvcc_options.h"
#include "toolkit/torch_builds.h"
#include "toolkit/torch_releases.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::python {
namespace {

void add_gencodes(std::string_view entry, const Origin& origin, List& flags) {
    const std::string number = replace_all(entry.substr(0, entry.find('+')), ".", "");
    flags.entries.push_back({fmt::format("-gencode=arch=compute_{0},code=sm_{0}", number), origin});
    if (entry.ends_with("+PTX"))
        flags.entries.push_back({fmt::format("-gencode=arch=compute_{0},code=compute_{0}", number), origin});
}

const TorchArchitecture* architecture_of(std::string_view entry) {
    return find_torch_architecture(entry.substr(0, entry.size() - (entry.ends_with("+PTX") ? 4 : 0)));
}

/// "8.6+PTX" for "sm_86+ptx", and "7.5;8.6" for "7.5,8.6".
std::string respelled(std::string_view entry) {
    std::vector<std::string> meant;
    for (const std::string_view part : split_words(entry, ",")) {
        const std::string digits = replace_all(replace_all(part.substr(0, part.find('+')), "sm_", ""), ".", "");
        const std::optional<Architecture> architecture = Architecture::parse(digits);
        if (!architecture || architecture->suffix == 'f') return {};
        meant.push_back(architecture->plain().capability() + (architecture->suffix == 'a' ? "a" : "") +
                        (iends_with(part, "+ptx") ? "+PTX" : ""));
        if (architecture_of(meant.back()) == nullptr) return {};
    }
    return join(meant, ";");
}

void add_entry(const Text& written, const Machine& machine, List& flags, Facts& facts) {
    const std::string_view generation = torch_generation(written.str(), machine.torch);
    for (const std::string_view entry : split(generation.empty() ? written.str() : generation, ';')) {
        const TorchArchitecture* known = architecture_of(entry);
        const bool is_too_new = known != nullptr && machine.torch < known->since;
        if (known != nullptr && !is_too_new && machine.torch < known->until) {
            add_gencodes(entry, written.origin(), flags);
            facts.listed_architectures.push_back(written.origin().span);
        } else if (known == nullptr && machine.torch > torch_releases().back().version) {
            flags.open(fmt::format("what torch {} makes of {}", machine.torch.str(), entry));
        } else {
            const std::string meant = known == nullptr ? respelled(entry) : "";
            for (const std::string_view part : split_words(meant, ";"))
                add_gencodes(part, written.origin(), flags);
            facts.refused_architectures.push_back({{written.str(), written.origin()},
                                                   meant,
                                                   is_too_new ? std::optional(known->since) : std::nullopt,
                                                   known != nullptr});
            return;
        }
    }
}

List for_visible_gpus(const Span& extension, const Machine& machine) {
    const Origin origin{extension, extension, Origin::Kind::command_line};
    if (machine.gpus.empty()) return {{{"-arch=native", origin}}};
    // A GPU that is newer than torch gets the newest architecture that torch has.
    const std::vector<GpuCode> own = torch_gpu_code(machine.torch, machine.torch_cuda);
    std::vector<std::string> entries;
    for (const Architecture gpu : machine.gpus)
        add_unique(entries, (own.empty() ? gpu : std::min(gpu, own.back().architecture)).plain().capability());
    // Torch sorts them as texts, so "8.6" comes after "12.0".
    std::ranges::max_element(entries)->append("+PTX");
    List flags;
    for (const std::string& entry : entries)
        add_gencodes(entry, origin, flags);
    return flags;
}

bool names_architectures(const List& flags) {
    const auto names_one = [](const NvccOption& option) {
        return is_one_of(option.name, {"generate-code", "gpu-architecture"});
    };
    return flags.is_open() || std::ranges::any_of(parse_nvcc_options(flags.texts()), names_one);
}

} // namespace

List architecture_flags(const Extension& extension, const List& flags, const Machine& machine, Facts& facts) {
    const bool can_cancel = !extension.is_loaded || machine.torch >= Version{2, 9};
    bool may_be_cancelled = can_cancel && flags.is_open();
    for (const Entry& flag : flags.entries) {
        if (!can_cancel || !contains(flag.text.substr(0, flag.text.find(marker_open)), "arch")) continue;
        may_be_cancelled = true;
        if (!flag.certain) continue;
        if (extension.certain) facts.cancelling_flags.push_back({flag, names_architectures(flags)});
        return {};
    }
    const Text& list = extension.architecture_list;
    if (may_be_cancelled)
        return {.open_because = flags.is_open() ? flags.open_because : "flags that may be there or not"};
    if (!list.known()) return {.open_because = unknown_cause(list.str())};
    if (list.empty() || (list.str() == "native" && machine.torch >= Version{2, 9}))
        return for_visible_gpus(extension.origin.span, machine);
    List added;
    for (std::size_t at = 0; at <= list.size();) {
        const std::size_t end = std::min(list.str().find_first_of("; ", at), list.size());
        add_entry(list.substr(at, end - at), machine, added, facts);
        at = end + 1;
    }
    if (added.entries.empty()) added.open("a TORCH_CUDA_ARCH_LIST that torch takes");
    return added;
}

} // namespace cudagen::python
