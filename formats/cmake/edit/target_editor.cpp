#include "formats/cmake/edit/cmake_editor.h"

#include "formats/cmake/edit/declaration.h"
#include "formats/cmake/edit/scope.h"
#include "formats/cmake/edit/toolkit_access.h"
#include "formats/cmake/facts.h"
#include "model/edit/architecture_syntax.h"
#include "model/edit/variable_uses.h"
#include "model/source_kind.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <set>

namespace cudagen::edit {
namespace {

bool is_scope_keyword(const cmake::Argument& argument) {
    return is_one_of(argument.text, {"PRIVATE", "PUBLIC", "INTERFACE", "LINK_PRIVATE", "LINK_PUBLIC"});
}

bool names_toolkit_target(const cmake::Argument& argument) { return contains(argument.text, "CUDA::"); }

/// An empty test always holds.
std::string only_if(std::string_view test, const std::string& lines) {
    return test.empty() ? lines : fmt::format("if({})\n  {}\nendif()", test, replace_all(lines, "\n", "\n  "));
}

class TargetEditor {
public:
    TargetEditor(const Intents& intents, EditContext& context)
        : intents_(intents), first_(*intents.front()), context_(context), declaration_(*first_.target, context) {
        for (const Configuration& configuration : first_.project->configurations)
            for (const Target& target : configuration.targets)
                if (target.origin.statement == first_.target->origin.statement)
                    declared_.push_back({first_.project, &configuration, &target});
    }

    void edit() {
        switch (first_.subject) {
        case Subject::libraries: link(); break;
        case Subject::library_folders: add_folders("target_link_directories"); break;
        case Subject::include_folders: add_folders("target_include_directories"); break;
        case Subject::defines: add_options("target_compile_definitions", ""); break;
        case Subject::nvcc_arguments: add_options("target_compile_options", ""); break;
        case Subject::host_arguments: add_host_argument(); break;
        case Subject::architectures: add_architectures(); break;
        case Subject::cuda_c_runtime: set_c_runtime(); break;
        case Subject::cuda_standard: set_standard(); break;
        case Subject::relocatable: switch_property("CUDA_SEPARABLE_COMPILATION"); break;
        case Subject::device_link: switch_property("CUDA_RESOLVE_DEVICE_SYMBOLS"); break;
        case Subject::position_independent: switch_property("POSITION_INDEPENDENT_CODE"); break;
        case Subject::sources:
        case Subject::compiler: add_sources(); break;
        default: throw CannotEdit("CMake has no such setting");
        }
    }

private:
    template <class Spell> [[nodiscard]] std::string values(Spell spell, std::string_view separator = " ") const {
        std::vector<std::string> words;
        for (const Intent* intent : intents_)
            add_unique(words, spell(*intent));
        return join(words, separator);
    }

    /// The targets that ask, if a function or loop declares others with the same command; otherwise empty.
    [[nodiscard]] std::string target_test() const {
        const auto asks = [&](const User& user) {
            return std::ranges::any_of(intents_, [&](const Intent* i) { return i->target->name == user.target->name; });
        };
        if (std::ranges::all_of(declared_, asks)) return {};
        const std::string name = replace_all(declaration_.name(), "\"", "");
        return values([&](const Intent& i) { return fmt::format(R"("{}" STREQUAL "{}")", name, i.target->name); },
                      " OR ");
    }

    void add_command(const std::string& command) {
        // An override has to follow the loop or function that may set the value.
        const bool overrides = first_.action == Action::set && first_.at.is_written() && declaration_.goes_to_helper();
        add_lines_after(overrides ? declaration_.end_of_block() : declaration_.end(), only_if(target_test(), command),
                        context_.draft);
    }

    void add_before_targets(std::string_view lines) {
        add_lines_before(declaration_.first_in_block(), lines, context_.draft);
    }

