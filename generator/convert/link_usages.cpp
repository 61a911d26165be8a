#include "generator/convert/target_context.h"
#include "model/text.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"
#include "toolkit/nvcc_options.h"
#include "toolkit/toolkit_path.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

namespace cudagen::generator {
namespace {

/// Visual Studio's templates list these in every project, and CMake links those that programs use by itself.
bool is_default_windows_library(std::string_view name) {
    return is_one_of_ignoring_case(name, {"kernel32", "user32", "gdi32", "winspool", "comdlg32", "advapi32", "shell32",
                                          "ole32", "oleaut32", "uuid", "odbc32", "odbccp32"});
}

class LinkCollector {
public:
    LinkCollector(const Variant& variant, TargetContext& context)
        : variant_(variant), target_(*variant.target), context_(context) {}

    std::vector<Usage> collect() {
        dependencies();
        // Host files get the toolkit's headers through this target, as they did through NVIDIA's .props.
        if (variant_.configuration->uses_cuda)
            toolkit_library(links_shared_runtime(target_) ? "cudart" : "cudart_static");
        for (const Entry& input : target_.libraries.entries)
            library(input);
        // Only MSVC reads these from the sources.
        for (const Source& source : target_.sources)
            for (const Entry& input : source.pragma_libraries.entries)
                if (input.certain && find_cuda_library(library_name(input.text)) != nullptr) library(input);
        if (target_.is_linked() && !is_windows()) gnu_link_options();
        if (has_item(context_.result.packages, "OpenMP"))
            usages_.push_back({Usage::Kind::library, "OpenMP::OpenMP_CXX"});
        if (needs_folders_) library_folders();
        if (target_.is_linked() && is_windows()) msvc_link_options();
        return std::move(usages_);
    }

private:
    [[nodiscard]] bool is_windows() const { return variant_.configuration->is_windows(); }
    [[nodiscard]] Usage::Guard system_guard() const {
        return is_windows() ? Usage::Guard::windows : Usage::Guard::none;
    }

    void dependencies() {
        for (const Dependency& dependency : target_.dependencies) {
            const std::string* name = value_at(context_.target_names, dependency.target);
            if (name == nullptr) context_.leave_behind("the dependency on " + dependency.target->name);
            else if (dependency.links && dependency.target->kind != TargetKind::executable)
                usages_.push_back({Usage::Kind::library, *name});
            else add_unique(context_.result.built_after, *name);
        }
    }

    void toolkit_library(std::string_view name) {
        add_unique(context_.result.packages, "CUDAToolkit");
        // The oldest CMake that the result asks for has no targets for the libraries that came after CUDA 11.0.
        const bool is_searched = find_cuda_library(name)->since > Version{11, 0};
        if (is_searched) add_unique(context_.result.searched_libraries, name);
        usages_.push_back(
            {Usage::Kind::library, is_searched ? fmt::format("${{{}_LIBRARY}}", name) : imported_cuda_target(name)});
    }

    /// The target that builds a library of this name; empty if none does.
    [[nodiscard]] std::string target_that_builds(std::string_view name) const {
        for (const auto& [target, target_name] : context_.target_names)
            if (iequals(target->name, name) && target->kind != TargetKind::executable) return target_name;
        return {};
    }

    void library(const Entry& input) {
        const std::string name = library_name(input.text);
        if (is_cuda_runtime(name) || iequals(name, "cudadevrt") || is_default_windows_library(name)) return;
        if (!input.certain && is_known(input.text)) {
            context_.leave_behind(fmt::format("the library {}, which depends on a condition that is not known", name));
        } else if (const std::string target = target_that_builds(name); !target.empty()) {
            if (target != context_.result.name) usages_.push_back({Usage::Kind::library, target});
        } else if (const CudaLibrary* known = find_cuda_library(name);
                   known != nullptr && known->name != "cublas_device") {
            const bool is_static = iends_with(name, "_static") && !known->name.ends_with("_static");
            toolkit_library(fmt::format("{}{}", known->name, is_static ? "_static" : ""));
            if (known->until <= newest_toolkit().version)
                context_.leave_behind(
                    fmt::format("{} is linked, but is gone from CUDA {} on", name, known->until.str()));
        } else if (iequals(name, "opengl32") || iequals(name, "glu32")) {
            add_unique(context_.result.packages, "OpenGL");
            usages_.push_back({Usage::Kind::library, iequals(name, "glu32") ? "OpenGL::GLU" : "OpenGL::GL"});
        } else {
            other_library(input.text);
        }
    }

