#include "model/compiler_arguments.h"

#include "model/text.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/nvcc_options.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

template <class T> void assign(Setting<T>& setting, T value, const Entry& from) {
    if (from.certain) setting = {std::move(value), from.origin};
    else if (!setting.is(value)) setting = {std::nullopt, from.origin};
}

template <class T> void forget_if(Setting<T>& setting, const T& initial) {
    if (setting.is(initial)) setting.value.reset();
}

void add_path(List& list, const Entry& path, std::string_view folder) {
    if (!is_known(path.text)) list.open(unknown_cause(path.text));
    list.entries.push_back(
        {is_known(path.text) ? paths::resolve(folder, path.text) : path.text, path.origin, path.certain});
}

void remove_define(CompileOptions& options, const Entry& name) {
    const auto is_named = [&](const Entry& define) { return split(define.text, '=').front() == name.text; };
    for (Entry& define : options.defines.entries)
        if (is_named(define)) define.certain = false;
    if (name.certain) std::erase_if(options.defines.entries, is_named);
}

void set_standard(CompileOptions& options, const Entry& value) {
    const std::size_t plus = value.text.find("++");
    if (!is_known(value.text)) options.standard = {std::nullopt, value.origin};
    if (plus == std::string::npos || !is_known(value.text)) return;
    const std::string year = value.text.substr(plus + 2);
    std::optional<int> number = parse_int(year == "98" ? "03" : year);
    for (const auto& [draft, standard] :
         {std::pair{"0x", 11}, {"1y", 14}, {"1z", 17}, {"2a", 20}, {"2b", 23}, {"latest", 23}})
        if (year == draft) number = standard;
    if (number) assign(options.standard, *number, value);
    else options.standard = {std::nullopt, value.origin};
}

void set_c_runtime(CompileOptions& options, CRuntime runtime, const Entry& from) {
    const bool overrides = options.c_runtime.is_not(CRuntime::none) && options.c_runtime.is_not(runtime);
    if (overrides && from.certain && options.c_runtime.origin.is_written())
        options.overridden_c_runtime = options.c_runtime;
    assign(options.c_runtime, runtime, from);
}

/// An option with its value, spanning both arguments where they stand together.
Entry value_entry(const List& arguments, std::size_t first, std::size_t last, std::string_view value) {
    const Entry& name = arguments.entries[first];
    const Entry& end = arguments.entries[last];
    Entry entry{std::string(value), end.origin, name.certain && end.certain};
    if (name.origin.statement == end.origin.statement && name.origin.span.begin <= end.origin.span.begin)
        entry.origin.span.begin = name.origin.span.begin;
    return entry;
}

std::vector<Entry> split_value(const Entry& value, std::string_view separators) {
    const auto as_entry = [&](std::string_view part) { return Entry{std::string(part), value.origin, value.certain}; };
    return transformed(split_words(value.text, separators), as_entry);
}

void add_gencode(const Entry& value, Architectures& architectures) {
    if (!is_known(value.text)) return;
    std::string_view arch;
    std::vector<std::string_view> codes;
    for (const auto word : split_words(value.text, ",[]\"'\\ ")) {
        if (word.starts_with("arch=")) arch = word.substr(5);
        else if (word != "code=") codes.push_back(word.starts_with("code=") ? word.substr(5) : word);
    }
    if (value.certain && (arch.empty() || codes.empty() || !contains(value.text, "code=")))
        architectures.malformed.push_back(
            {value.text, "is not of the form arch=compute_86,code=sm_86", "", value.origin});
    else
        for (const auto code : codes)
            add_code_pair(arch, code, value, architectures);
}

/// The halves of a `-gencode` option that CMake has torn apart or passed as one argument.
void note_broken_gencode(const Entry& argument, Architectures& architectures) {
    constexpr std::string_view joined = "-gencode arch=";
    const std::string& text = argument.text;
    if (!argument.certain) return;
    if (text.starts_with(joined))
        architectures.malformed.push_back({text, "reaches nvcc as one argument, space and all",
                                           replace_all(text, joined, "-gencode=arch="), argument.origin});
    else if (text.starts_with("arch=compute_"))
        architectures.malformed.push_back(
            {text, "reaches nvcc without a -gencode before it", "-gencode=" + text, argument.origin});
}

