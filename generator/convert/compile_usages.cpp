#include "generator/convert/target_context.h"
#include "model/text.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/nvcc_options.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::generator {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool is_windows_macro(std::string_view name) {
    return is_one_of(name, {"WIN32", "WIN64", "_WIN32", "_WIN64", "_WINDOWS", "_CONSOLE", "_LIB", "_USRDLL", "_AFXDLL",
                            "UNICODE", "_UNICODE", "NOMINMAX", "WINVER", "NTDDI_VERSION", "VC_EXTRALEAN", "STRICT"}) ||
           starts_with_any(name, {"_CRT_", "_SCL_", "_WIN32_", "WIN32_", "_WINSOCK", "_ITERATOR_DEBUG", "_SECURE_SCL"});
}

/// Takes the option without its slash. CMake's own flags, properties or other usages stand for these.
bool is_covered_msvc_option(std::string_view option) {
    return is_one_of(option, {"MT", "MTd",  "MD", "MDd", "Od", "O1",     "O2", "Ox", "Zi", "ZI",
                              "Z7", "EHsc", "GR", "FS",  "c",  "nologo", "TP", "TC", "W1", "WX-"}) ||
           starts_with_any(option, {"D", "I", "FI", "std:", "RTC", "Fo", "Fd", "Fp", "Yu", "Yc"});
}

bool is_covered_gnu_option(std::string_view option) {
    return is_one_of(option, {"-g", "-m64", "-shared"}) ||
           starts_with_any(option, {"-D", "-U", "-I", "-isystem", "-M", "-std=", "-Wl,"});
}

bool is_covered_nvcc_option(std::string_view name) {
    const bool is_property = is_one_of(name, {"generate-code", "gpu-architecture", "gpu-code", "std", "machine", "m32",
                                              "m64", "relocatable-device-code", "device-c", "cudart"});
    const bool is_other_usage = is_one_of(name, {"define-macro", "undefine-macro", "include-path", "system-include",
                                                 "pre-include", "compiler-options", "device-debug", "linker-options"});
    const bool chooses_output =
        is_one_of(name, {"compile", "link", "shared", "ptx", "cubin", "fatbin", "optix-ir", "output-file"});
    const bool lists_headers =
        is_one_of(name, {"dependency-output", "generate-dependencies-with-compile",
                         "generate-nonsystem-dependencies-with-compile", "generate-dependency-targets"});
    return is_property || is_other_usage || chooses_output || lists_headers ||
           is_one_of(name, {"debug", "keep-dir", "x", "use-local-env", "cl-version"});
}

std::vector<std::string_view> words_of(const List& first, const List& second) {
    std::vector<std::string_view> words;
    for (const List* list : {&first, &second})
        for (const Entry& entry : list->entries)
            words.emplace_back(entry.text);
    return words;
}

class UsageCollector {
public:
    UsageCollector(const Source& source, const Variant& variant, TargetContext& context)
        : options_(*source.options), is_cuda_(source.compiler == Compiler::nvcc), variant_(variant), context_(context) {
    }

    std::vector<Usage> collect() {
        include_folders();
        defines();
        forced_includes();
        if (is_cuda_) nvcc_options();
        // nvcc may also drive the host compiler on a C++ file, and only its options have architectures.
        const bool goes_through_nvcc = is_cuda_ || !options_.architectures.entries.empty();
        const auto host = goes_through_nvcc ? words_of(options_.host_arguments, {})
                                            : words_of(options_.generated_arguments, options_.arguments);
        if (variant_.configuration->is_windows()) msvc_options(host);
        else gnu_options(host);
        return std::move(usages_);
    }

private:
    void add(Usage::Kind kind, const std::optional<std::string>& value, Usage::Guard guard = Usage::Guard::none) {
        if (value) usages_.push_back({kind, *value, guard});
    }

    /// An entry that is there only under an unknown condition cannot be carried over.
    bool is_wanted(const Entry& entry, std::string_view role) {
        if (entry.certain || !is_known(entry.text)) return true;
        context_.leave_behind(fmt::format("{} {}, which depends on a condition that is not known", role, entry.text));
        return false;
    }

    void include_folders() {
        for (const Entry& folder : options_.include_folders.entries) {
            // The CUDA:: targets bring the toolkit's own folders, which early toolkits named CUDA_INC_PATH.
            const auto in_toolkit = parse_toolkit_path(folder.text);
            if (in_toolkit && is_one_of(in_toolkit->rest, {"", "include", "include/cccl"})) continue;
            if (readable(folder.text) == "$(CUDA_INC_PATH)") continue;
            if (!is_wanted(folder, "the include folder")) continue;
            const auto path = context_.spell_path(folder.text, "the include folder");
            add(Usage::Kind::include_folder, path,
                path && is_windows_path(*path) ? Usage::Guard::windows : Usage::Guard::none);
        }
    }

