#include "formats/cmake/edit/cmake_editor.h"
#include "toolkit/libraries.h"

#include "formats/cmake/edit/commands.h"
#include "formats/cmake/facts.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::edit {
namespace {

using cmake::Argument;
using cmake::Command;

[[noreturn]] void refuse_move(const Command& command, std::string_view reason) {
    const SourceFile& file = *command.span.file;
    throw CannotEdit(
        fmt::format("{}:{} {}", paths::filename(file.path()), file.position(command.span.begin).line, reason));
}

bool is_find_cuda_variable(std::string_view name) {
    const auto starts_with = [&](std::string_view start) { return name.starts_with(start); };
    return name.starts_with("CUDA_") &&
           (name.ends_with("_LIBRARY") || name.ends_with("_LIBRARIES") ||
            std::ranges::any_of(split_words("CUDA_NVCC_ CUDA_TOOLKIT_ CUDA_HOST_ CUDA_SDK_ CUDA_USE_STATIC CUDA_64_BIT "
                                            "CUDA_LINK_LIBRARIES_ CUDA_VERSION CUDA_HAS_FP16 CUDA_SOURCE_PROPERTY "
                                            "CUDA_BUILD_ CUDA_FOUND CUDA_INCLUDE_DIRS CUDA_PROPAGATE_ CUDA_SEPARABLE_"),
                                starts_with));
}

/// "CUDA::cublas" for CUDA_CUBLAS_LIBRARIES; empty for a variable that names no one library.
std::string target_for_variable(std::string_view name) {
    if (name == "CUDA_LIBRARIES") return "CUDA::cudart_static";
    const std::size_t end = name.rfind("_LIBRAR");
    const std::string library = end == std::string_view::npos || end < 5 ? "" : to_lower(name.substr(5, end - 5));
    const bool has_target = is_one_of(library, {"cuda", "cudart", "cublas", "cufft", "curand", "cusparse", "cusolver"});
    return has_target ? imported_cuda_target(library) : "";
}

/// Empty if FindCUDAToolkit has no variable that can stand in for it there.
std::string successor_of_variable(std::string_view name, const Command& command) {
    if (is_one_of(name, {"CUDA_INCLUDE_DIRS", "CUDA_TOOLKIT_INCLUDE"})) return "CUDAToolkit_INCLUDE_DIRS";
    // The new version has a third part, which comparisons would notice.
    if (is_one_of(name, {"CUDA_VERSION", "CUDA_VERSION_STRING"}) && command.name == "message")
        return "CUDAToolkit_VERSION";
    if (is_one_of(name, {"CUDA_FOUND", "CUDA_VERSION_MAJOR", "CUDA_VERSION_MINOR"}))
        return "CUDAToolkit" + std::string(name.substr(4));
    return {};
}

/// The flags that an assignment adds to its variable; nothing if one may stand for a list, or needs quoting.
std::optional<std::vector<std::string_view>> added_flags(const Command& command, const Argument& variable) {
    const bool appends = command.name == "set" || command.word(0) == "APPEND";
    if (!appends || has_argument(command, "CACHE") || has_argument(command, "PARENT_SCOPE")) return std::nullopt;
    std::vector<std::string_view> flags;
    for (const Argument& argument : std::span(&variable + 1, std::to_address(command.arguments.end())))
        for (const std::string_view word : split_words(argument.text, " \t\r\n;")) {
            if (word == fmt::format("${{{}}}", variable.text)) continue;
            if (word.starts_with('$') || word.find_first_of("\\\"<") != std::string_view::npos) return std::nullopt;
            flags.push_back(word);
        }
    return flags;
}

template <class Flags> std::string appending_flags(std::string_view suffix, const Flags& flags) {
    std::string text;
    for (const auto& flag : flags)
        text += fmt::format(" {}", flag);
    return fmt::format(R"(string(APPEND CMAKE_CUDA_FLAGS{} "{}"))", suffix, text);
}

class FindCudaMove {
public:
    FindCudaMove(const Intent& intent, ParsedFiles& files, Draft& draft)
        : configuration_(*intent.configuration), facts_(*cmake::facts_of(configuration_)), draft_(draft) {
        for (const SourceFile* script : facts_.scripts)
            for (const Command& command : commands_of(*script, files))
                commands_.push_back(&command);
        first_ = command_at(facts_.find_cuda_uses.front().origin.span, files);
        if (first_ == nullptr || first_->span.file->path() != intent.project->path || first_->depth > 0)
            throw CannotEdit("the CUDA language has to be enabled in the top CMakeLists.txt, outside any block");
    }

