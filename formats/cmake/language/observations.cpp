#include "formats/cmake/language/observations.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

constexpr std::string_view architectures_variable = "CMAKE_CUDA_ARCHITECTURES";

constexpr std::size_t most_switches = 100;

bool has_compiler_default(Interpreter& interpreter) {
    const Value* value = interpreter.variables.scope().find(architectures_variable);
    return value != nullptr && value->text.origin().is_default();
}

bool only_find_cuda_reads(std::string_view name) {
    return name.starts_with("CUDA_NVCC_FLAGS") || is_one_of(name, {"CUDA_SEPARABLE_COMPILATION", "CUDA_HOST_COMPILER"});
}

} // namespace

void observe_decision(Interpreter& interpreter, const Script& script, std::size_t index, bool taken) {
    const Command& test = script.commands[index];
    if (!interpreter.is_certain() || !mentions(test, {architectures_variable}) || !has_compiler_default(interpreter))
        return;
    const std::size_t last = end_of_chain(script, index);
    for (std::size_t at = taken ? test.partner : index; at < (taken ? last : test.partner); ++at) {
        const Argument* assigned = assigned_variable(script.commands[at]);
        if (script.commands[at].name != "set" || assigned == nullptr || assigned->text != architectures_variable)
            continue;
        const Span block{test.span.file, test.span.begin, script.commands[last].span.end};
        interpreter.facts.late_defaults.push_back({script.commands[at].span, block});
        return;
    }
}

void observe_ignored_cache_default(Interpreter& interpreter, const Call& call) {
    if (interpreter.is_certain() && call[0] == architectures_variable && has_compiler_default(interpreter))
        interpreter.facts.late_defaults.push_back({call.command.span, call.command.span});
}

void observe_switch_off(Interpreter& interpreter, std::string_view name, std::string_view description) {
    const bool concerns_cuda = icontains(name, "CUDA") || istarts_with(name, "GPU") || icontains(name, "_GPU") ||
                               icontains(name, "CUBLAS") || icontains(name, "NVIDIA") || contains(description, "CUDA");
    if (concerns_cuda && interpreter.cuda_switches.size() < most_switches) add_unique(interpreter.cuda_switches, name);
}

void observe_option_on(Interpreter& interpreter, std::string_view name) {
    const auto names_back_end = [](std::string_view word) {
        return is_one_of_ignoring_case(word, {"HIP", "ROCM", "AMD", "OPENCL", "SYCL", "METAL", "ONLY"});
    };
    if (interpreter.other_back_ends.size() < most_switches &&
        std::ranges::any_of(split_words(name, "_-"), names_back_end))
        add_unique(interpreter.other_back_ends, name);
}

void observe_assignment(Interpreter& interpreter, const Call& call, std::size_t name_index) {
    const Text& name = call.text(name_index);
    const bool is_cmakes = name.str().starts_with("CMAKE_");
    if (is_cmakes ? !contains(name.str(), "CUDA_") : !only_find_cuda_reads(name.str())) return;
    const auto values = Keywords(call.from(name_index + 1), {"CACHE", "PARENT_SCOPE"}).leading();
    if (is_cmakes) return observe_setting(interpreter, name, values);
    if (!interpreter.is_certain()) return;
    const auto is_off = [](const Text& value) { return is_false_constant(trim(value.str())); };
    const bool one_string = call.command.name != "list" && values.size() == 1 && !contains(values[0].str(), ";");
    interpreter.facts.find_cuda_variables.push_back(
        {name.str(), name.origin(), one_string, std::ranges::all_of(values, is_off)});
}

void observe_setting(Interpreter& interpreter, const Text& name, std::span<const Text> values) {
    if (!contains(name.str(), "CUDA_")) return;
    if (!std::ranges::all_of(values, &Text::empty)) observe_feature(interpreter, name.str(), name.origin());
    for (const Text& value : values)
        if (value.origin().is_written()) observe_feature(interpreter, name.str() + " " + value.str(), value.origin());
}

void observe_feature(Interpreter& interpreter, std::string feature, const Origin& origin) {
    if (origin.span && interpreter.is_certain() && !interpreter.is_version_guarded() &&
        interpreter.used_features.insert(feature).second)
        interpreter.facts.features.push_back({std::move(feature), origin});
}

} // namespace cudagen::cmake