    void defines() {
        for (const Entry& define : options_.defines.entries) {
            const std::string_view name = split(define.text, '=').front();
            // CMake defines NDEBUG for release builds, MSVC's debug runtime defines _DEBUG, and the others are
            // defaults.
            const bool optimised = variant_.configuration->optimised.is(true);
            if (name == (optimised ? "NDEBUG" : "_DEBUG") || is_one_of(name, {"_MBCS", "_WINDLL"})) continue;
            if (!is_wanted(define, "the definition")) continue;
            if (contains(define.text, "#") || contains(name, "(")) {
                context_.leave_behind(fmt::format("the definition {}, which CMake would drop", readable(define.text)));
                continue;
            }
            add(Usage::Kind::define, context_.spell(define.text, "the definition"),
                is_windows_macro(name) ? Usage::Guard::windows : Usage::Guard::none);
        }
    }

    void forced_includes() {
        for (const Entry& header : options_.forced_includes.entries) {
            const auto beside_project =
                context_.files.find_ignoring_case(paths::resolve(variant_.target->folder, header.text));
            const auto path = beside_project ? context_.spell_path(*beside_project, "the forced include")
                                             : context_.spell(header.text, "the forced include");
            if (!path) continue;
            const std::string_view option = is_cuda_ ? "--pre-include=" : "$<IF:$<CXX_COMPILER_ID:MSVC>,/FI,-include>";
            add(Usage::Kind::option, std::string(option) + (beside_project ? anchored(*path) : *path));
        }
    }

    void nvcc_options() {
        if (options_.device_debug.is(true)) add(Usage::Kind::option, "-G");
        const std::vector<std::string_view> words = words_of(options_.generated_arguments, options_.arguments);
        for (const NvccOption& option : parse_nvcc_options(words)) {
            // The project's own are in host_arguments too, but those that the integration adds are only here.
            if (option.name == "compiler-options" && option.first < options_.generated_arguments.entries.size())
                msvc_options(split_words(option.value, ", \""));
            if (is_covered_nvcc_option(option.name) || (option.name == "maxrregcount" && option.value == "0")) continue;
            // CMake drops repeated words, so an option and its value have to be one.
            const std::string word = option.first == option.last
                                         ? std::string(words[option.first])
                                         : fmt::format("{}={}", words[option.first], option.value);
            const bool has_no_place =
                option.lacks_value || is_one_of(option.name, {"compiler-bindir", "device-emulation"});
            if (has_no_place || (option.name.empty() && !word.starts_with('-')))
                context_.leave_behind("the nvcc option " + readable(word));
            else add(Usage::Kind::option, context_.spell(word, "the nvcc option"));
        }
    }

    void msvc_options(const std::vector<std::string_view>& words) {
        for (std::size_t at = 0; at < words.size(); ++at) {
            std::string word(words[at]);
            if (!word.starts_with('/') && !word.starts_with('-')) {
                context_.leave_behind("the compiler option " + readable(word));
                continue;
            }
            word.front() = '/';
            if (is_one_of(word, {"/D", "/U", "/I", "/FI", "/wd", "/we", "/wo", "/external:I"}) && at + 1 < words.size())
                word += words[++at];
            if (word == "/openmp") open_mp();
            else if (!is_covered_msvc_option(word.substr(1))) host_option(word, Usage::Guard::msvc);
        }
    }

    void gnu_options(const std::vector<std::string_view>& words) {
        for (std::size_t at = 0; at < words.size(); ++at) {
            const std::string_view word = words[at];
            if (is_one_of(word, {"-I", "-D", "-U", "-isystem", "-include", "-MF", "-MT", "-MQ"})) ++at;
            else if (word == "-fopenmp") open_mp();
            else if (!word.starts_with('-')) context_.leave_behind("the compiler option " + readable(word));
            else if (!is_covered_gnu_option(word)) host_option(word, Usage::Guard::none);
        }
    }

    void host_option(std::string_view word, Usage::Guard guard) {
        if (const auto spelled = context_.spell(word, "the compiler option"))
            add(Usage::Kind::option, (is_cuda_ ? "-Xcompiler=" : "") + *spelled, guard);
    }

    void open_mp() {
        add_unique(context_.result.packages, "OpenMP");
        if (is_cuda_) add(Usage::Kind::option, "-Xcompiler=${OpenMP_CXX_FLAGS}");
    }

    const CompileOptions& options_;
    bool is_cuda_;
    const Variant& variant_;
    TargetContext& context_;
    std::vector<Usage> usages_;
};

} // namespace

std::vector<Usage> compile_usages(const Source& source, const Variant& variant, TargetContext& context) {
    return UsageCollector(source, variant, context).collect();
}

} // namespace cudagen::generator
