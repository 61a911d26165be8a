#include "toolkit/gpus.h"

#include "support/error.h"
#include "support/strings.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen {
namespace {

struct GpuGroup {
    int number;
    std::string_view generation;
    /// The best known come first.
    std::string_view cards;
};

// Capabilities as NVIDIA lists them. Names that were sold with chips of two generations stand in both rows.
constexpr auto gpu_table = std::to_array<GpuGroup>({
    {10, "Tesla", "8800 GTX, C870, 8800 Ultra"},
    {11, "Tesla", "9800 GT, 8600 GT, 8800 GT, 9600 GT, 9800 GTX, GTS 250"},
    {12, "Tesla", "GT 240, GT 220"},
    {13, "Tesla", "GTX 280, C1060, GTX 260, GTX 275, GTX 285, GTX 295"},
    {20, "Fermi", "GTX 480, GTX 580, GTX 465, GTX 470, GTX 570, GTX 590, C2050, C2070, C2075, M2090"},
    {21, "Fermi", "GTX 460, GTX 560 Ti, GTS 450, GTX 550 Ti, GTX 560, GT 730"},
    {30, "Kepler", "GTX 680, GTX 770, GTX 650, GTX 660, GTX 670, GTX 690, GTX 760, Quadro K4000, K10, GTX 860M"},
    {32, "Kepler", "Jetson TK1"},
    {35, "Kepler", "GTX 780, K40, GTX 780 Ti, GTX Titan, GTX Titan Black, GTX Titan Z, K20, GT 730"},
    {37, "Kepler", "K80"},
    {50, "Maxwell", "GTX 750, GTX 960M, GTX 750 Ti, GTX 860M, GTX 950M, 940MX, MX130, M10"},
    {52, "Maxwell", "GTX 970, GTX 980, GTX 950, GTX 960, GTX 980 Ti, GTX 970M, GTX 980M, GTX Titan X, M40, M60"},
    {53, "Maxwell", "Jetson Nano, Jetson TX1"},
    {60, "Pascal", "P100, Quadro GP100"},
    {61, "Pascal",
     "GTX 1060, GTX 1080, GT 1030, GTX 1050, GTX 1070, MX150, MX250, MX350, Titan Xp, Titan X Pascal, "
     "P4, P40, Quadro P400, Quadro P600, Quadro P620, Quadro P1000, Quadro P2000, Quadro P4000, "
     "Quadro P5000, Quadro P6000"},
    {62, "Pascal", "Jetson TX2"},
    {70, "Volta", "V100, Titan V, Quadro GV100"},
    {72, "Volta", "Jetson Xavier"},
    {75, "Turing",
     "RTX 2080, T4, GTX 1630, GTX 1650, GTX 1660, RTX 2060, RTX 2070, MX450, MX550, Titan RTX, T400, "
     "T600, T1000, Quadro RTX 4000, Quadro RTX 5000, Quadro RTX 6000, Quadro RTX 8000"},
    {80, "Ampere", "A100, A30, A800"},
    {86, "Ampere",
     "RTX 3060, RTX 3090, RTX 2050, RTX 3050, RTX 3070, RTX 3080, A2, A10, A10G, A16, A40, RTX A500, "
     "RTX A1000, RTX A2000, RTX A3000, RTX A4000, RTX A4500, RTX A5000, RTX A5500, RTX A6000"},
    {87, "Ampere", "Jetson Orin"},
    {88, "Ampere", ""},
    {89, "Ada",
     "RTX 4090, L40, RTX 4050, RTX 4060, RTX 4070, RTX 4080, L4, L20, L40S, RTX 2000 Ada, RTX 3500 Ada, "
     "RTX 4000 Ada, RTX 4500 Ada, RTX 5000 Ada, RTX 6000 Ada"},
    {90, "Hopper", "H100, H200, GH200, H800, H20"},
    {100, "Blackwell", "B200, GB200, B100"},
    {101, "Blackwell", ""},
    {103, "Blackwell", "B300, GB300"},
    {110, "Blackwell", "Jetson Thor"},
    {120, "Blackwell",
     "RTX 5090, RTX 5070, RTX 5050, RTX 5060, RTX 5080, RTX PRO 2000, RTX PRO 4000, RTX PRO 4500, "
     "RTX PRO 5000, RTX PRO 6000"},
    {121, "Blackwell", "GB10, DGX Spark"},
});

const GpuGroup* group_of(Architecture architecture) {
    const auto group = std::ranges::find(gpu_table, architecture.number, &GpuGroup::number);
    return group == gpu_table.end() ? nullptr : &*group;
}

/// The letters and digits that decide the chip, so that "NVIDIA GeForce RTX 4070 Ti" equals "rtx4070".
std::string card_key(std::string_view name) {
    std::string key;
    for (const auto word : split_words(name, " -_")) {
        const bool memory_size = iends_with(word, "gb") && is_digit(word.front());
        if (memory_size || istarts_with(word, "sxm") || istarts_with(word, "hbm") ||
            is_one_of_ignoring_case(word,
                                    {"nvidia", "geforce", "tesla", "laptop", "mobile", "gpu", "generation", "pcie",
                                     "nvl", "agx", "nx", "max", "q", "blackwell", "workstation", "edition"}))
            continue;
        key += to_lower(word);
    }
    for (const std::string_view variant : {"super", "ti"})
        if (key.ends_with(variant)) key.resize(key.size() - variant.size());
    return key;
}

/// The cards of that name, or else those whose name holds it as whole words.
std::vector<WantedGpu> cards_named(std::string_view name, std::vector<std::string>& all_names) {
    const std::string key = card_key(name);
    std::vector<WantedGpu> exact;
    std::vector<WantedGpu> partial;
    for (const GpuGroup& group : gpu_table) {
        for (const auto card : split_words(group.cards, ",")) {
            all_names.emplace_back(card);
            const std::string candidate = card_key(card);
            const bool lacks_series = candidate == "quadro" + key || candidate == "rtx" + key ||
                                      candidate == "gtx" + key || candidate == "jetson" + key;
            const bool board_variant = candidate == "jetsonorin" && key.starts_with(candidate);
            if (candidate == key || board_variant) exact.push_back({{group.number}, std::string(trim(name))});
            else if (lacks_series || candidate == key + "ada" || candidate == key + "pascal")
                partial.push_back({{group.number}, std::string(card)});
        }
    }
    return exact.empty() ? partial : exact;
}

std::optional<Architecture> parse_number(std::string_view text) {
    const std::string lower = to_lower(text);
    if (const auto code = GpuCode::parse(lower)) return code->architecture;
    const std::size_t dot = lower.find('.');
    if (dot != std::string::npos && lower.substr(dot + 1).find_first_not_of("0123456789", 1) > 1 &&
        lower.size() > dot + 2)
        return std::nullopt;
    return Architecture::parse(replace_all(lower.starts_with("sm") ? lower.substr(2) : lower, ".", ""));
}

} // namespace

