#include "formats/visual_studio/msbuild/target.h"
#include "model/compiler_arguments.h"
#include "support/collections.h"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace cudagen::msbuild {
namespace {

Setting<int> language_standard(const Settings& host) {
    return converted(host.word("LanguageStandard"), [](const std::string& word) -> std::optional<int> {
        constexpr std::string_view prefix = "stdcpp";
        if (!istarts_with(word, prefix)) return 0;
        return iends_with(word, "latest") ? 23 : parse_int(word.substr(prefix.size(), 2));
    });
}

struct CompilerSwitch {
    std::string_view setting;
    std::string_view value;
    std::string_view argument;
};

/// Those that change what the code means or whether it compiles. Rows of one setting stand together.
constexpr auto compiler_switches = std::to_array<CompilerSwitch>({
    {"UseStandardPreprocessor", "true", "/Zc:preprocessor"},
    {"ConformanceMode", "true", "/permissive-"},
    {"OpenMPSupport", "true", "/openmp"},
    {"RuntimeTypeInfo", "false", "/GR-"},
    {"ExceptionHandling", "Async", "/EHa"},
    {"FloatingPointModel", "Fast", "/fp:fast"},
    {"FloatingPointModel", "Strict", "/fp:strict"},
    {"EnableEnhancedInstructionSet", "AdvancedVectorExtensions", "/arch:AVX"},
    {"EnableEnhancedInstructionSet", "AdvancedVectorExtensions2", "/arch:AVX2"},
    {"EnableEnhancedInstructionSet", "AdvancedVectorExtensions512", "/arch:AVX512"},
    {"CompileAs", "CompileAsCpp", "/TP"},
    {"CompileAs", "CompileAsC", "/TC"},
    {"TreatWarningAsError", "true", "/WX"},
    {"WarningLevel", "TurnOffAllWarnings", "/W0"},
    {"WarningLevel", "Level2", "/W2"},
    {"WarningLevel", "Level3", "/W3"},
    {"WarningLevel", "Level4", "/W4"},
    {"WarningLevel", "EnableAllWarnings", "/Wall"},
});

List generated_host_arguments(const Settings& settings) {
    List arguments;
    std::string_view last;
    Setting<std::string> written;
    for (const auto& [setting, value, argument] : compiler_switches) {
        if (setting != last) written = settings.word(setting);
        last = setting;
        if (!written.value || iequals(*written.value, value))
            arguments.entries.push_back({std::string(argument), written.origin, written.value.has_value()});
    }
    for (const Entry& number : settings.list("DisableSpecificWarnings").entries)
        if (parse_int(number.text)) arguments.entries.push_back({"/wd" + number.text, number.origin, number.certain});
    return arguments;
}

bool inherits(const Setting<std::string>& setting) {
    return setting.value && iequals(*setting.value, "InheritFromHost");
}

/// The pairs that a malformed entry such as `sm_86`, or one with commas for semicolons, evidently means.
std::string repaired_pairs(std::string_view entry) {
    const auto words = split_words(entry, ", \t\r\n");
    std::vector<std::string> pairs;
    if (words.size() == 1) {
        const auto code = GpuCode::parse(words.front());
        const auto architecture = code ? code->architecture : Architecture::parse(words.front());
        return architecture ? fmt::format("compute_{0},sm_{0}", architecture->str()) : "";
    }
    for (std::size_t at = 0; at < words.size(); at += 2) {
        const auto source = GpuCode::parse(words[at]);
        if (!source || !source->ptx || at + 1 == words.size() || !GpuCode::parse(words[at + 1])) return {};
        pairs.push_back(fmt::format("{},{}", words[at], words[at + 1]));
    }
    return join(pairs, ";");
}

void add_code_generation(const List& list, bool adds_ptx, Architectures& architectures) {
    architectures.open_because = list.open_because;
    architectures.entries.reserve(2 * list.entries.size());
    for (const Entry& entry : list.entries) {
        const auto parts = split_words(entry.text, ",");
        const std::size_t before = architectures.entries.size();
        if (parts.size() == 2) add_code_pair(parts[0], parts[1], entry, architectures);
        else if (entry.certain)
            architectures.malformed.push_back(
                {entry.text, "is not one pair of the form compute_86,sm_86", repaired_pairs(entry.text), entry.origin});
        if (!adds_ptx || architectures.entries.size() == before) continue;
        ArchitectureEntry ptx = architectures.entries.back();
        if (std::exchange(ptx.code, GpuCode::ptx_for(ptx.compiled_as)) != ptx.code)
            architectures.entries.push_back(ptx);
    }
}

std::optional<CudaRuntime> parse_cuda_runtime(const std::string& word) {
    if (iequals(word, "None")) return CudaRuntime::none;
    if (iequals(word, "Shared")) return CudaRuntime::shared_library;
    if (iequals(word, "Hybrid")) return CudaRuntime::hybrid;
    if (iequals(word, "Static") || word.empty()) return CudaRuntime::static_library;
    return std::nullopt;
}

/// The integration's own runtime switch comes last on the command line, and cl.exe takes the last.
void apply_runtime(const Settings& settings, const Settings& host, CompileOptions& options) {
    const auto written = settings.word("Runtime");
    if (written.is({}) || (inherits(written) && host.word("RuntimeLibrary").is({}))) {
        if (options.c_runtime.is(CRuntime::none)) options.c_runtime = {CRuntime::mt, written.origin};
        return;
    }
    const auto runtime = inherits(written) ? runtime_library(host) : converted(written, parse_c_runtime);
    if (options.c_runtime.is_not(CRuntime::none) && runtime.value && options.c_runtime.value != runtime.value)
        options.overridden_c_runtime = options.c_runtime;
    options.c_runtime = runtime;
}

struct HostSwitch {
    /// As CudaCompile and as ClCompile spell the value.
    std::string_view cuda_value;
    std::string_view host_value;
    std::string_view argument;
};

/// Adds the switch for a setting that may follow the C++ one.
void add_host_switch(const Setting<std::string>& own, const Settings& host, std::string_view host_name,
                     std::initializer_list<HostSwitch> switches, List& arguments) {
    const bool inherited = inherits(own);
    const Setting<std::string> setting = inherited ? host.word(host_name) : own;
    for (const HostSwitch& choice : switches)
        if (setting.value && iequals(*setting.value, inherited ? choice.host_value : choice.cuda_value))
            arguments.entries.push_back({std::string("-Xcompiler=").append(choice.argument), setting.origin});
}

void add_host_switches(const Settings& settings, const Settings& host, const Origin& fixed, List& arguments) {
    arguments.entries.push_back({"-Xcompiler=/EHsc,/nologo", fixed});
    add_host_switch(settings.word("Warning"), host, "WarningLevel",
                    {{"W0", "TurnOffAllWarnings", "/W0"},
                     {"W1", "Level1", "/W1"},
                     {"W2", "Level2", "/W2"},
                     {"W3", "Level3", "/W3"},
                     {"W4", "Level4", "/W4"},
                     {"Wall", "EnableAllWarnings", "/Wall"}},
                    arguments);
    add_host_switch(
        settings.word("Optimization"), host, "Optimization",
        {{"Od", "Disabled", "/Od"}, {"O1", "MinSpace", "/O1"}, {"O2", "MaxSpeed", "/O2"}, {"O3", "Full", "/Ox"}},
        arguments);
    add_host_switch(settings.word("RuntimeChecks"), host, "BasicRuntimeChecks",
                    {{"RTCs", "StackFrameRuntimeCheck", "/RTCs"},
                     {"RTCu", "UninitializedLocalUsageCheck", "/RTCu"},
                     {"RTC1", "EnableFastChecks", "/RTC1"}},
                    arguments);
    add_host_switch(settings.word("TypeInfo"), host, "RuntimeTypeInfo",
                    {{"true", "true", "/GR"}, {"false", "false", "/GR-"}}, arguments);
}

List generated_cuda_arguments(const Settings& settings, const Settings& host, const Origin& fixed) {
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 8> switches{{
        {"ExtensibleWholeProgramCompilation", "-ewp"},
        {"InterleaveSourceInPTX", "--source-in-ptx"},
        {"GenerateLineInfo", "-lineinfo"},
        {"Keep", "--keep"},
        {"FastMath", "-use_fast_math"},
        {"PtxAsOptionV", "--ptxas-options=-v"},
        {"HostDebugInfo", "-g"},
        {"Emulation", "-deviceemu"},
    }};
    List arguments{.origin = fixed};
    for (const auto& [name, argument] : switches)
        if (const auto wanted = settings.flag(name); !wanted.is(false))
            arguments.entries.push_back({std::string(argument), wanted.origin, wanted.is(true)});
    if (const auto registers = settings.word("MaxRegCount"); registers.is_not("0") && registers.is_not({}))
        arguments.entries.push_back({"-maxrregcount=" + *registers.value, registers.origin});
    add_host_switches(settings, host, fixed, arguments);
    return arguments;
}

/// Appends what a `UseHost…` switch passes on.
void inherit(const Setting<bool>& wanted, List inherited, List& list) {
    if (wanted.is(false)) return;
    if (!wanted.value)
        for (Entry& entry : inherited.entries)
            entry.certain = false;
    list.append(inherited);
}

/// The list counts as written if any of it is.
void settle_origin(const Origin& of_code_generation, Architectures& architectures) {
    const auto* written = first_where(architectures.entries, [](const auto& one) { return !one.origin.is_default(); });
    if (written == nullptr && !architectures.entries.empty()) return;
    const bool from_arguments =
        written != nullptr && (of_code_generation.is_default() || trim(text_of(of_code_generation.span)).empty());
    architectures.origin = from_arguments ? written->origin : of_code_generation;
}

} // namespace