void apply_value_option(std::string_view name, const Entry& value, const ArgumentContext& context,
                        CompileOptions& options) {
    if (name == "define-macro") {
        options.defines.entries.push_back(value);
    } else if (name == "undefine-macro") {
        remove_define(options, value);
    } else if (is_one_of(name, {"include-path", "system-include"})) {
        for (const Entry& folder : split_value(value, ","))
            add_path(options.include_folders, folder, context.folder);
    } else if (name == "pre-include") {
        options.forced_includes.append({split_value(value, ",")});
    } else if (name == "std") {
        set_standard(options, value);
    } else if (name == "machine") {
        assign(options.bits, parse_int(value.text).value_or(0), value);
        options.bits_overridden = false;
    } else if (name == "relocatable-device-code") {
        assign(options.relocatable, value.text == "true", value);
    } else if (name == "compiler-bindir") {
        assign(options.host_compiler, value.text, value);
    } else if (name == "cudart") {
        using enum CudaRuntime;
        for (const auto& [word, runtime] :
             {std::pair{"none", none}, {"static", static_library}, {"shared", shared_library}, {"hybrid", hybrid}})
            if (value.text == word) assign(options.cuda_runtime, runtime, value);
    } else if (name == "generate-code") {
        add_gencode(value, options.architectures);
    }
}

void apply_switch(std::string_view name, const Entry& entry, CompileOptions& options) {
    if (name == "device-debug") assign(options.device_debug, true, entry);
    else if (is_one_of(name, {"device-c", "device-w"})) assign(options.relocatable, name == "device-c", entry);
    else if (is_one_of(name, {"extended-lambda", "expt-extended-lambda"})) assign(options.extended_lambda, true, entry);
    else if (is_one_of(name, {"ptx", "cubin", "fatbin", "optix-ir", "cuda", "gpu"}))
        assign(options.intermediate_output, std::string(name), entry);
    else if (is_one_of(name, {"forward-unknown-to-host-compiler", "forward-unknown-opts"}))
        options.forwards_unknown_arguments = true;
    else if (name == "allow-unsupported-compiler") options.allows_unsupported_compiler = true;
    if (is_one_of(name, {"m32", "m64"})) {
        assign(options.bits, name == "m32" ? 32 : 64, entry);
        options.bits_overridden = false;
    }
}

/// nvcc takes the last `-arch`. Where that one is only possible, so are those before it.
void add_arch_options(std::vector<Entry> archs, const std::vector<Entry>& codes, const Toolkit& toolkit,
                      Architectures& architectures) {
    for (bool overridden = false; !archs.empty(); archs.pop_back(), overridden = true) {
        Entry arch = archs.back();
        arch.certain = arch.certain && !overridden;
        if (codes.empty()) add_architecture_shorthand(arch, toolkit, architectures);
        for (const Entry& code : codes)
            add_code_pair(replace_all(arch.text, "sm_", "compute_"), code.text,
                          {code.text, code.origin, code.certain && arch.certain}, architectures);
        if (archs.back().certain) break;
    }
}

void open_for_unknown_arguments(const std::string& cause, const ArgumentContext& context, CompileOptions& options) {
    options.defines.open(cause);
    options.include_folders.open(cause);
    forget_if(options.standard, 0);
    if (context.msvc) forget_if(options.c_runtime, CRuntime::none);
}

} // namespace

void apply_host_arguments(const List& arguments, const ArgumentContext& context, CompileOptions& options) {
    for (std::size_t at = 0; at < arguments.entries.size(); ++at) {
        const Entry& argument = arguments.entries[at];
        if (!argument.text.starts_with('-') && !(context.msvc && argument.text.starts_with('/'))) continue;
        const std::string_view flag = std::string_view(argument.text).substr(1);
        const auto value_after = [&](std::string_view name) {
            const std::size_t first = at;
            const bool separate = flag == name && at + 1 < arguments.entries.size();
            const std::string_view value =
                separate ? std::string_view(arguments.entries[++at].text) : flag.substr(name.size());
            return value_entry(arguments, first, at, value);
        };
        if (context.msvc && is_one_of(flag, {"MT", "MTd", "MD", "MDd"}))
            set_c_runtime(options, parse_c_runtime(flag).value_or(CRuntime::none), argument);
        else if (flag.starts_with("std:") || flag.starts_with("std=") || flag.starts_with("-std="))
            set_standard(options, argument);
        else if (flag.starts_with('D')) options.defines.entries.push_back(value_after("D"));
        else if (flag.starts_with('U')) remove_define(options, value_after("U"));
        else if (flag.starts_with('I')) add_path(options.include_folders, value_after("I"), context.folder);
        else if (flag.starts_with("isystem")) add_path(options.include_folders, value_after("isystem"), context.folder);
        else if (flag.starts_with("external:I"))
            add_path(options.include_folders, value_after("external:I"), context.folder);
        else if (flag.starts_with("FI")) options.forced_includes.entries.push_back(value_after("FI"));
        else if (flag == "include") options.forced_includes.entries.push_back(value_after("include"));
    }
    if (arguments.is_open()) open_for_unknown_arguments(arguments.open_because, context, options);
}