    void run() {
        if (facts_.has_unread_code) throw CannotEdit("the project runs CMake code that could not be read");
        refuse_unread_files();
        for (const Command* command : commands_)
            if (command != first_) rewrite(*command);
        draft_.replace(first_->span, toolkit_package(*first_));
        if (!calls_its_macros()) return;
        add_lines_before(first_->span, enabling_lines(), draft_);
        add_lines_after(first_->span, "include_directories(${CUDAToolkit_INCLUDE_DIRS})" + early_host_flags_, draft_);
    }

private:
    [[nodiscard]] bool is_mentioned(std::string_view word) const {
        return std::ranges::any_of(commands_, [&](const Command* command) { return mentions(*command, {word}); });
    }

    [[nodiscard]] bool is_macro_call(const Command& call) const {
        const auto defines_it = [&](const Command* command) {
            return is_one_of(command->name, {"function", "macro"}) && iequals(command->word(0), call.name);
        };
        return call.name.starts_with("cuda_") && std::ranges::none_of(commands_, defines_it);
    }

    /// If not, the project only takes its folders and libraries from FindCUDA, and compiles as before.
    [[nodiscard]] bool calls_its_macros() const {
        return std::ranges::any_of(commands_, [&](const Command* command) { return is_macro_call(*command); });
    }

    [[nodiscard]] bool comes_too_early(const Command& command) const {
        return command.span.file == first_->span.file && command.span.begin < first_->span.begin;
    }

    /// A file behind an option that is off may use FindCUDA too.
    void refuse_unread_files() const {
        const auto name_of_file = [](const SourceFile* file) { return paths::filename(file->path()); };
        auto folders = std::ranges::count(facts_.scripts, "CMakeLists.txt", name_of_file);
        for (const Command* command : commands_) {
            const bool includes_file = command->name == "include" && mentions(*command, {".cmake"});
            if ((command->name == "add_subdirectory" && --folders < 1) ||
                (includes_file && !has_item(facts_.scripts, paths::filename(command->word(0)), name_of_file)))
                throw CannotEdit("the project has CMake files that are not read with these options");
        }
    }

    [[nodiscard]] std::string enabling_lines() const {
        bool names_architectures = false;
        bool has_default_standard = false;
        for (const Target& target : configuration_.targets)
            for (const Source& source : target.sources) {
                if (source.compiler != Compiler::nvcc) continue;
                const auto is_written = [](const ArchitectureEntry& entry) { return entry.origin.is_written(); };
                names_architectures |= std::ranges::any_of(source.options->architectures.entries, is_written);
                has_default_standard |= source.options->standard.is(0);
            }
        std::string lines =
            names_architectures ? "set(CMAKE_CUDA_ARCHITECTURES OFF) # CMAKE_CUDA_FLAGS names them\n" : "";
        // Unlike FindCUDA, the language would take the standard of the C++ files.
        if (has_default_standard && is_mentioned("CXX_STANDARD")) lines += "set(CMAKE_CUDA_STANDARD 17)\n";
        return lines + "enable_language(CUDA)";
    }

    [[nodiscard]] std::string toolkit_package(const Command& command) const {
        if (!has_argument(command, "REQUIRED") && (is_mentioned("CUDA_FOUND") || !facts_.compiles_with_find_cuda))
            refuse_move(command, "lets the project do without CUDA, which needs check_language(CUDA)");
        std::string version;
        for (const Argument& argument : std::span(command.arguments).subspan(1))
            if (!is_one_of(argument.text, {"REQUIRED", "QUIET"})) version += fmt::format(" {}", text_of(argument.span));
        if (contains(version, "EXACT")) refuse_move(command, "asks for an exact version");
        return fmt::format("find_package(CUDAToolkit{} REQUIRED)", version);
    }

    void rename(const Command& command, std::string name) {
        const auto end = static_cast<std::uint32_t>(command.span.begin + command.name.size());
        draft_.replace({command.span.file, command.span.begin, end}, std::move(name));
    }

    void rewrite_macro_call(const Command& command) {
        if (command.arguments.empty()) refuse_move(command, "has no arguments");
        if (is_one_of(command.name, {"cuda_add_executable", "cuda_add_library"})) {
            if (has_argument(command, "OPTIONS")) refuse_move(command, "has OPTIONS of its own");
            rename(command, command.name.substr(5));
            const auto is_cuda_file = [](const Argument& argument) { return argument.text.ends_with(".cu"); };
            // FindCUDA also hands the runtime to C++ files, and to those who link a library.
            if (command.name == "cuda_add_library" || std::ranges::none_of(command.arguments, is_cuda_file))
                add_lines_after(
                    command.span,
                    fmt::format("target_link_libraries({} CUDA::cudart_static)", text_of(command.arguments[0].span)),
                    draft_);
        } else if (is_one_of(command.name, {"cuda_add_cublas_to_target", "cuda_add_cufft_to_target"})) {
            rename(command, "target_link_libraries");
            add_arguments(command, contains(command.name, "cublas") ? "CUDA::cublas" : "CUDA::cufft", draft_);
        } else if (command.name == "cuda_include_directories") {
            rename(command, "include_directories");
        } else {
            refuse_move(command, fmt::format("calls {}, which the language does not have", command.name));
        }
    }