CompileOptions cuda_options(const Settings& settings, const CompileContext& context) {
    const Settings host(context.evaluation, "ClCompile");
    CompileOptions options;
    options.defines = settings.list("Defines");
    inherit(settings.flag("UseHostDefines", true), host.list("PreprocessorDefinitions"), options.defines);
    options.include_folders = settings.folders("Include");
    inherit(settings.flag("UseHostInclude", true), host.folders("AdditionalIncludeDirectories"),
            options.include_folders);
    options.include_folders.append(Settings(context.evaluation).folders("IncludePath"));
    options.host_standard = language_standard(host);
    options.relocatable = settings.flag("GenerateRelocatableDeviceCode");
    options.device_debug = settings.flag("GPUDebugInfo");
    options.cuda_runtime = converted(settings.word("CudaRuntime"), parse_cuda_runtime);
    options.intermediate_output = converted(settings.word("NvccCompilation"), [](const std::string& word) {
        return std::optional(iequals(word, "compile") ? std::string() : to_lower(word));
    });
    options.bits = converted(settings.word("TargetMachinePlatform"), [](const std::string& word) {
        return std::optional(is_one_of(word, {"32", "64"}) ? parse_int(word).value_or(0) : 0);
    });
    options.bits_overridden = context.overrides_bits;
    if (options.bits.origin.is_default() && context.overrides_bits && context.toolkit.version > Version{4, 0})
        options.bits.value = 0;
    options.generated_arguments =
        generated_cuda_arguments(settings, host, Origin::toolkit_default_at(context.cuda_import));

    const List pairs = settings.list("CodeGeneration");
    const bool adds_ptx =
        !options.intermediate_output.is("cubin") && !settings.flag("EnableVirtualArchInFatbin", true).is(false);
    add_code_generation(pairs, adds_ptx, options.architectures);

    const ArgumentContext arguments{context.toolkit, context.evaluation.folder, true};
    options.arguments = settings.command_line("AdditionalOptions");
    apply_nvcc_arguments(options.arguments, arguments, options);
    const List for_host = settings.command_line("AdditionalCompilerOptions");
    options.host_arguments.append(for_host);
    options.host_arguments.origin = for_host.origin;
    apply_host_arguments(for_host, arguments, options);
    apply_runtime(settings, host, options);
    apply_default_architecture(context.toolkit, context.cuda_import, options.architectures);
    settle_origin(pairs.origin, options.architectures);
    return options;
}

Setting<CRuntime> runtime_library(const Settings& host) {
    return converted(host.word("RuntimeLibrary"),
                     [](const std::string& word) { return word.empty() ? CRuntime::mt : parse_c_runtime(word); });
}

CompileOptions host_options(const Settings& settings, const CompileContext& context) {
    CompileOptions options;
    options.defines = settings.list("PreprocessorDefinitions");
    options.include_folders = settings.folders("AdditionalIncludeDirectories");
    options.include_folders.append(Settings(context.evaluation).folders("IncludePath"));
    options.forced_includes = settings.list("ForcedIncludeFiles");
    options.standard = language_standard(settings);
    options.c_runtime = runtime_library(settings);
    options.generated_arguments = generated_host_arguments(settings);

    const ArgumentContext arguments{context.toolkit, context.evaluation.folder, true};
    List undefined = settings.list("UndefinePreprocessorDefinitions");
    for (Entry& entry : undefined.entries)
        entry.text.insert(0, "/U");
    apply_host_arguments(undefined, arguments, options);
    options.arguments = settings.command_line("AdditionalOptions");
    apply_host_arguments(options.arguments, arguments, options);
    return options;
}

} // namespace cudagen::msbuild
