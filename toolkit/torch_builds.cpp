#include "toolkit/torch_builds.h"

#include "support/collections.h"
#include "support/text/strings.h"

#include <array>

namespace cudagen {
namespace {

struct TorchWheels {
    Version first_torch;
    Version last_torch;
    Version first_cuda;
    Version last_cuda;
    std::string_view code;
};

constexpr std::array<TorchWheels, 8> torch_wheels{{
    {{1, 13}, {2, 0}, {11, 6}, {11, 7}, "sm_37 sm_50 sm_60 sm_70 sm_75 sm_80 sm_86"},
    {{2, 0}, {2, 5}, {11, 8}, {11, 8}, "sm_37 sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90"},
    {{2, 1}, {2, 5}, {12, 1}, {12, 4}, "sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90"},
    {{2, 7}, {2, 7}, {12, 8}, {12, 8}, "sm_75 sm_80 sm_86 sm_90 sm_100 sm_120 compute_120"},
    {{2, 8}, {2, 14}, {12, 6}, {12, 6}, "sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90"},
    {{2, 8}, {2, 10}, {12, 8}, {12, 8}, "sm_70 sm_75 sm_80 sm_86 sm_90 sm_100 sm_120"},
    {{2, 11}, {2, 11}, {12, 8}, {12, 8}, "sm_75 sm_80 sm_86 sm_90 sm_100 sm_120"},
    {{2, 9}, {2, 14}, {13, 0}, {13, 2}, "sm_75 sm_80 sm_86 sm_90 sm_100 sm_120 compute_120"},
}};

/// Where the first release is not known to the minor version, the earliest that it may be stands here.
constexpr auto torch_architectures = std::to_array<TorchArchitecture>({
    {"3.5"},
    {"3.7"},
    {"5.0"},
    {"5.2"},
    {"5.3"},
    {"6.0"},
    {"6.1"},
    {"6.2"},
    {"7.0"},
    {"7.2"},
    {"7.5"},
    {"8.0"},
    {"8.6"},
    {"8.7", {2, 1}},
    {"8.9", {2, 0}},
    {"9.0", {2, 0}},
    {"9.0a", {2, 2}},
    {"10.0", {2, 6}},
    {"10.0a", {2, 6}},
    {"10.1", {2, 7}, {2, 9}},
    {"10.1a", {2, 7}, {2, 9}},
    {"10.3", {2, 8}},
    {"10.3a", {2, 8}},
    {"10.7", {2, 14}},
    {"10.7a", {2, 14}},
    {"11.0", {2, 9}},
    {"11.0a", {2, 9}},
    {"12.0", {2, 7}},
    {"12.0a", {2, 7}},
    {"12.1", {2, 8}},
    {"12.1a", {2, 8}},
});

} // namespace

std::vector<GpuCode> torch_gpu_code(Version torch, Version cuda) {
    std::vector<GpuCode> codes;
    for (const TorchWheels& wheels : torch_wheels)
        if (wheels.first_torch <= torch && torch <= wheels.last_torch && wheels.first_cuda <= cuda &&
            cuda <= wheels.last_cuda)
            for (const std::string_view name : split_words(wheels.code))
                codes.push_back(GpuCode::parse(name).value_or(GpuCode()));
    return codes;
}

int torch_default_standard(Version torch) {
    if (torch >= Version{2, 12}) return 20;
    return torch >= Version{2, 0} ? 17 : 14;
}

int torch_least_standard(Version torch) {
    if (torch >= Version{2, 14}) return 20;
    if (torch >= Version{2, 1}) return 17;
    return torch >= Version{1, 10} ? 14 : 11;
}

const TorchArchitecture* find_torch_architecture(std::string_view name) {
    return first_with(torch_architectures, name, &TorchArchitecture::name);
}

std::string_view torch_generation(std::string_view name, Version torch) {
    if (name == "Blackwell" && torch < Version{2, 8}) return torch < Version{2, 7} ? "10.0+PTX" : "10.0;12.0+PTX";
    if (name == "Blackwell+Tegra" && torch < Version{2, 9}) return "10.1";
    for (const auto& [generation, list] :
         std::initializer_list<std::pair<std::string_view, std::string_view>>{{"Kepler+Tesla", "3.7"},
                                                                              {"Kepler", "3.5+PTX"},
                                                                              {"Maxwell+Tegra", "5.3"},
                                                                              {"Maxwell", "5.0;5.2+PTX"},
                                                                              {"Pascal", "6.0;6.1+PTX"},
                                                                              {"Volta+Tegra", "7.2"},
                                                                              {"Volta", "7.0+PTX"},
                                                                              {"Turing", "7.5+PTX"},
                                                                              {"Ampere+Tegra", "8.7"},
                                                                              {"Ampere", "8.0;8.6+PTX"},
                                                                              {"Ada", "8.9+PTX"},
                                                                              {"Hopper", "9.0+PTX"},
                                                                              {"Blackwell+Tegra", "11.0"},
                                                                              {"Blackwell", "10.0;10.3;12.0;12.1+PTX"}})
        if (name == generation) return list;
    return {};
}

} // namespace cudagen
