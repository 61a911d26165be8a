#include "linter/analysis/build/nvcc_commands.h"
#include "linter/context.h"
#include "model/text.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/nvcc_options.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::host_flag_to_nvcc {
namespace {

/// An option of cl.exe, after its `/` or `-`. A slash may also start a path, so these are listed.
bool is_msvc_option(std::string_view name) {
    const auto starts_with = [&](std::string_view prefix) { return name.starts_with(prefix); };
    const bool is_numbered_warning =
        name.size() > 2 && is_one_of(name.substr(0, 2), {"wd", "we", "wo"}) && is_digit(name[2]);
    return is_numbered_warning ||
           std::ranges::any_of(split_words("Zc: std: EH MP arch: fp: external: permissive openmp source-charset: "
                                           "execution-charset: diagnostics: experimental:"),
                               starts_with) ||
           is_one_of(name,
                     {"W0", "W1", "W2", "W3", "W4",  "WX",   "Wall", "MT",     "MTd",    "MD",    "MDd", "O1", "O2",
                      "Od", "Ox", "Oi", "Ot", "Ob0", "Ob1",  "Ob2",  "Ob3",    "GR",     "GR-",   "GL",  "GS", "GS-",
                      "Gy", "Zi", "ZI", "Z7", "FS",  "RTC1", "sdl",  "bigobj", "nologo", "utf-8", "wd"}) ||
           (name.size() > 1 && name.front() == 'D' && !contains(name, "/"));
}

bool is_gnu_option(std::string_view name) {
    // nvcc has further options that start with these letters, and gains more with each release.
    return std::ranges::any_of(split_words("Wno-unused Wl, fno- fPI fpi fopenmp fvisibility fsanitize fpermissive "
                                           "ffast-math funroll march= mtune= mavx msse mfma"),
                               [&](std::string_view prefix) { return name.starts_with(prefix); }) ||
           is_one_of(name,
                     {"Wall", "Wextra", "Wpedantic", "Wshadow", "Wconversion", "pedantic", "pthread", "pipe",
                      "rdynamic", "g3", "ggdb", "static", "static-libstdc++", "static-libgcc", "pie", "no-pie", "s"});
}

bool is_werror_kind(std::string_view kinds) {
    return std::ranges::all_of(split(kinds, ','), [](std::string_view kind) {
        return is_one_of(kind,
                         {"all-warnings", "cross-execution-space-call", "default-stream-launch",
                          "deprecated-declarations", "ext-lambda-captures-this", "missing-launch-bounds", "reorder"});
    });
}

/// nvcc's complaint about the option; empty if it has none, or it cannot be told.
std::string complaint(const NvccOption& option, std::string_view argument, bool forwards, bool forwards_slashes) {
    if (option.name == "optimize" && is_one_of(option.value, {"s", "g", "z", "d", "x", "fast", "b1", "b2"}))
        return fmt::format("'{}': expected a number", option.value);
    if ((option.name == "Werror" && !is_werror_kind(option.value)) ||
        (option.name == "std" && option.value.starts_with("gnu++")))
        return fmt::format("Value is not defined for option '{}'", option.name);
    if (!option.name.empty() || argument.size() < 2) return {};
    if (argument.starts_with('/') && !forwards_slashes && is_msvc_option(argument.substr(1)))
        return "A single input file is required for a non-link phase";
    if (argument.starts_with('-') && !forwards &&
        (is_msvc_option(argument.substr(1)) || is_gnu_option(argument.substr(1))))
        return "Unknown option";
    return {};
}

bool is_pedantic(const CompileOptions& options) {
    return std::ranges::any_of(options.host_arguments.entries,
                               [](const Entry& flag) { return is_one_of(flag.text, {"-Wpedantic", "-pedantic"}); });
}

void check_arguments(RuleContext& context, const TargetSource& cuda) {
    const std::vector<Entry>& entries = cuda.options.arguments.entries;
    const auto options = parse_nvcc_options(cuda.options.arguments.texts());
    const bool forwards_slashes = has_item(options, "forward-slash-prefix-opts", &NvccOption::name);
    const bool forwards = cuda.options.forwards_unknown_arguments || cuda.options.arguments.is_open();
    for (const NvccOption& option : options) {
        const Entry& entry = entries[option.first];
        // An unknown argument in front may be -Xcompiler.
        const bool may_be_a_value = option.first > 0 && !is_known(entries[option.first - 1].text);
        if (!entry.certain || !entries[option.last].certain || may_be_a_value || entry.origin.is_default()) continue;
        const std::string error = complaint(option, entry.text, forwards, forwards_slashes);
        if (error.empty()) continue;
        const bool is_for_linker = entry.text.starts_with("-Wl,");
        const std::string passed_on = is_for_linker ? "-Xlinker=" + entry.text.substr(4) : "-Xcompiler=" + entry.text;
        Finding& finding =
            context
                .report(Severity::error, entry.origin.span, entry.text,
                        fmt::format("{} is an option of the host compiler, but nvcc gets it", entry.text))
                .causes(fmt::format("nvcc will stop with \"{}\"", error))
                .advise(context.wording.pass_to_host, entry.text);
        // The other words of such an option would be left behind, and -Xcompiler splits at commas.
        if (entry.text == "/wd" || (contains(entry.text, ",") && !is_for_linker)) continue;
        if (is_for_linker) finding.advise("write " + passed_on);
        const bool is_too_strict = entry.text == "-Werror" && is_pedantic(cuda.options);
        if (is_too_strict)
            finding.advise("limit it to C++: under -Wpedantic, GCC warns of the code that nvcc generates");
        finding.fix({.action = is_too_strict ? Intent::Action::remove : Intent::Action::replace,
                     .subject = Intent::Subject::nvcc_arguments,
                     .value = passed_on,
                     .old_value = entry.text,
                     .at = entry.origin,
                     .target = &cuda.target});
    }
}

void check(RuleContext& context) {
    for (const TargetSource& cuda : nvcc_commands(context))
        check_arguments(context, cuda);
}

} // namespace

extern constinit const Rule rule{
    .name = "host-flag-to-nvcc",
    .code = "CG603",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "nvcc gets an option that is meant for the host compiler",
    .explanation = R"(
nvcc takes `/W4` or `/utf-8` for a second input file: "A single input file is required for a non-link phase when an
outputfile is specified". It reads `-Os` and a bare `-Werror` as its own options with a bad value, and does not
know `-Wall` or `-fPIC`. In CMake the usual cause is an `if(MSVC)` branch that adds options for every language.

The rule is silent behind `-Xcompiler` or a language guard. It is silent for `-Wall`, `-fopenmp` and the like under
`-forward-unknown-to-host-compiler`, which CMake's CUDA language passes.
)",
    .bad = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
project(App CXX CUDA)
add_executable(app kernel.cu main.cpp)
if(MSVC)
  target_compile_options(app PRIVATE /utf-8)
endif()
--- kernel.cu
--- main.cpp
)",
    .good = R"(
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
project(App CXX CUDA)
add_executable(app kernel.cu main.cpp)
if(MSVC)
  target_compile_options(app PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:/utf-8>
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=/utf-8>)
endif()
--- kernel.cu
--- main.cpp
)",
    .check = check,
};

} // namespace cudagen::rules::host_flag_to_nvcc
