// The FindCUDA module, which runs nvcc in custom commands and hands the objects to ordinary targets.
#include "formats/cmake/language/targets.h"
#include "formats/cmake/modules/modules.h"
#include "formats/cmake/modules/toolkit_layout.h"
#include "formats/cmake/values/partial.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

namespace cudagen::cmake {
namespace {

/// The arguments of `cuda_add_library` and its kin, after the name.
struct WrapArguments {
    Texts sources;
    /// STATIC, SHARED and the like.
    Texts target_options;
    Text nvcc_options;
    /// In upper case.
    std::string build_type;

    WrapArguments(Variables& variables, std::span<const Text> arguments)
        : build_type(to_upper(variables.str("CMAKE_BUILD_TYPE"))) {
        bool in_options = false;
        bool applies = true;
        for (const Text& argument : arguments) {
            const std::string word = item_of(argument).text.str();
            if (word == "OPTIONS") in_options = true;
            else if (is_one_of(word, {"WIN32", "MACOSX_BUNDLE", "EXCLUDE_FROM_ALL", "STATIC", "SHARED", "MODULE"}))
                target_options.push_back(argument);
            else if (!in_options) sources.push_back(argument);
            else if (is_one_of(word, {"DEBUG", "RELEASE", "MINSIZEREL", "RELWITHDEBINFO"}))
                applies = word == build_type;
            else if (applies) append_entry(nvcc_options, argument);
        }
    }
};

/// What the variables say at this moment; later changes do not reach the command.
WrappedSource current_settings(Interpreter& interpreter, const Call& call, const WrapArguments& arguments,
                               const std::string& target) {
    Variables& variables = interpreter.variables;
    const std::string suffix = "_" + arguments.build_type;
    WrappedSource settings{.target = target, .flags = variables.text("CUDA_NVCC_FLAGS")};
    append_entry(settings.flags, variables.scope().text("CUDA_NVCC_FLAGS" + suffix));
    append_entry(settings.flags, arguments.nvcc_options);
    if (const Text& separable = variables.scope().text("CUDA_SEPARABLE_COMPILATION");
        truth_of(separable.str()) != Truth::no)
        append_entry(settings.flags, Item{{"-rdc=true", separable.origin()}, unknown_cause(separable.str())}.marked());
    if (const Text& compiler = variables.scope().text("CUDA_HOST_COMPILER");
        compiler.origin().is_written() && !contains(settings.flags.str(), "-ccbin"))
        append_entry(settings.flags, Text("-ccbin=", compiler.origin()) += compiler);
    if (truth_of(variables.scope().text("CUDA_PROPAGATE_HOST_FLAGS").str()) != Truth::no)
        settings.host_flags =
            join_list(Texts{variables.text("CMAKE_CXX_FLAGS"), variables.text("CMAKE_CXX_FLAGS" + suffix)}, " ");
    const bool shared = call.has("SHARED") || call.has("MODULE") ||
                        (!call.has("STATIC") && truth_of(variables.str("BUILD_SHARED_LIBS")) == Truth::yes);
    if (shared && !interpreter.setup.is_windows()) settings.host_flags.append(" -fPIC", call.default_origin());
    settings.include_folders = variables.scope().text("CUDA_NVCC_INCLUDE_DIRS_USER");
    if (target.empty()) {
        append_entry(settings.include_folders, interpreter.directory().properties.text("INCLUDE_DIRECTORIES"));
        settings.defines = interpreter.directory().properties.text("COMPILE_DEFINITIONS");
    }
    return settings;
}

/// Sets up nvcc for each .cu file, and returns the files that it would make.
Texts wrap_sources(Interpreter& interpreter, const Call& call, const WrapArguments& arguments,
                   const std::string& target, const std::string& format) {
    const Directory& directory = interpreter.directory();
    const WrappedSource settings = current_settings(interpreter, call, arguments, target);
    Texts outputs;
    for (const Item& source : items_of(join_list(arguments.sources))) {
        const Text path = absolute_path(directory.source, source.text);
        const auto property = [&](std::string_view name) {
            return directory.source_properties.text(Directory::source_key(path.str(), name)).str();
        };
        const std::string own_format = property("CUDA_SOURCE_PROPERTY_FORMAT");
        if ((own_format.empty() && !path.str().ends_with(".cu")) || is_true_constant(property("HEADER_FILE_ONLY")))
            continue;
        const std::string kind = to_lower(own_format.empty() ? format : own_format);
        const std::string output =
            fmt::format("{}/{}_generated_{}.{}", directory.binary, interpreter.build.wrapped_sources.size(),
                        readable(paths::filename(path.str())), kind == "obj" ? "o" : kind);
        WrappedSource& wrapped = interpreter.build.wrapped_sources[output] = settings;
        wrapped.path = path;
        if (kind != "obj") append_entry(wrapped.flags, Text("-" + kind, call.default_origin()));
        interpreter.budget.spend_bytes(wrapped.flags.footprint() + wrapped.host_flags.footprint() +
                                       wrapped.include_folders.footprint() + wrapped.defines.footprint());
        interpreter.build.custom_inputs.insert(path.str());
        interpreter.facts.compiles_with_find_cuda = true;
        outputs.push_back(Item{{output, path.origin()}, source.doubt}.marked());
    }
    return outputs;
}

/// Links the libraries in one of FindCUDA's variables, as its macros do.
void link_variable(Interpreter& interpreter, const Call& call, std::string_view variable) {
    Call link{call.command, {call.text(0)}};
    split_list_into(link.arguments, interpreter.variables.scope().text("CUDA_LINK_LIBRARIES_KEYWORD"));
    if (link.size() > 1) interpreter.facts.find_cuda_links_with_keyword = true;
    for (const Text& library : split_list(interpreter.variables.text(variable)))
        link.arguments.push_back(library.origin().is_written() ? library : Text(library.str(), call.default_origin()));
    interpreter.invoke("_target_link_libraries", link);
}

void add_cuda_target(Interpreter& interpreter, const Call& call, const std::string& command) {
    const WrapArguments arguments(interpreter.variables, call.from(1));
    interpreter.invoke("_include_directories",
                       {call.command, {Text(toolkit_folder("include"), call.default_origin())}});
    Call add{call.command, {call.text(0)}};
    append_all(add.arguments, arguments.target_options);
    append_all(add.arguments, wrap_sources(interpreter, call, arguments, call[0], "OBJ"));
    append_all(add.arguments, arguments.sources);
    interpreter.invoke(command, add);
    link_variable(interpreter, call, "CUDA_LIBRARIES");
    const Text separable = interpreter.variables.scope().text("CUDA_SEPARABLE_COMPILATION");
    if (truth_of(separable.str()) == Truth::no) return;
    if (command == "_add_library") link_variable(interpreter, call, "CUDA_cudadevrt_LIBRARY");
    change_target(interpreter, call.text(0),
                  [&](DeclaredTarget& target) { target.properties.set(hidden::own_device_link, separable); });
}

void compile_to(Interpreter& interpreter, const Call& call, const std::string& format) {
    const WrapArguments arguments(interpreter.variables, call.from(1));
    interpreter.variables.set(call[0], join_list(wrap_sources(interpreter, call, arguments, "", format)));
}

void run_wrap_sources(Interpreter& interpreter, const Call& call) {
    const WrapArguments arguments(interpreter.variables, call.from(3));
    interpreter.variables.set(
        call[2], join_list(wrap_sources(interpreter, call, arguments, call.has("PHONY") ? "" : call[0], call[1])));
}

void run_cuda_include_directories(Interpreter& interpreter, const Call& call) {
    for (const Text& folder : call.arguments)
        interpreter.variables.scope().append("CUDA_NVCC_INCLUDE_DIRS_USER",
                                             absolute_path(interpreter.directory().binary, folder));
}

} // namespace

void load_find_cuda(Interpreter& interpreter, const Call& call) {
    Variables& variables = interpreter.variables;
    settle_toolkit(interpreter, call.command.span);
    define_toolkit_variables(interpreter, "CUDA");
    const Version version = interpreter.build.toolkit.version;
    variables.define("CUDA_FOUND", "TRUE");
    variables.define("CUDA_VERSION", version.without_patch().str());
    variables.define("CUDA_VERSION_STRING", version.without_patch().str());
    variables.define("CUDA_HAS_FP16", version >= Version{7, 5} ? "TRUE" : "FALSE");
    variables.define("CUDA_TOOLKIT_INCLUDE", toolkit_folder("include"));
    variables.define("CUDA_TOOLKIT_TARGET_DIR", toolkit_root());
    variables.define("CUDA_CUDART_LIBRARY", toolkit_library_file(interpreter, "cudart"));
    variables.define("CUDA_CUDA_LIBRARY", toolkit_library_file(interpreter, "cuda"));
    variables.define("CUDA_CUBLAS_LIBRARIES", toolkit_library_file(interpreter, "cublas"));
    variables.define("CUDA_CUFFT_LIBRARIES", toolkit_library_file(interpreter, "cufft"));
    for (const auto& [name, value] : {std::pair<const char*, std::string>{"CUDA_TOOLKIT_ROOT_DIR", toolkit_root()},
                                      {"CUDA_PROPAGATE_HOST_FLAGS", "ON"},
                                      {"CUDA_SEPARABLE_COMPILATION", "OFF"},
                                      {"CUDA_USE_STATIC_CUDA_RUNTIME", "ON"},
                                      {"CUDA_64_BIT_DEVICE_CODE", "ON"},
                                      {"CUDA_NVCC_FLAGS", ""}})
        variables.set_cache_default(name, Text(value, {}));
    const bool shared = version < Version{5, 5} || truth_of(variables.str("CUDA_USE_STATIC_CUDA_RUNTIME")) == Truth::no;
    variables.define("CUDA_LIBRARIES", toolkit_library_file(interpreter, shared ? "cudart" : "cudart_static"));
}

void add_find_cuda_commands(CommandTable& table) {
    using In = Interpreter&;
    using With = const Call&;
    table["cuda_add_executable"] = [](In in, With call) { add_cuda_target(in, call, "_add_executable"); };
    table["cuda_add_library"] = [](In in, With call) { add_cuda_target(in, call, "_add_library"); };
    table["cuda_compile"] = [](In in, With call) { compile_to(in, call, "OBJ"); };
    table["cuda_compile_ptx"] = [](In in, With call) { compile_to(in, call, "PTX"); };
    table["cuda_compile_cubin"] = [](In in, With call) { compile_to(in, call, "CUBIN"); };
    table["cuda_compile_fatbin"] = [](In in, With call) { compile_to(in, call, "FATBIN"); };
    table["cuda_add_cublas_to_target"] = [](In in, With call) { link_variable(in, call, "CUDA_CUBLAS_LIBRARIES"); };
    table["cuda_add_cufft_to_target"] = [](In in, With call) { link_variable(in, call, "CUDA_CUFFT_LIBRARIES"); };
    table["cuda_build_clean_target"] = [](In, With) {};
    table["cuda_detect_installed_gpus"] = [](In in, With call) {
        in.variables.set(call[0], Text::unknown("the GPUs of the machine", call.origin()));
    };
    table["cuda_wrap_srcs"] = run_wrap_sources;
    table["cuda_include_directories"] = run_cuda_include_directories;
    table["cuda_select_nvcc_arch_flags"] = select_nvcc_arch_flags;
}

} // namespace cudagen::cmake
