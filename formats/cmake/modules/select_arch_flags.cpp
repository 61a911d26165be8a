// FindCUDA's cuda_select_nvcc_arch_flags(). Its tables have not been extended since CUDA 11.1.
#include "formats/cmake/modules/modules.h"
#include "support/collections.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::cmake {
namespace {

struct NamedGeneration {
    std::string_view name;
    std::string_view machine_code;
    /// What `+PTX` adds.
    std::string_view ptx;
    /// The toolkits for which `All` includes it.
    Version since;
    Version until{99};
};

constexpr auto named_generations = std::to_array<NamedGeneration>({
    {"Fermi", "20 21(20)", "20", {}, {9}},
    {"Kepler", "30 35", "35", {}},
    {"Maxwell", "50 52", "52", {}},
    {"Kepler+Tegra", "32", "32", {}},
    {"Kepler+Tesla", "37", "37", {}},
    {"Maxwell+Tegra", "53", "53", {}},
    {"Pascal", "60 61", "61", {8}},
    {"Volta", "70", "70", {9}},
    {"Turing", "75", "75", {10}},
    {"Ampere", "80", "80", {11}},
});

std::string common_architectures(Version toolkit) {
    if (toolkit >= Version{11, 1}) return "5.3 6.0 6.1 7.0 7.5 8.0 8.6+PTX";
    if (toolkit >= Version{11}) return "5.3 6.0 6.1 7.0 7.5 8.0+PTX";
    if (toolkit >= Version{10}) return "3.5 5.0 5.3 6.0 6.1 7.0 7.5+PTX";
    if (toolkit >= Version{9}) return "3.0 3.5 5.0 5.3 6.0 6.1 7.0 7.2+PTX";
    return toolkit >= Version{8} ? "3.0 3.5 5.0 5.3 6.0 6.1 6.2+PTX" : "2.0 2.1 3.0 3.5 5.0 5.3 5.2+PTX";
}

std::string all_architectures(Version toolkit) {
    std::string names;
    for (const NamedGeneration& generation : named_generations)
        if (generation.since <= toolkit && toolkit < generation.until) names.append(generation.name).append(" ");
    return names;
}

/// The module takes one digit on each side of the dot, with a virtual architecture in brackets or without.
bool is_module_number(std::string_view name) {
    std::string shape(name);
    std::ranges::replace_if(shape, is_digit, '0');
    return shape == "0.0" || shape == "0.0(0.0)";
}

bool is_refused(std::string_view name) {
    if (name.ends_with("+PTX")) name.remove_suffix(4);
    return !is_module_number(name) && !has_item(named_generations, name, &NamedGeneration::name);
}

/// A project's or a package's own copy of the module may know more names.
void note_refused_names(Interpreter& interpreter, const Text& names) {
    const auto& packages = interpreter.variables.packages();
    if (!names.known() || is_one_of(names.str(), {"All", "Common", "Auto"}) || !interpreter.is_certain() ||
        interpreter.build.has_own_find_cuda || !interpreter.variables.exposure().empty() ||
        has_item(packages, "Torch") || has_item(packages, "Caffe2"))
        return;
    for (const std::string_view name : split_words(names.str(), " \t;"))
        if (is_refused(name))
            interpreter.facts.refused_architecture_names.push_back({std::string(name), part_of(names, name).origin()});
}

struct Selection {
    std::vector<std::string> machine_code;
    std::vector<std::string> ptx;

    /// False for a name that the module does not know.
    bool add(std::string_view name) {
        const bool with_ptx = name.ends_with("+PTX");
        if (with_ptx) name.remove_suffix(4);
        const NamedGeneration* generation = first_with(named_generations, name, &NamedGeneration::name);
        const bool is_named = generation != nullptr;
        if (!is_named && (name.empty() || !is_digit(name.front()) || !contains(name, "."))) return false;
        const std::string number = replace_all(name, ".", "");
        for (const std::string_view code : split_words(is_named ? generation->machine_code : number))
            add_unique(machine_code, code);
        if (with_ptx) add_unique(ptx, is_named ? generation->ptx : split(number, '(').front());
        return true;
    }
};

} // namespace

void select_nvcc_arch_flags(Interpreter& interpreter, const Call& call) {
    const Version toolkit = interpreter.build.toolkit.version;
    const Text written = join_list(call.from(1), " ");
    interpreter.budget.spend(written.size() * written.size() / 64);
    note_refused_names(interpreter, written);
    std::string names = written.str();
    if (names == "Common") names = common_architectures(toolkit);
    else if (names == "All") names = all_architectures(toolkit);

    Selection selection;
    const auto words = split_words(names, " \t;");
    if (words.empty() || !written.known() ||
        !std::ranges::all_of(words, [&](std::string_view name) { return selection.add(name); })) {
        const Text unknown =
            written.known() ? Text::unknown("the GPUs of the machine", call.origin()) : call.unknown_result();
        interpreter.variables.set(call[0], Text("-gencode;", call.origin()) += unknown);
        return interpreter.variables.set(call[0] + "_readable", unknown);
    }
    std::vector<std::string> flags;
    std::vector<std::string> readable_names;
    for (const std::string& code : selection.machine_code) {
        const auto parts = split_words(code, "()");
        flags.push_back(fmt::format("-gencode;arch=compute_{},code=sm_{}", parts.back(), parts.front()));
        readable_names.push_back(fmt::format("sm_{}", parts.front()));
    }
    for (const std::string& code : selection.ptx) {
        flags.push_back(fmt::format("-gencode;arch=compute_{0},code=compute_{0}", code));
        readable_names.push_back("compute_" + code);
    }
    interpreter.variables.set(call[0], Text(join(flags, ";"), written.origin()));
    interpreter.variables.define(call[0] + "_readable", join(readable_names, " "));
}

} // namespace cudagen::cmake