std::string WantedGpu::describe() const {
    return name.empty() ? "capability " + architecture.capability()
                        : fmt::format("{} ({})", name, architecture.capability());
}

WantedGpu parse_gpu(std::string_view text) {
    std::vector<std::string> all_names;
    const auto cards = cards_named(text, all_names);
    if (const auto number = parse_number(trim(text)); number && cards.empty()) {
        if (!toolkits_supporting(*number) && *number < newest_toolkit().architectures.back() &&
            group_of(*number) != nullptr)
            throw Error(fmt::format("there is no architecture {}; use {}", number->str(), number->plain().str()));
        if (group_of(*number) == nullptr && number->number < 100)
            throw Error(fmt::format("no GPU has compute capability {}", number->capability()));
        return {*number, {}};
    }
    if (cards.empty()) {
        const auto closest = closest_word(text, all_names);
        throw Error(fmt::format("'{}' is not a known GPU{}; give its compute capability instead, such as 8.6", text,
                                closest ? fmt::format(" (did you mean {}?)", *closest) : ""));
    }
    std::vector<std::string> candidates;
    for (const WantedGpu& card : cards)
        add_unique(candidates, card.describe());
    if (cards.front().architecture != cards.back().architecture)
        throw Error(fmt::format("'{}' could be {}; name one, or give its compute capability", text,
                                join_in_words(candidates, "or")));
    return cards.front();
}

std::string_view generation_name(Architecture architecture) {
    const GpuGroup* group = group_of(architecture);
    return group != nullptr ? group->generation : "";
}

std::string example_cards(Architecture architecture) {
    const GpuGroup* group = group_of(architecture);
    if (group == nullptr) return {};
    return std::string(group->cards.substr(0, group->cards.find(',', group->cards.find(',') + 1)));
}

} // namespace cudagen