    /// Adds a command that names the toolkit's files in `arguments`, and leaves a build without CUDA as it was.
    void add_toolkit_command(std::string command, const std::string& arguments) {
        const std::string test = optional_cuda_test(first_, declaration_, context_);
        if (test.empty()) find_toolkit_for(arguments, first_, declaration_.first_in_block(), context_);
        else if (lacks_toolkit_package(arguments, first_, declaration_.end(), context_))
            command = fmt::format("{}\n{}", find_toolkit_command, command);
        add_command(only_if(test, command));
    }

    /// FindCUDA reads its variables when the target is declared, and CMake its flags at the end of the folder.
    void add_flags(const std::string& flags, std::optional<bool> windows = {}) {
        if (context_.reach == Reach::point_of_use && !uses_find_cuda_) {
            for (const std::string_view flag : split_words(flags))
                add_command(fmt::format("target_compile_options({} PRIVATE {})", declaration_.name(),
                                        Scope{.windows = windows, .cuda_only = true}.only(flag)));
            return;
        }
        const cmake::Command& declaring = declaration_.command();
        if (context_.reach == Reach::point_of_use && declaring.name.starts_with("cuda_add") && !windows)
            return add_arguments(declaring, (has_argument(declaring, "OPTIONS") ? "" : "OPTIONS ") + flags,
                                 context_.draft);
        std::string command = uses_find_cuda_ ? fmt::format("list(APPEND CUDA_NVCC_FLAGS {})", flags)
                                              : fmt::format(R"(string(APPEND CMAKE_CUDA_FLAGS " {}"))", flags);
        if (windows) command = only_if(*windows ? "WIN32" : "NOT WIN32", command);
        add_before_targets(command);
    }

    void add_host_argument() {
        if (first_.source == nullptr || !is_without_nvcc(*first_.source))
            return add_options("target_compile_options", "-Xcompiler=");
        add_command(fmt::format(R"(target_compile_options({} PRIVATE "$<$<AND:$<COMPILE_LANGUAGE:{}>,{}>:{}>"))",
                                declaration_.name(), first_.source->options->reads_c_as_cxx ? "CXX" : "C",
                                Scope{.windows = first_.configuration->is_windows()}.condition(), first_.value));
    }

    void set_property(std::string_view property, std::string_view value) {
        add_command(fmt::format("set_property(TARGET {} PROPERTY {} {})", declaration_.name(), property, value));
    }

    void switch_property(std::string_view property) {
        if (!uses_find_cuda_ || first_.subject == Subject::position_independent) {
            set_property(property, first_.value == "true" ? "ON" : "OFF");
        } else if (context_.reach == Reach::where_written) {
            add_before_targets("set(CUDA_SEPARABLE_COMPILATION ON)");
        } else {
            add_lines_before(declaration_.command().span, "set(CUDA_SEPARABLE_COMPILATION ON)", context_.draft);
            add_lines_after(declaration_.command().span, "set(CUDA_SEPARABLE_COMPILATION OFF)", context_.draft);
        }
    }

    /// Whether each command that links the target has keywords. Where its first argument is computed, it may.
    [[nodiscard]] std::set<bool> link_forms(bool certainly) const {
        std::set<bool> forms;
        for (const SourceFile* file : build_files_of(*first_.configuration))
            for (const cmake::Command& command : commands_of(*file, context_)) {
                if (command.name != "target_link_libraries" || command.arguments.size() < 2) continue;
                const cmake::Argument& linked = command.arguments.front();
                if (certainly ? linked.text == first_.target->name : !linked.literal)
                    forms.insert(is_scope_keyword(command.arguments[1]));
            }
        return forms;
    }

    /// CMake refuses a target that is linked both with and without keywords.
    [[nodiscard]] std::string link_command(const std::string& libraries) const {
        std::set<bool> forms = link_forms(true);
        if (const cmake::Command* own = declaration_.last("target_link_libraries", false);
            own != nullptr && own->arguments.size() > 1)
            forms.insert(is_scope_keyword(own->arguments[1]));
        if (forms.empty() && declaration_.command().name.starts_with("cuda_add"))
            forms.insert(facts_.find_cuda_links_with_keyword);
        if (forms.empty() && !declaration_.goes_to_helper() && !link_forms(false).contains(false)) forms.insert(true);
        // The property suits both forms.
        if (forms.size() != 1)
            return fmt::format("set_property(TARGET {} APPEND PROPERTY LINK_LIBRARIES {})", declaration_.name(),
                               libraries);
        return fmt::format("target_link_libraries({}{} {})", declaration_.name(), *forms.begin() ? " PRIVATE" : "",
                           libraries);
    }

