#include "generator/convert/target_context.h"
#include "support/files/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cudagen::generator {
namespace {

/// The sources that one compiler turns into objects, in all configurations.
std::vector<const Source*> objects_of(const TargetContext& context, Compiler compiler) {
    std::vector<const Source*> sources;
    for (const Variant& variant : context.variants)
        for (const Source& source : variant.target->sources)
            if (source.compiler == compiler && source.options->makes_object()) sources.push_back(&source);
    return sources;
}

std::set<GpuCode> chosen_codes(const Architectures& architectures) {
    std::set<GpuCode> codes;
    for (const ArchitectureEntry& entry : architectures.entries) {
        // CMake has no way to say 2.1, whose GPUs run the code of 2.0.
        const Architecture architecture =
            entry.code.architecture.number == 21 ? Architecture{20} : entry.code.architecture;
        if (entry.certain && !entry.origin.is_default()) codes.insert({entry.code.ptx, architecture});
    }
    return codes;
}

void convert_architectures(const std::vector<const Source*>& sources, TargetContext& context) {
    std::set<GpuCode> all;
    std::set<std::set<GpuCode>> distinct;
    bool native = false;
    for (const Source* source : sources) {
        const Architectures& architectures = source->options->architectures;
        const std::set<GpuCode>& codes = *distinct.insert(chosen_codes(architectures)).first;
        all.insert(codes.begin(), codes.end());
        native = native || architectures.native;
        if (!architectures.open_because.empty())
            context.leave_behind("the architectures that depend on " + architectures.open_because);
        for (const MalformedArchitecture& malformed : architectures.malformed)
            context.leave_behind(fmt::format("the architecture {}, which {}", malformed.text, malformed.problem));
    }
    if (distinct.size() > 1)
        context.leave_behind(
            "the architectures differ between files or configurations; every file now gets all of them");
    std::set<Architecture> numbers;
    for (const GpuCode& code : all)
        numbers.insert(code.architecture);
    for (const Architecture number : numbers) {
        const bool real = all.contains(GpuCode::machine_code_for(number));
        const bool ptx = all.contains(GpuCode::ptx_for(number));
        context.result.architectures.push_back(number.str() + (real && ptx ? "" : real ? "-real" : "-virtual"));
    }
    if (native && all.empty()) context.result.architectures = {"native"};
    else if (native) context.leave_behind("-arch=native, which CMake cannot combine with other architectures");
}

/// Returns the standard; 0 where the project leaves it to the compiler.
int convert_standard(const std::vector<const Source*>& sources, std::string_view language, TargetContext& context) {
    std::set<int> standards;
    for (const Source* source : sources)
        if (!paths::has_extension(source->path, ".c")) standards.insert(source->options->standard.value.value_or(0));
    const int newest = standards.empty() ? 0 : *standards.rbegin();
    if (newest == 0) return 0;
    if (standards.size() > 1)
        context.leave_behind(
            fmt::format("the {} standard differs between files or configurations; all now get {}", language, newest));
    context.result.properties.push_back(fmt::format("{}_STANDARD {}", language, newest == 3 ? 98 : newest));
    return newest;
}

std::string cmake_c_runtime(const Target& target) {
    const CRuntime runtime = target.c_runtime.value.value_or(CRuntime::none);
    if (runtime == CRuntime::none) return {};
    const bool debug = runtime == CRuntime::mtd || runtime == CRuntime::mdd || runtime == CRuntime::mld;
    return fmt::format("MultiThreaded{}{}", debug ? "Debug" : "",
                       runtime == CRuntime::md || runtime == CRuntime::mdd ? "DLL" : "");
}

void convert_c_runtime(TargetContext& context) {
    for (const Variant& variant : context.variants)
        for (const Source& source : variant.target->sources)
            if (const auto runtime = source.options->c_runtime.value;
                runtime && *runtime != CRuntime::none && source.compiler != Compiler::none &&
                source.options->makes_object() && variant.target->c_runtime.is_not(*runtime))
                context.leave_behind(
                    fmt::format("/{} for some files; all now use the project's C runtime", name_of(*runtime)));
    const std::string first = cmake_c_runtime(*context.variants.front().target);
    const std::string last = cmake_c_runtime(*context.variants.back().target);
    const bool single = context.variants.size() == 1;
    if (first.empty() || last.empty()) return;
    const std::string ending = last.ends_with("DLL") ? "DLL" : "";
    const bool usual_pair = single || (first == "MultiThreadedDebug" + ending && last == "MultiThreaded" + ending);
    if (usual_pair && !ending.empty()) return;
    const std::string value = usual_pair      ? "MultiThreaded$<$<CONFIG:Debug>:Debug>"
                              : first == last ? first
                                              : fmt::format("$<IF:$<CONFIG:Debug>,{},{}>", first, last);
    context.result.properties.push_back(fmt::format("MSVC_RUNTIME_LIBRARY \"{}\"", value));
}

/// Such objects need a device link as relocatable ones do, but CMake runs one only when asked.
bool is_extensible_whole_program(const Source* source) {
    const auto has_it = [](const List& arguments) {
        return std::ranges::any_of(arguments.entries, [](const Entry& argument) {
            return argument.text == "-ewp" || argument.text == "--extensible-whole-program";
        });
    };
    return has_it(source->options->arguments) || has_it(source->options->generated_arguments);
}

} // namespace

void convert_target_properties(TargetContext& context) {
    const std::vector<const Source*> cuda = objects_of(context, Compiler::nvcc);
    convert_architectures(cuda, context);
    convert_standard(objects_of(context, Compiler::host), "CXX", context);
    context.result.cuda_standard = convert_standard(cuda, "CUDA", context);
    if (std::ranges::any_of(cuda, [](const Source* source) { return source->options->relocatable.is(true); }))
        context.result.properties.emplace_back("CUDA_SEPARABLE_COMPILATION ON");
    if (std::ranges::any_of(cuda, is_extensible_whole_program))
        context.result.properties.emplace_back("CUDA_RESOLVE_DEVICE_SYMBOLS ON");
    const Target& release = *context.variants.back().target;
    if (!cuda.empty() && links_shared_runtime(release))
        context.result.properties.emplace_back("CUDA_RUNTIME_LIBRARY Shared");
    if (release.mfc.is_not(CRuntime::none))
        context.leave_behind("MFC; set CMAKE_MFC_FLAG and use a Visual Studio generator");
    convert_c_runtime(context);
}

} // namespace cudagen::generator