void apply_nvcc_arguments(const List& arguments, const ArgumentContext& context, CompileOptions& options) {
    const std::vector<std::string_view> words = arguments.texts();
    List host{.open_because = arguments.open_because};
    std::vector<Entry> archs;
    std::vector<Entry> codes;
    bool optimises_device_code = false;
    for (const NvccOption& option : parse_nvcc_options(words)) {
        const Entry value = value_entry(arguments, option.first, option.last, option.value);
        // An unknown argument in front may be the -gencode.
        if (option.name.empty() && (option.first == 0 || arguments.entries[option.first - 1].certain) &&
            !arguments.is_open())
            note_broken_gencode(arguments.entries[option.first], options.architectures);
        if (option.name == "compiler-options") host.append({split_value(value, ", \"")});
        else if (option.name == "gpu-architecture") archs.push_back(value);
        else if (option.name == "gpu-code") std::ranges::copy(split_value(value, ",[]\""), std::back_inserter(codes));
        else if (option.name == "dopt") optimises_device_code = true;
        else if (option.name == "options-file") host.open("an options file");
        else if (option.name.empty() && options.forwards_unknown_arguments && words[option.first].starts_with('-'))
            host.entries.push_back(arguments.entries[option.first]);
        else if (option.value.empty()) apply_switch(option.name, value, options);
        else apply_value_option(option.name, value, context, options);
    }
    add_arch_options(std::move(archs), codes, context.toolkit, options.architectures);
    if (optimises_device_code) options.device_debug.value = false;
    options.host_arguments.append(host);
    apply_host_arguments(host, context, options);
    if (!host.is_open()) return;
    if (options.architectures.open_because.empty()) options.architectures.open_because = host.open_because;
    forget_if(options.relocatable, false);
    forget_if(options.extended_lambda, false);
}

void add_code_pair(std::string_view arch, std::string_view code, const Entry& written, Architectures& architectures) {
    if (!is_known(arch) || !is_known(code)) return;
    // Link-time code becomes machine code at the device link.
    const auto target = GpuCode::parse(replace_all(code, "lto_", "sm_"));
    const auto source = GpuCode::parse(arch);
    if (source && source->ptx && target && can_generate(source->architecture, *target)) {
        if (architectures.entries.empty()) architectures.origin = written.origin;
        architectures.entries.push_back({*target, source->architecture, written.origin, written.certain});
        return;
    }
    if (!written.certain ||
        (!architectures.malformed.empty() && architectures.malformed.back().origin == written.origin))
        return;
    MalformedArchitecture fault{written.text, "", "", written.origin};
    if (!source || !target) {
        fault.problem = fmt::format("holds '{}', which is no architecture like {}", source ? code : arch,
                                    source ? "sm_86" : "compute_86");
    } else if (!source->ptx) {
        fault.problem = fmt::format("starts from {}, where nvcc needs a compute_ architecture", arch);
        if (const std::size_t at = written.text.find(arch);
            !target->ptx && at != std::string::npos && can_generate(source->architecture, *target))
            fault.repaired = std::string(written.text).replace(at, 2, "compute");
    } else {
        fault.problem = fmt::format("asks for {} from {}, which nvcc refuses", code, arch);
    }
    architectures.malformed.push_back(std::move(fault));
}

void add_architecture_shorthand(const Entry& value, const Toolkit& toolkit, Architectures& architectures) {
    if (!is_known(value.text)) return;
    if (architectures.entries.empty()) architectures.origin = value.origin;
    const auto add = [&](GpuCode code) {
        const Architecture source = code.architecture.number == 21 ? Architecture{20} : code.architecture;
        architectures.entries.push_back(
            {code.ptx ? GpuCode::ptx_for(source) : code, source, value.origin, value.certain});
    };
    if (value.text == "native") {
        architectures.native = true;
    } else if (is_one_of(value.text, {"all", "all-major"})) {
        Architecture newest_major;
        for (const Architecture architecture : toolkit.architectures) {
            const bool major = architecture.number % 10 == 0 || architecture == toolkit.architectures.front();
            if (architecture.suffix == 0 && (major || value.text == "all"))
                add(GpuCode::machine_code_for(architecture));
            if (architecture.suffix == 0 && major) newest_major = architecture;
        }
        add(GpuCode::ptx_for(newest_major));
    } else if (const auto code = GpuCode::parse(replace_all(value.text, "lto_", "sm_"))) {
        add(*code);
        if (!code->ptx) add(GpuCode::ptx_for(code->architecture));
        if (!code->ptx && code->architecture.suffix != 0) add(GpuCode::ptx_for(code->architecture.plain()));
    } else if (value.certain) {
        architectures.malformed.push_back({value.text, "is no architecture like sm_86", "", value.origin});
    }
}

void apply_default_architecture(const Toolkit& toolkit, const Span& brought_in_by, Architectures& architectures) {
    if (!architectures.entries.empty() || !architectures.malformed.empty() || !architectures.is_complete()) return;
    const Entry standard{GpuCode::machine_code_for(toolkit.default_architecture).str(),
                         Origin::toolkit_default_at(brought_in_by)};
    add_architecture_shorthand(standard, toolkit, architectures);
}

} // namespace cudagen