    void link() {
        const std::string libraries = values(cmake_library);
        const cmake::Command* present = declaration_.last("target_link_libraries", true);
        const bool may_join = present != nullptr && target_test().empty() &&
                              (std::ranges::any_of(present->arguments, names_toolkit_target) ||
                               optional_cuda_test(first_, declaration_, context_).empty());
        if (!may_join) return add_toolkit_command(link_command(libraries), libraries);
        find_toolkit_for(libraries, first_, declaration_.first_in_block(), context_);
        const auto keyword = std::find_if(present->arguments.rbegin(), present->arguments.rend(), is_scope_keyword);
        const bool only_passes_on = keyword != present->arguments.rend() && keyword->text == "INTERFACE";
        add_arguments(*present, (only_passes_on ? "PRIVATE " : "") + libraries, context_.draft);
    }

    void add_folders(std::string_view command) {
        const std::string folders = values(cmake_folder);
        if (first_.subject != Subject::library_folders || requires_cmake(*first_.configuration, {3, 13}))
            return add_toolkit_command(fmt::format("{}({} PRIVATE {})", command, declaration_.name(), folders),
                                       folders);
        find_toolkit_for(folders, first_, declaration_.first_in_block(), context_);
        add_before_targets(fmt::format("link_directories({})", folders));
    }

    void add_options(std::string_view command, const std::string& prefix) {
        const bool is_define = first_.subject == Subject::defines;
        for (const auto& [value, asking] : grouped(intents_, [](const Intent& intent) { return intent.value; })) {
            Scope scope = Scope::of(asking, declared_);
            scope.cuda_only = !is_define;
            if (uses_find_cuda_ && !is_define) add_flags(cmake::quote_argument(prefix + value), scope.windows);
            else
                add_command(fmt::format("{}({} PRIVATE {})", command, declaration_.name(), scope.only(prefix + value)));
        }
    }

    [[nodiscard]] bool has_architecture_flags() const {
        const auto names_one = [](const Entry& flag) {
            return flag.text.starts_with("-arch") || contains(flag.text, "arch=compute_") ||
                   flag.text.starts_with("--gpu-architecture");
        };
        return std::ranges::any_of(sources_in_scope(first_), [&](const Source* source) {
            return std::ranges::any_of(source->options->arguments.entries, names_one);
        });
    }

    void add_architectures() {
        const Origin written = last_written_architecture(first_);
        if (uses_find_cuda_ || !requires_cmake(*first_.configuration, {3, 18}) || has_architecture_flags())
            return add_flags(values([](const Intent& intent) { return as_gencode_flags(intent.value, ' '); }));
        const std::string numbers = values([](const Intent& intent) { return as_cmake_architecture(intent.value); });
        // A property would override what a preset, -D or the environment gives. Only the top folder's default
        // reaches every target.
        const Span& start = facts_.cuda_language.file == facts_.project.file ? facts_.cuda_language : facts_.project;
        if (first_.at.is_default() && first_.at.span == facts_.cuda_language && facts_.late_defaults.empty() &&
            context_.is_editable(Origin::at(start)))
            add_lines_before(start,
                             only_if("NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS}",
                                     fmt::format("set(CMAKE_CUDA_ARCHITECTURES {})", numbers)),
                             context_.draft);
        else
            add_command(fmt::format("set_property(TARGET {} {}PROPERTY CUDA_ARCHITECTURES {})", declaration_.name(),
                                    written.span ? "APPEND " : "", numbers));
    }