    void other_library(const std::string& written) {
        const std::string text = replace_all(replace_all(written, "\"", ""), "\\", "/");
        const bool is_path = contains(text, "/");
        const auto spelled =
            is_path ? context_.spell_path(is_known(text) ? paths::resolve(target_.folder, text) : text, "the library")
                    : context_.spell(text.starts_with("-l") && !text.starts_with("-l:") ? text.substr(2) : text,
                                     "the library");
        if (!spelled) return;
        usages_.push_back({Usage::Kind::library, is_path ? anchored(*spelled) : *spelled, system_guard()});
        if (is_windows())
            context_.leave_behind(fmt::format("{} is linked on Windows only", readable(paths::filename(text))));
        needs_folders_ = true;
    }

    void library_folders() {
        for (const Entry& folder : target_.library_folders.entries) {
            if (parse_toolkit_path(folder.text) || unknown_cause(folder.text) == "CUDA_LIB_PATH") continue;
            if (const auto path = context_.spell_path(folder.text, "the library folder"))
                usages_.push_back({Usage::Kind::library_folder, *path, system_guard()});
        }
    }

    void msvc_link_option(const std::string& word) {
        constexpr std::string_view definitions = "/DEF:";
        const bool names_file = istarts_with(word, definitions) && is_known(word);
        const auto spelled =
            names_file
                ? context_.spell_path(paths::resolve(target_.folder, word.substr(definitions.size())), "the file")
                : context_.spell(word, "the linker option");
        if (!spelled) return;
        const std::string option = names_file ? std::string(definitions) + anchored(*spelled) : *spelled;
        // A plain option would also reach nvcc's device link.
        usages_.push_back({Usage::Kind::link_option, target_.compiles_cuda() ? "$<HOST_LINK:" + option + '>' : option,
                           Usage::Guard::msvc});
    }

    void gnu_link_option(std::string_view word) {
        if (word == "-fopenmp") {
            add_unique(context_.result.packages, "OpenMP");
        } else if (word == "-pthread") {
            add_unique(context_.result.packages, "Threads");
            usages_.push_back({Usage::Kind::library, "Threads::Threads"});
        } else if (const bool is_for_linker = word.starts_with("-Wl,"); is_for_linker || word.starts_with("-static") ||
                                                                        word.starts_with("-fsanitize") ||
                                                                        word == "-rdynamic") {
            // CMake gives programs the run path of each library that they link.
            if (word.starts_with("-Wl,-rpath")) return;
            if (const auto spelled = context_.spell(word.substr(is_for_linker ? 4 : 0), "the linker option"))
                usages_.push_back(
                    {Usage::Kind::link_option, fmt::format("$<HOST_LINK:{}{}>", is_for_linker ? "LINKER:" : "",
                                                           replace_all(*spelled, ",", "$<COMMA>"))});
        } else if (!is_known(word)) {
            context_.leave_behind("the linker option " + readable(word));
        }
    }

    /// Link commands mostly repeat the compiler's options, which have no effect there.
    void gnu_link_options() {
        const std::vector<std::string_view> words = target_.link_arguments.texts();
        for (const NvccOption& option : parse_nvcc_options(words)) {
            if (option.name == "linker-options") gnu_link_option("-Wl," + std::string(option.value));
            else if (option.name != "compiler-options") gnu_link_option(words[option.first]);
            else
                for (const std::string_view word : split_words(option.value, ", "))
                    gnu_link_option(word);
        }
    }

    void msvc_link_options() {
        for (const Entry& argument : target_.link_arguments.entries) {
            if (iequals(argument.text, "/SUBSYSTEM:WINDOWS") && target_.kind == TargetKind::executable)
                add_unique(context_.result.properties, "WIN32_EXECUTABLE ON");
            else if (!istarts_with(argument.text, "/SUBSYSTEM:") && !istarts_with(argument.text, "/MACHINE:"))
                msvc_link_option(argument.text);
        }
        for (const Entry& ignored : target_.ignored_libraries.entries)
            msvc_link_option(ignored.text == "*" ? "/NODEFAULTLIB" : "/NODEFAULTLIB:" + ignored.text);
    }

    const Variant& variant_;
    const Target& target_;
    TargetContext& context_;
    std::vector<Usage> usages_;
    /// Folders that served only the toolkit's or the solution's own libraries are dropped.
    bool needs_folders_ = false;
};

} // namespace

bool links_shared_runtime(const Target& target) {
    for (const Entry& input : target.libraries.entries)
        if (const std::string name = library_name(input.text); is_cuda_runtime(name))
            return iequals(name, "cudart") && !input.origin.is_default();
    return false;
}

std::vector<Usage> link_usages(const Variant& variant, TargetContext& context) {
    return LinkCollector(variant, context).collect();
}

} // namespace cudagen::generator
