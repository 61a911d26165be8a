#include "source/preprocessor/environment.h"

#include "model/text.h"
#include "source/tokens/lexer.h"
#include "support/text/strings.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::source {
namespace {

// In these lists `NAME=VALUE` is defined, `NAME` is defined with a value that is not known, `!NAME` is not defined,
// and `?NAME` may be. Any other name with a leading underscore may be defined too.
constexpr std::string_view never_defined =
    "!__INTELLISENSE__ !__CDT_PARSER__ !__JETBRAINS_IDE__ !__CLION_IDE__ !__RESHARPER__ !__CUDACC_RTC__ !__HIPCC__ "
    "!__HIP__ !__HIP_PLATFORM_AMD__ !__HIP_PLATFORM_HCC__ !__OPENCL_VERSION__ !__DEVICE_EMULATION__ !__APPLE__ "
    "!__MACH__ !__ANDROID__ !__QNX__ !__FreeBSD__ !__EMSCRIPTEN__ !__CYGWIN__ !__MINGW32__ ";
constexpr std::string_view on_windows = "_WIN32=1 _MSC_VER !__GNUC__ !__linux__ !__linux !__unix__ !__unix ";
constexpr std::string_view on_linux = "__linux__=1 __linux=1 __unix__=1 __unix=1 __GNUC__ !_WIN32 !_WIN64 !_MSC_VER "
                                      "!WIN32 !WIN64 !__WIN32__ !_WINDOWS ";
constexpr std::string_view with_host_compiler = "!__CUDACC__ !__NVCC__ !__CUDA_ARCH__ !__CUDA__ !__CUDACC_VER_MAJOR__ ";

std::string runtime_macros(Version toolkit) { return fmt::format("CUDART_VERSION={} ", cudart_version(toolkit)); }

std::string predefined_macros(bool nvcc, const Configuration& configuration, bool system_known) {
    std::string names(never_defined);
    if (system_known) names += configuration.is_windows() ? on_windows : on_linux;
    if (system_known && configuration.is_windows() && configuration.bits != 0)
        names += configuration.bits == 64 ? "_WIN64=1 " : "!_WIN64 ";
    if (!nvcc) return names.append(with_host_compiler);
    // nvcc reads the file once for the host and once for each architecture, so __CUDA_ARCH__ is never known.
    const Version toolkit = configuration.toolkit.version;
    names += "__CUDACC__=1 __NVCC__=1 ?__CUDA_ARCH__ " + runtime_macros(toolkit);
    names.append(guards_defined_by("cuda_runtime.h")).append(" ");
    if (toolkit >= Version{7, 5})
        names += fmt::format("__CUDACC_VER_MAJOR__={} __CUDACC_VER_MINOR__={} ", toolkit.major, toolkit.minor);
    return names;
}

std::string key_of(const List& list) {
    std::string key(list.is_open() ? "?" : "");
    for (const Entry& entry : list.entries)
        key.append(entry.text).append(entry.certain ? "\n" : "?\n");
    return key + '\0';
}

std::vector<std::string> known_folders(const List& folders) {
    std::vector<std::string> known;
    for (const Entry& folder : folders.entries)
        if (is_known(folder.text) && !folder.text.starts_with('<')) add_unique(known, folder.text);
    return known;
}

} // namespace

std::string_view guards_defined_by(std::string_view header) {
    if (header == "cuda_runtime.h") return "__CUDA_RUNTIME_H__ __CUDA_RUNTIME_API_H__ __DRIVER_TYPES_H__";
    if (header == "cuda_runtime_api.h") return "__CUDA_RUNTIME_API_H__ __DRIVER_TYPES_H__";
    if (header == "driver_types.h") return "__DRIVER_TYPES_H__";
    return header == "cuda.h" ? "__cuda_cuda_h__" : "";
}

bool may_be_predefined(std::string_view name) {
    const auto starts_with_any = [&](std::initializer_list<std::string_view> prefixes) {
        return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
    };
    if (starts_with_any({"_", "M_", "WIN", "FLT_", "DBL_", "SIG", "O_", "PRI", "CLOCK", "CCCL_", "THRUST_", "CUB_"}))
        return true;
    if (starts_with_any({"CU", "NPP", "NV"}) &&
        (contains(name, "VER") || contains(name, "API") || contains(name, "_H")))
        return true;
    const bool has_lower_case = std::ranges::any_of(name, [](char c) { return c != to_upper(c); });
    return has_lower_case || name.ends_with("_MAX") || name.ends_with("_MIN") ||
           is_one_of(name, {"NULL", "TRUE", "FALSE", "EOF", "NAN", "INFINITY", "MAX_PATH", "UNICODE", "BYTE_ORDER"});
}

MacroTable::Entry Environments::define(std::string_view text, bool certain) {
    const std::size_t equals = text.find('=');
    const std::string_view name = text.substr(0, equals);
    const Truth defined = certain ? Truth::yes : Truth::unknown;
    if (!is_known(text)) return {words_.intern(name)->id, {.defined = defined}};
    const std::string line = fmt::format("{} {}", name, equals == std::string::npos ? "1" : text.substr(equals + 1));
    const auto& macro = macros_.get(line, [&] {
        std::vector<Token> tokens;
        lex(line, 0, words_, tokens);
        return Macro::parse(tokens, words_);
    });
    if (!macro) return {words_.intern(name)->id, {}};
    return {macro->name->id, {&*macro, defined, certain}};
}

MacroTable::Entry Environments::predefined_as(std::string_view name) {
    if (contains(name, "=")) return define(name, true);
    if (name.starts_with('!')) return {words_.intern(name.substr(1))->id, {.defined = Truth::no}};
    if (name.starts_with('?')) return {words_.intern(name.substr(1))->id, {.defined = Truth::unknown}};
    return {words_.intern(name)->id, {.defined = Truth::yes}};
}

const Environment& Environments::of(const CompileOptions& options, bool nvcc, const Configuration& configuration,
                                    bool system_known) {
    const std::string predefined = predefined_macros(nvcc, configuration, system_known);
    const std::string runtime = runtime_macros(configuration.toolkit.version);
    const std::string folders = key_of(options.include_folders);
    const std::string key = predefined + runtime + folders + key_of(options.defines) + key_of(options.forced_includes);
    return environments_.get(key, [&] {
        const auto make_search_path = [&] {
            return std::make_unique<SearchPath>(known_folders(options.include_folders), files_);
        };
        Environment environment{
            .open = options.defines.is_open() || options.forced_includes.is_open(),
            .headers = {.search_path = search_paths_.get(folders, make_search_path).get(),
                        .toolkit_macros = {define(trim(runtime), true).binding.macro,
                                           define(replace_all(trim(runtime), "CUDART", "CUDA"), true).binding.macro},
                        .searches_includers = configuration.is_windows()}};
        for (const std::string_view name : split_words(predefined))
            environment.definitions.push_back(predefined_as(name));
        for (const Entry& entry : options.defines.entries)
            environment.definitions.push_back(define(entry.text, entry.certain));

        for (const Entry& entry : options.forced_includes.entries) {
            const ScannedFile* file = files_.find(entry.text);
            if (file == nullptr) file = environment.headers.search_path->find(words_.intern('"' + entry.text + '"'));
            if (file != nullptr && entry.certain) environment.forced_includes.push_back(file);
            else environment.open = true;
        }
        return environment;
    });
}

} // namespace cudagen::source