    void set_standard() {
        // CUDA_STANDARD knows 17 from CMake 3.18 and 20 from 3.25.2; before that only the flag gets there.
        const int standard = parse_int(first_.value).value_or(0);
        const Version needed = standard > 17 ? Version{3, 25, 2} : Version{3, standard > 14 ? 18 : 8};
        if (uses_find_cuda_ || (!requires_cmake(*first_.configuration, needed) && !first_.at.is_written()))
            add_flags("-std=c++" + first_.value);
        else set_property("CUDA_STANDARD", first_.value);
    }

    void set_c_runtime() {
        const bool is_static = first_.value.starts_with("MT");
        const auto build_type = [](const Intent& intent) {
            return to_upper(split(intent.configuration->name, '|').front());
        };
        if (uses_find_cuda_) {
            const auto addition = [&](const Intent& intent) {
                return fmt::format("list(APPEND CUDA_NVCC_FLAGS_{} -Xcompiler=-{})", build_type(intent), intent.value);
            };
            return add_before_targets(only_if("MSVC", values(addition, "\n")));
        }
        if (requires_cmake(*first_.configuration, {3, 15}))
            return set_property("MSVC_RUNTIME_LIBRARY",
                                fmt::format(R"("MultiThreaded$<$<CONFIG:Debug>:Debug>{}")", is_static ? "" : "DLL"));
        // Under the old policy the runtime is part of each configuration's flags.
        const auto replacement = [&](const Intent& intent) {
            return fmt::format(R"(string(REPLACE "-{0}" "-{1}" {2} "${{{2}}}"))", is_static ? "MD" : "MT",
                               is_static ? "MT" : "MD", "CMAKE_CUDA_FLAGS_" + build_type(intent));
        };
        add_before_targets(values(replacement, "\n"));
    }

    void add_sources() {
        const auto path_of = [](const Intent& intent) {
            return intent.source != nullptr ? intent.source->path : intent.value;
        };
        for (const auto& [path, asking] : grouped(intents_, path_of)) {
            const Target& target = *asking.front()->target;
            const std::string argument = cmake::quote_argument(paths::relative(path, target.folder));
            if (std::ranges::count(argument, '[') != std::ranges::count(argument, ']'))
                throw CannotEdit(
                    fmt::format("CMake cannot list {}, whose name has an unpaired bracket", paths::filename(path)));
            const bool is_cu = is_cuda_source(path);
            const bool is_listed = has_item(target.sources, path, &Source::path);
            if (!is_listed && target_test().empty()) add_arguments(declaration_.command(), argument, context_.draft);
            else if (!is_listed)
                add_command(fmt::format("target_sources({} PRIVATE {})", declaration_.name(), argument));
            if (first_.subject != Subject::compiler || (uses_find_cuda_ && is_cu && !is_listed)) continue;
            if (!is_cu) add_command(fmt::format("set_source_files_properties({} PROPERTIES LANGUAGE CUDA)", argument));
            enable_cuda(*first_.configuration, context_);
        }
    }

    const Intents& intents_;
    const Intent& first_;
    EditContext& context_;
    Declaration declaration_;
    const cmake::Facts& facts_ = *cmake::facts_of(*first_.configuration);
    bool uses_find_cuda_ = facts_.compiles_with_find_cuda;
    /// Every target that the same command declares, in every configuration.
    std::vector<User> declared_;
};

} // namespace

void add_to_target(const Intents& intents, EditContext& context) { TargetEditor(intents, context).edit(); }

void enable_cuda(const Configuration& configuration, EditContext& context) {
    if (cmake::facts_of(configuration)->cuda_language) return;
    const cmake::Command* project = command_at(cmake::facts_of(configuration)->project, context);
    if (project == nullptr) throw CannotEdit("there is no project() command to enable CUDA in");
    // A language's name can only stand in the list of languages, or first, as the project's own.
    const auto language =
        std::find_if(project->arguments.rbegin(), project->arguments.rend(),
                     [](const cmake::Argument& argument) { return is_one_of(argument.text, {"C", "CXX"}); });
    if (language != project->arguments.rend() && &*language != project->arguments.data())
        context.draft.insert_after(language->span, " CUDA");
    else add_lines_after(project->span, "enable_language(CUDA)", context.draft);
}

} // namespace cudagen::edit
