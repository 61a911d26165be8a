#include "model/nvcc_command.h"

#include "model/text.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/nvcc_options.h"

#include <fmt/core.h>

namespace cudagen {
namespace {

using Arguments = std::vector<std::string>;

void add_each(Arguments& command, std::string_view prefix, const List& list) {
    for (const Entry& entry : list.entries)
        if (entry.certain) add_unique(command, std::string(prefix).append(entry.text));
}

/// Whether the model has a field for the option, from which the command is made instead.
bool is_modelled(std::string_view name) {
    return is_one_of(name, {"define-macro",
                            "undefine-macro",
                            "include-path",
                            "system-include",
                            "pre-include",
                            "std",
                            "machine",
                            "m32",
                            "m64",
                            "relocatable-device-code",
                            "device-c",
                            "device-w",
                            "compiler-bindir",
                            "cudart",
                            "generate-code",
                            "gpu-architecture",
                            "gpu-code",
                            "compiler-options",
                            "device-debug",
                            "extended-lambda",
                            "expt-extended-lambda",
                            "compile",
                            "ptx",
                            "cubin",
                            "fatbin",
                            "optix-ir",
                            "cuda",
                            "gpu",
                            "x",
                            "output-file",
                            "allow-unsupported-compiler"});
}

void add_other_arguments(Arguments& command, const List& list, const CompileOptions& options) {
    const std::vector<std::string_view> words = list.texts();
    for (const NvccOption& option : parse_nvcc_options(words)) {
        if (!list.entries[option.first].certain || !list.entries[option.last].certain) continue;
        const std::string_view spelling = words[option.first];
        const bool is_forwarded =
            option.name.empty() && options.forwards_unknown_arguments && spelling.starts_with('-');
        if (option.name == "compiler-options" && &list == &options.generated_arguments)
            for (const auto host_option : split_words(option.value, ","))
                add_unique(command, std::string("-Xcompiler=").append(host_option));
        if (option.name == "dopt") add_unique(command, "-G");
        if (is_modelled(option.name) || is_forwarded) continue;
        if (option.first == option.last) add_unique(command, spelling);
        else add_unique(command, fmt::format("{}={}", spelling, option.value));
    }
}

void add_host_arguments(Arguments& command, const CompileOptions& options) {
    for (const Entry& argument : options.host_arguments.entries) {
        const bool is_runtime = !options.c_runtime.is(CRuntime::none) && argument.text.size() > 1 &&
                                is_one_of(std::string_view(argument.text).substr(1), {"MT", "MTd", "MD", "MDd"});
        if (argument.certain && !is_runtime) command.push_back("-Xcompiler=" + argument.text);
    }
    if (const auto runtime = name_of(options.c_runtime.value.value_or(CRuntime::none)); !runtime.empty())
        command.push_back(fmt::format("-Xcompiler=/{}", runtime));
}

void add_settings(Arguments& command, const CompileOptions& options) {
    if (options.standard.value.value_or(0) != 0)
        command.push_back(fmt::format("-std=c++{:02}", options.standard.value.value_or(0)));
    if (options.relocatable.is(true)) command.emplace_back("-rdc=true");
    if (options.device_debug.is(true)) command.emplace_back("-G");
    if (options.extended_lambda.is(true)) command.emplace_back("--expt-extended-lambda");
    if (options.bits.value.value_or(0) != 0 && !options.bits_overridden)
        command.push_back(fmt::format("-m{}", options.bits.value.value_or(0)));
    if (options.host_compiler.is_not("")) command.push_back("-ccbin=" + options.host_compiler.value.value_or(""));
    if (options.allows_unsupported_compiler) command.emplace_back("-allow-unsupported-compiler");
    if (options.cuda_runtime.is(CudaRuntime::none)) command.emplace_back("-cudart=none");
    if (options.cuda_runtime.is(CudaRuntime::shared_library)) command.emplace_back("-cudart=shared");
    if (options.cuda_runtime.is(CudaRuntime::hybrid)) command.emplace_back("-cudart=hybrid");
}

} // namespace

std::vector<std::string> architecture_arguments(const Architectures& architectures) {
    Arguments arguments;
    for (const ArchitectureEntry& entry : architectures.entries)
        if (entry.certain)
            add_unique(arguments,
                       fmt::format("-gencode=arch=compute_{},code={}", entry.compiled_as.str(), entry.code.str()));
    if (architectures.native) arguments.emplace_back("-arch=native");
    return arguments;
}

std::vector<std::string> nvcc_command(const Source& source) {
    const CompileOptions& options = *source.options;
    Arguments command = architecture_arguments(options.architectures);
    command.insert(command.begin(), "nvcc");
    add_settings(command, options);
    add_each(command, "-D", options.defines);
    add_each(command, "-I", options.include_folders);
    add_each(command, "-include=", options.forced_includes);
    add_other_arguments(command, options.generated_arguments, options);
    add_other_arguments(command, options.arguments, options);
    add_host_arguments(command, options);
    if (!paths::has_extension(source.path, ".cu")) command.emplace_back("-x=cu");
    const std::string output = options.intermediate_output.value.value_or("");
    command.push_back(output.empty() ? "-c" : "--" + output);
    if (source.object_file.value && is_known(*source.object_file.value) && !source.object_file.value->empty())
        command.insert(command.end(), {"-o", *source.object_file.value});
    command.push_back(readable(source.path));
    return command;
}

} // namespace cudagen
