#include "project/cmake/language/observations.h"

#include <algorithm>
#include <array>

namespace cudagen::cmake {
namespace {

constexpr std::string_view architectures_variable = "CMAKE_CUDA_ARCHITECTURES";

constexpr std::size_t most_switches = 100;

struct SettingSince {
    std::string_view name;
    Version since;
};

// From CMake's release notes.
constexpr auto settings_since = std::to_array<SettingSince>({
    {"CUDA_PTX_COMPILATION", {3, 9}},
    {"CUDA_RESOLVE_DEVICE_SYMBOLS", {3, 9}},
    {"CMAKE_CUDA_HOST_COMPILER", {3, 10}},
    {"CMAKE_CUDA_SEPARABLE_COMPILATION", {3, 11}},
    {"CMAKE_CUDA_RESOLVE_DEVICE_SYMBOLS", {3, 16}},
    {"CUDA_RUNTIME_LIBRARY", {3, 17}},
    {"CMAKE_CUDA_RUNTIME_LIBRARY", {3, 17}},
    {"CUDA_ARCHITECTURES", {3, 18}},
    {"CMAKE_CUDA_ARCHITECTURES", {3, 18}},
    {"CUDA_CUBIN_COMPILATION", {3, 27}},
    {"CUDA_FATBIN_COMPILATION", {3, 27}},
    {"CUDA_OPTIX_COMPILATION", {3, 27}},
});

/// Nothing for a value that is as old as its setting.
std::optional<Version> value_since(std::string_view setting, std::string_view value) {
    if (setting.ends_with("CUDA_STANDARD") && value == "17") return Version{3, 18};
    if (setting.ends_with("CUDA_STANDARD") && value == "20") return Version{3, 25, 2};
    if (!setting.ends_with("CUDA_ARCHITECTURES")) return std::nullopt;
    if (value == "native") return Version{3, 24};
    if (is_one_of(value, {"all", "all-major"})) return Version{3, 23};
    return std::nullopt;
}

bool mentions(const Command& command, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(command.arguments, [&](const Argument& argument) {
        return std::ranges::any_of(parts, [&](std::string_view part) { return contains(argument.text, part); });
    });
}

std::size_t end_of_chain(const Script& script, std::size_t index) {
    while (script.commands[index].partner != 0)
        index = script.commands[index].partner;
    return index;
}

bool has_compiler_default(Interpreter& interpreter) {
    const Value* value = interpreter.variables.scope().find(architectures_variable);
    return value != nullptr && value->text.origin().is_default();
}

/// Whether commands that only test and set the architectures follow the one that enabled CUDA in the same block.
bool can_precede_enabling(const Script& script, std::size_t first, std::size_t last, const Span& enabling) {
    const auto is_fixed = [](const Argument& word) {
        return word.literal || contains(word.text, "CUDAARCHS") || word.text == "${CMAKE_CUDA_ARCHITECTURES}";
    };
    const auto is_about_default = [](const Argument& word) {
        return contains(word.text, "CUDAARCHS") || contains(word.text, architectures_variable) ||
               is_one_of(word.text, {"NOT", "DEFINED", "AND", "OR", "STREQUAL", "", "(", ")"});
    };
    for (const Command& command : std::span(script.commands).subspan(first, last + 1 - first)) {
        const Argument* assigned = assigned_variable(command);
        const bool fits = command.name == "if" ? std::ranges::all_of(command.arguments, is_about_default)
                                               : is_one_of(command.name, {"endif", "message"}) ||
                                                     (assigned != nullptr && assigned->text == architectures_variable);
        if (!fits || !std::ranges::all_of(command.arguments, is_fixed)) return false;
    }
    const int depth = script.commands[first].depth;
    for (std::size_t after = first; after > 0 && script.commands[after - 1].depth >= depth; --after)
        if (script.commands[after - 1].span == enabling) return script.commands[after - 1].depth == depth;
    return false;
}

bool only_find_cuda_reads(std::string_view name) {
    return name.starts_with("CUDA_NVCC_FLAGS") || is_one_of(name, {"CUDA_SEPARABLE_COMPILATION", "CUDA_HOST_COMPILER"});
}

/// Whether any command, run or not, hands the variable's value to something else.
bool is_passed_on(const Variables& variables, const std::string& name) {
    const std::string reference = "${" + (name.starts_with("CUDA_NVCC_FLAGS_") ? "CUDA_NVCC_FLAGS_" : name + "}");
    const auto reads = [&](const Command& command) {
        const Argument* assigned = assigned_variable(command);
        if (command.name == "message" || (assigned != nullptr && assigned->text == name)) return false;
        if (command.name == "string" && !command.arguments.empty() &&
            std::ranges::count(command.arguments, name, &Argument::text) > 0)
            return false;
        const bool takes_names = is_one_of(command.name, {"foreach", "list", "if", "elseif"});
        return mentions(command, {takes_names ? name : reference});
    };
    return std::ranges::any_of(
        variables.scripts(), [&](const ScriptFile* file) { return std::ranges::any_of(file->script.commands, reads); });
}

} // namespace

VersionTest classify_version_test(const Script& script, std::size_t index) {
    bool tests_version = false;
    for (std::size_t at = index; script.commands[at].partner != 0; at = script.commands[at].partner)
        tests_version =
            tests_version || mentions(script.commands[at], {"CMAKE_VERSION", "CMAKE_MINOR_VERSION", "POLICY"});
    if (!tests_version) return VersionTest::none;
    const auto stops = [](const Command& command) {
        return command.name == "return" || (command.name == "message" && mentions(command, {"FATAL_ERROR"}));
    };
    const auto block = std::span(script.commands).subspan(index, end_of_chain(script, index) - index);
    return std::ranges::any_of(block, stops) ? VersionTest::guards_rest : VersionTest::guards_block;
}

void observe_decision(Interpreter& interpreter, const Script& script, std::size_t index, bool taken) {
    const Command& test = script.commands[index];
    if (!interpreter.is_certain() || !mentions(test, {architectures_variable}) || !has_compiler_default(interpreter))
        return;
    const std::size_t last = end_of_chain(script, index);
    for (std::size_t at = taken ? test.partner : index; at < (taken ? last : test.partner); ++at) {
        const Argument* assigned = assigned_variable(script.commands[at]);
        if (script.commands[at].name != "set" || assigned == nullptr || assigned->text != architectures_variable)
            continue;
        const bool movable =
            test.name == "if" && can_precede_enabling(script, index, last, interpreter.facts.cuda_language);
        const Span block{test.span.file, test.span.begin, script.commands[last].span.end};
        interpreter.facts.late_defaults.push_back({script.commands[at].span, block, movable});
        return;
    }
}

void observe_ignored_cache_default(Interpreter& interpreter, const Call& call) {
    if (!interpreter.is_certain() || call[0] != architectures_variable || !has_compiler_default(interpreter)) return;
    const Span& span = call.command.span;
    LateDefault late{span, span};
    for (const ScriptFile* file : interpreter.variables.scripts()) {
        const auto& commands = file->script.commands;
        if (file->source != span.file) continue;
        const auto index =
            static_cast<std::size_t>(std::ranges::find(commands, span, &Command::span) - commands.begin());
        late.movable = can_precede_enabling(file->script, index, index, interpreter.facts.cuda_language);
    }
    interpreter.facts.late_defaults.push_back(late);
}

void observe_switch_off(Interpreter& interpreter, std::string_view name, std::string_view description) {
    const bool concerns_cuda = icontains(name, "CUDA") || istarts_with(name, "GPU") || icontains(name, "_GPU") ||
                               icontains(name, "CUBLAS") || icontains(name, "NVIDIA") || contains(description, "CUDA");
    if (concerns_cuda && interpreter.cuda_switches.size() < most_switches) add_unique(interpreter.cuda_switches, name);
}

void observe_option_on(Interpreter& interpreter, std::string_view name) {
    const auto is_rival = [](std::string_view word) {
        return is_one_of_ignoring_case(word, {"HIP", "ROCM", "AMD", "OPENCL", "SYCL", "METAL", "ONLY"});
    };
    if (interpreter.rival_switches.size() < most_switches && std::ranges::any_of(split_words(name, "_-"), is_rival))
        add_unique(interpreter.rival_switches, name);
}

void observe_assignment(Interpreter& interpreter, const Call& call, std::size_t name_index) {
    const Text& name = call.text(name_index);
    const bool is_cmakes = name.str().starts_with("CMAKE_");
    if (is_cmakes ? !contains(name.str(), "CUDA_") : !only_find_cuda_reads(name.str())) return;
    const auto values = Keywords(call.from(name_index + 1), {"CACHE", "PARENT_SCOPE"}).leading();
    if (is_cmakes) return observe_setting(interpreter, name, values);
    const auto says_something = [](const Text& value) { return !is_false_constant(trim(value.str())); };
    if (!interpreter.is_certain() || std::ranges::none_of(values, says_something)) return;
    const bool one_string = call.command.name != "list" && values.size() == 1 && !contains(values[0].str(), ";");
    interpreter.facts.find_cuda_variables.push_back({name.str(), name.origin(), one_string});
}

void observe_setting(Interpreter& interpreter, const Text& name, std::span<const Text> values) {
    if (!contains(name.str(), "CUDA_")) return;
    const auto setting = std::ranges::find(settings_since, name.str(), &SettingSince::name);
    const bool has_value = std::ranges::any_of(values, [](const Text& value) { return !value.empty(); });
    if (setting != settings_since.end() && has_value)
        observe_feature(interpreter, name.str(), setting->since, name.origin().span);
    for (const Text& value : values)
        if (const auto since = value_since(name.str(), value.str()))
            observe_feature(interpreter, name.str() + " " + value.str(), *since,
                            value.origin().is_written() ? value.origin().span : Span{});
}

void observe_feature(Interpreter& interpreter, std::string feature, Version since, const Span& where) {
    auto& features = interpreter.facts.features;
    if (!where || !interpreter.is_certain() || interpreter.is_version_guarded()) return;
    const auto& minimums = interpreter.facts.minimum_versions;
    // A later minimum stops an old CMake too, but the latest one spares most of the search.
    if (!minimums.empty() && minimums.back().version >= since) return;
    if (std::ranges::find(features, feature, &FeatureUse::feature) == features.end())
        features.push_back({std::move(feature), since, where});
}

void finish_observations(Interpreter& interpreter) {
    NameMap<bool> passed_on;
    std::erase_if(interpreter.facts.find_cuda_variables, [&](const FindCudaVariable& variable) {
        if (interpreter.facts.compiles_with_find_cuda || !interpreter.variables.exposure().empty()) return true;
        const auto [known, is_new] = passed_on.try_emplace(variable.name);
        if (is_new) known->second = is_passed_on(interpreter.variables, variable.name);
        return known->second;
    });
}

} // namespace cudagen::cmake