    [[nodiscard]] bool passes_host_flags_on() const {
        return std::ranges::none_of(commands_, [](const Command* command) {
            return has_argument(*command, "CUDA_PROPAGATE_HOST_FLAGS") &&
                   is_one_of_ignoring_case(command->word(1), {"OFF", "FALSE", "NO", "0"});
        });
    }

    /// FindCUDA gives the flags of C++ to nvcc's host compiler, and of the standards only C++11 to nvcc.
    void carry_host_flags(const Command& command, const Argument& variable) {
        std::vector<std::string> flags;
        for (const std::string_view flag : added_flags(command, variable).value_or(std::vector<std::string_view>())) {
            if (flag == "-std=c++11") flags.emplace_back(flag);
            else if (!flag.starts_with("-std=")) flags.push_back(fmt::format("-Xcompiler={}", flag));
        }
        if (flags.empty() || !calls_its_macros() || !passes_host_flags_on()) return;
        const std::string line = appending_flags(variable.text.substr(variable.text.find("FLAGS") + 5), flags);
        if (!comes_too_early(command)) add_lines_after(command.span, line, draft_);
        else if (command.depth == 0) early_host_flags_ += '\n' + line;
    }

    /// False if the variable is none of FindCUDA's settings.
    bool rewrite_setting(const Command& command, const Argument& variable) {
        constexpr std::string_view flags_name = "CUDA_NVCC_FLAGS";
        if (variable.text.starts_with(flags_name)) {
            const auto flags = added_flags(command, variable);
            if (!flags || comes_too_early(command)) refuse_move(command, "sets flags in a way that cannot be moved");
            if (flags->empty()) draft_.remove_statement(command.span);
            else draft_.replace(command.span, appending_flags(variable.text.substr(flags_name.size()), *flags));
        } else if (variable.text == "CUDA_SEPARABLE_COMPILATION" && command.name == "set") {
            draft_.insert_before(variable.span.file->span_of(variable.text), "CMAKE_");
        } else if (is_one_of(variable.text, {"CUDA_PROPAGATE_HOST_FLAGS", "CUDA_VERBOSE_BUILD",
                                             "CUDA_ATTACH_VS_BUILD_RULE_TO_CUDA_FILE"})) {
            draft_.remove_statement(command.span);
        } else {
            return false;
        }
        return true;
    }

    void rewrite_references(const Command& command, const Argument& argument) {
        const SourceFile& file = *command.span.file;
        for (const std::string_view name : split_words(argument.text, " \t\r\n;${}<>:,=/\"")) {
            if (!is_find_cuda_variable(name)) continue;
            const std::string target = target_for_variable(name);
            const std::string successor = successor_of_variable(name, command);
            const bool is_linked = argument.text == fmt::format("${{{}}}", name) &&
                                   is_one_of(command.name, {"target_link_libraries", "link_libraries"});
            if (!target.empty() && is_linked) draft_.replace(file.span_of(argument.text), target);
            else if (!successor.empty()) draft_.replace(file.span_of(name), successor);
            else refuse_move(command, fmt::format("uses {}, which only FindCUDA has", name));
        }
    }

    void rewrite(const Command& command) {
        if (command.name == "find_package" && command.word(0) == "CUDA")
            return draft_.replace(command.span, toolkit_package(command));
        if (const Argument* variable = assigned_variable(command)) {
            if (rewrite_setting(command, *variable)) return;
            if (variable->text.starts_with("CMAKE_CXX_FLAGS")) carry_host_flags(command, *variable);
        }
        if (is_macro_call(command)) rewrite_macro_call(command);
        for (const Argument& argument : command.arguments)
            rewrite_references(command, argument);
    }

    const Configuration& configuration_;
    const cmake::Facts& facts_;
    Draft& draft_;
    std::vector<const Command*> commands_;
    /// The `find_package(CUDA)` that runs first.
    const Command* first_ = nullptr;
    /// Lines for the flags that are set before the language is enabled.
    std::string early_host_flags_;
};

} // namespace

void move_from_find_cuda(const Intent& intent, ParsedFiles& files, Draft& draft) {
    FindCudaMove(intent, files, draft).run();
}

} // namespace cudagen::edit
