#include "workflows/smoke/borrowed_options.h"

#include "generator/embedded_files.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/nvcc_options.h"
#include "toolkit/toolkit_path.h"

#include <algorithm>

namespace cudagen::smoke {
namespace {

// Warnings as errors are in none of these lists: a warning about the smoke test's code is not the project's fault.
constexpr std::string_view harmless_nvcc_options =
    "std optimize dopt debug device-debug generate-line-info relocatable-device-code extended-lambda "
    "expt-extended-lambda expt-relaxed-constexpr use_fast_math ftz prec-div prec-sqrt fmad maxrregcount "
    "default-stream restrict extra-device-vectorization extensible-whole-program allow-unsupported-compiler "
    "disable-warnings Wreorder Wno-deprecated-gpu-targets Wno-deprecated-declarations diag-suppress diag-warn "
    "display-error-number resource-usage source-in-ptx no-compress compress-mode threads split-compile Ofast-compile "
    "static-global-template-stub device-entity-has-hidden-visibility device-stack-protector no-exceptions m64";
constexpr std::string_view harmless_ptxas_options = "-v --verbose -O? -dlcm=* -warn-spills --warn-on-*";
constexpr std::string_view harmless_gcc_options =
    "-O* -g -g? -w -W* -pedantic -pthread -fPIC -fpic -fPIE -fopenmp -ffast-math -fvisibility* -fexceptions -frtti "
    "-fno-exceptions -fno-rtti -fno-strict-aliasing -fno-omit-frame-pointer -fstack-protector* -funroll-loops "
    "-march=* -mtune=* -mavx* -msse* -mfma -m64 -std=*";
constexpr std::string_view harmless_msvc_options =
    "?M? ?M?d ?O* ?W? ?Wall ?wd* ?EH* ?GR ?GR- ?GS ?GS- ?Gy ?RTC* ?Z7 ?Zi ?FS ?Zc:* ?std:* ?fp:* ?arch:* ?utf-8 "
    "?permissive- ?bigobj ?nologo ?openmp";

bool is_listed(std::string_view word, std::string_view patterns) {
    return std::ranges::any_of(split_words(patterns),
                               [&](std::string_view pattern) { return paths::matches_glob(word, pattern, false); });
}

/// Commas are out too: nvcc splits values at them.
bool is_plain(std::string_view text) {
    return text.size() <= 200 &&
           std::ranges::all_of(text, [](char c) { return is_word_char(c) || contains("+-=.:", {&c, 1}); });
}

bool is_harmless_host_option(std::string_view option, bool windows) {
    if (option.empty() || !is_plain(option.substr(1))) return false;
    if (!windows) return is_listed(option, harmless_gcc_options) && !is_listed(option, "-Werror* -W?");
    if (option[0] != '/' && option[0] != '-') return false;
    return is_listed('-' + std::string(option.substr(1)), harmless_msvc_options) && option.substr(1) != "WX";
}

/// A macro named like something in the smoke test would change the test, and `_WIN32` would mislead the headers.
bool is_harmless_macro(std::string_view definition, bool windows) {
    const std::string_view name = definition.substr(0, definition.find('='));
    if (name.empty() || !is_plain(definition) || (!windows && (name.starts_with("_WIN") || name.starts_with("_MSC"))))
        return false;
    static const auto words = split_words(embedded_file("kernels/smoke_test.cu"), " \r\n(){}[]<>;,.:*&!=+-/%?\"~|#");
    return !has_item(words, name);
}

bool is_harmless(const NvccOption& option, bool windows) {
    if (option.name == "compiler-options")
        return std::ranges::all_of(split(option.value, ','),
                                   [&](auto part) { return is_harmless_host_option(part, windows); });
    if (option.name == "define-macro") return is_harmless_macro(option.value, windows);
    if (!is_plain(option.value) || option.lacks_value) return false;
    if (option.name == "ptxas-options") return is_listed(option.value, harmless_ptxas_options);
    if (option.name == "cudart") return option.value == "shared" || (option.value == "hybrid" && windows);
    return !option.name.empty() && is_listed(option.name, harmless_nvcc_options);
}

/// What the smoke test's own command supplies, or has no use for.
bool goes_without_saying(const NvccOption& option) {
    if (option.name == "include-path") return parse_toolkit_path(option.value).has_value();
    if (option.name == "machine") return option.value == "64";
    return is_one_of(option.name, {"generate-code", "gpu-architecture", "compile", "output-file", "x",
                                   "forward-unknown-to-host-compiler"});
}

} // namespace

BorrowedOptions borrow_options(const std::vector<std::string>& command, bool windows) {
    const std::vector<std::string_view> arguments(command.begin() + 1, command.end() - 1);
    BorrowedOptions borrowed;
    for (const NvccOption& option : parse_nvcc_options(arguments)) {
        const std::string_view written = arguments[option.first];
        if (option.name == "compiler-bindir") borrowed.host_compiler = option.value;
        else if (goes_without_saying(option)) continue;
        else if (option.first == option.last && is_harmless(option, windows)) borrowed.kept.emplace_back(written);
        else borrowed.left_out.emplace_back(written);
    }
    return borrowed;
}

} // namespace cudagen::smoke
