#include "model/commands/command_targets.h"

#include "model/source_kind.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"
#include "toolkit/toolkit_path.h"
#include "toolkit/toolkits.h"

#include <algorithm>
#include <map>

namespace cudagen {
namespace {

using Step = ToolCommand::Step;

bool has_argument(const ToolCommand& command, std::initializer_list<std::string_view> spellings) {
    return std::ranges::any_of(command.arguments.entries,
                               [&](const Entry& entry) { return is_one_of(entry.text, spellings); });
}

bool shows_cuda(const ToolCommand& command) {
    const auto is_cuda_input = [](const Entry& input) {
        return is_cuda_source(input.text) ||
               (input.text.starts_with("-l") && find_cuda_library(library_name(input.text)) != nullptr);
    };
    const auto is_toolkit_include = [](const Entry& argument) {
        return parse_toolkit_path(std::string_view(argument.text).substr(argument.text.starts_with("-I") ? 2 : 0))
            .has_value();
    };
    return command.step != Step::none &&
           (command.tool == Tool::nvcc || std::ranges::any_of(command.inputs, is_cuda_input) ||
            std::ranges::any_of(command.arguments.entries, is_toolkit_include));
}

ToolkitUse toolkit_of(std::span<const ToolCommand> commands, const ReadOptions& options) {
    ToolkitUse use{.version = options.toolkit.value_or(newest_toolkit().version),
                   .basis = options.toolkit ? ToolkitUse::Basis::option : ToolkitUse::Basis::assumed};
    for (const ToolCommand& command : commands) {
        if (!use.origin.span && shows_cuda(command)) use.origin = use.paths.origin = command.program.origin;
        const std::string& program = command.program.text;
        const auto is_known_already = [&](const Entry& entry) {
            return entry.text == program && (entry.certain || !command.certain);
        };
        if (command.tool != Tool::nvcc || std::ranges::any_of(use.paths.entries, is_known_already)) continue;
        const auto path = parse_toolkit_path(program);
        if (path ? !path->written_out : !program.starts_with('/') || !is_known(program)) continue;
        use.paths.entries.push_back({program, command.program.origin, command.certain});
        if (!path || !path->version || use.named.value || !command.certain) continue;
        use.named = {path->version, command.program.origin};
        use.pinned = true;
        if (options.toolkit) continue;
        use.version = *path->version;
        use.basis = ToolkitUse::Basis::project;
    }
    return use;
}

/// Commands do not say which kind of build they are. Optimisation without debug information is taken for a release.
Setting<bool> is_optimised(std::span<const ToolCommand> commands) {
    const ToolCommand* first = first_where(commands, &ToolCommand::builds_with_nvcc);
    if (first == nullptr || first->arguments.is_open()) return {};
    return {has_argument(*first, {"-O2", "-O3"}) && !has_argument(*first, {"-g"}), first->program.origin};
}

/// CMake keeps a target's objects in NAME.dir, and Meson in NAME.p.
std::string target_name_for(std::string_view object) {
    for (const std::string_view part : split(object, '/'))
        if (is_one_of(paths::extension(part), {".dir", ".p"})) return std::string(paths::stem(part));
    return "objects";
}

std::string output_path(const ToolCommand& command, const std::string& default_name) {
    return command.path_of(command.output.text.empty() ? Entry{default_name} : command.output);
}

class TargetBuilder {
public:
    TargetBuilder(Configuration& configuration, FileCache& files, const MayBeGenerated& may_be_generated)
        : configuration_(configuration), sources_(configuration, files, may_be_generated) {}

    void run(std::span<const ToolCommand> commands) {
        for (const ToolCommand& command : commands) {
            if (command.step == Step::compile) compile(command);
            else if (command.step == Step::device_link) device_link(command);
            else if (command.step != Step::none) link(command);
        }
        gather_unlinked_objects();
        for (const ToolCommand& command : commands)
            if (command.tool == Tool::nvcc && command.step == Step::none && command.certain) add_listing(command);
        std::vector<Target>& targets = configuration_.targets;
        for (const auto& [user, used, input] : links_)
            targets[user].dependencies.push_back(
                {.target = &targets[used], .origin = input.origin, .certain = input.certain});
    }

private:
    struct Object {
        std::string folder;
        /// Nothing for the result of a device link.
        std::optional<Source> source;
        Origin device_link;
        std::shared_ptr<const CompileOptions> device_link_options;
        bool is_linked = false;
    };
    struct Link {
        std::size_t user;
        std::size_t used;
        Entry input;
    };

    void add_object(const std::string& path, Object object) {
        latest_objects_[path] = objects_.size();
        objects_.push_back(std::move(object));
    }

    void compile(const ToolCommand& command) {
        for (const Entry& input : command.inputs) {
            if (!is_compiled_file(input.text) && !(command.all_sources_are_cuda && is_header(input.text))) continue;
            const char* ending = configuration_.is_windows() ? ".obj" : ".o";
            const std::string path = output_path(command, std::string(paths::stem(input.text)) + ending);
            Source source = sources_.compiled(command, input);
            if (!command.output.text.empty()) source.object_file = {path, command.output.origin};
            add_object(path, {command.folder, std::move(source)});
        }
    }

    void device_link(const ToolCommand& command) {
        add_object(output_path(command, "a_dlink.o"),
                   {.device_link = command.program.origin,
                    .device_link_options = command.certain ? sources_.options_of(command, Compiler::nvcc) : nullptr});
    }

    /// `nvcc -M` makes no code, but refuses an architecture all the same.
    void add_listing(const ToolCommand& command) {
        if (command.inputs.empty()) return;
        const std::string path = command.path_of(command.inputs.front());
        for (Target& target : configuration_.targets)
            if (has_item(target.sources, path, &Source::path))
                return add_options(sources_.options_of(command, Compiler::nvcc), target);
    }

    static void add_options(const std::shared_ptr<const CompileOptions>& options, Target& target) {
        if (options && !has_item(target.other_nvcc_options, options)) target.other_nvcc_options.push_back(options);
    }

    /// `ar` adds to an archive that is there already.
    std::size_t target_for(const ToolCommand& command) {
        const std::string path = output_path(command, "a.out");
        if (const auto made = outputs_.find(path); made != outputs_.end() && command.tool == Tool::archiver)
            return made->second;
        Target target{.name = readable(paths::filename(path)),
                      .kind = command.makes_shared_library ? TargetKind::shared_library : TargetKind::executable,
                      .origin = (command.output.text.empty() ? command.program : command.output).origin,
                      .certain = command.certain,
                      .folder = command.folder};
        if (command.step == Step::archive) target.kind = TargetKind::static_library;
        if (command.tool == Tool::other) target.kind = TargetKind::unknown;
        target.libraries.origin = target.library_folders.origin = target.link_arguments.origin =
            command.arguments.origin;
        configuration_.targets.push_back(std::move(target));
        return outputs_[path] = configuration_.targets.size() - 1;
    }

    void link(const ToolCommand& command) {
        const std::size_t index = target_for(command);
        Target& target = configuration_.targets[index];
        for (const Entry& input : command.inputs) {
            if (is_compiled_file(input.text)) target.sources.push_back(sources_.compiled(command, input));
            else if (!is_header(input.text) && !take_objects(command.path_of(input), input, target))
                take_library(command, input, index);
        }
        target.library_folders.append(command.library_folders);
        target.link_arguments.append(command.arguments);
        if (command.arguments.is_open()) open(target, command.arguments.open_because);
        if (command.tool == Tool::wrapper || command.tool == Tool::other)
            open(target, "what " + readable(paths::filename(command.program.text)) + " adds");
        if (command.tool == Tool::nvcc) add_what_nvcc_links(command, target);
    }

    static void open(Target& target, const std::string& cause) {
        target.libraries.open(cause);
        target.library_folders.open(cause);
        if (target.sources_open_because.empty()) target.sources_open_because = cause;
    }

    bool take_objects(const std::string& path, const Entry& input, Target& target) {
        const auto take = [&](Object& object) {
            object.is_linked = true;
            add_options(object.device_link_options, target);
            if (!object.source) target.device_link = {true, object.device_link};
            else target.sources.emplace_back(*object.source).certain = object.source->certain && input.certain;
            return true;
        };
        if (!contains(path, "*")) {
            const auto made = latest_objects_.find(path);
            return made != latest_objects_.end() && take(objects_[made->second]);
        }
        bool found = false;
        for (const auto& [object, index] : latest_objects_)
            if (paths::matches_glob(object, path, false)) found = take(objects_[index]);
        return found;
    }

    void take_library(const ToolCommand& command, const Entry& input, std::size_t index) {
        Target& target = configuration_.targets[index];
        const bool is_searched = input.text.starts_with("-l");
        std::vector<std::string> candidates{command.path_of(input)};
        for (const Entry& folder : is_searched ? command.library_folders.entries : std::vector<Entry>())
            for (const std::string_view ending : {".so", ".a"})
                candidates.push_back(paths::resolve(folder.text, "lib" + input.text.substr(2).append(ending)));
        const std::string* made = first_where(candidates, [&](const auto& path) { return outputs_.contains(path); });
        if (made != nullptr && outputs_.at(*made) != index) {
            links_.push_back({index, outputs_.at(*made), input});
        } else if (is_searched || library_name(input.text) != paths::filename(input.text)) {
            // A file is no name to search for.
            target.libraries.add(
                {is_searched || configuration_.is_windows() ? input.text : candidates.front(), input.origin},
                input.certain);
        } else if (target.sources_open_because.empty()) {
            target.sources_open_because = readable(paths::filename(input.text)) + ", which no known command compiles";
        }
    }

    void add_what_nvcc_links(const ToolCommand& command, Target& target) {
        const Origin implied = Origin::toolkit_default_at(command.program.origin.span);
        target.nvcc_link_options = sources_.options_of(command, Compiler::nvcc);
        const bool links_device_code = target.is_linked() ? !has_argument(command, {"-nodlink", "--no-device-link"})
                                                          : has_argument(command, {"-dlink", "--device-link"});
        if (links_device_code) target.device_link = {true, implied};
        if (!target.is_linked()) return;
        target.library_folders.entries.push_back(
            {toolkit_root() + (configuration_.is_windows() ? "/lib/x64" : "/lib64"), implied});
        target.libraries.entries.push_back({"cudadevrt", implied});
        const Setting<CudaRuntime>& runtime = target.nvcc_link_options->cuda_runtime;
        if (!runtime.is(CudaRuntime::none))
            target.libraries.entries.push_back(
                {runtime.is(CudaRuntime::shared_library) ? "cudart" : "cudart_static", implied});
    }

    void gather_unlinked_objects() {
        std::map<std::string, std::size_t> by_name;
        for (Object& object : objects_) {
            if (object.is_linked || !object.source) continue;
            const std::string name = target_name_for(object.source->object_file.value.value_or(""));
            const auto [entry, is_new] = by_name.try_emplace(name, configuration_.targets.size());
            if (is_new) {
                Target& target = configuration_.targets.emplace_back(Target{.name = name,
                                                                            .origin = object.source->origin,
                                                                            .folder = object.folder,
                                                                            .device_link = {},
                                                                            .position_independent = {}});
                open(target, "the link, which no command shows");
            }
            configuration_.targets[entry->second].sources.push_back(std::move(*object.source));
        }
    }

    Configuration& configuration_;
    CommandSources sources_;
    std::vector<Object> objects_;
    /// By path, since a later command may overwrite an object.
    std::map<std::string, std::size_t> latest_objects_;
    std::map<std::string, std::size_t> outputs_;
    std::vector<Link> links_;
};

} // namespace

void add_command_targets(std::span<const ToolCommand> commands, const ReadOptions& options, FileCache& files,
                         const MayBeGenerated& may_be_generated, Configuration& configuration) {
    configuration.uses_cuda = std::ranges::any_of(commands, shows_cuda);
    configuration.toolkit = toolkit_of(commands, options);
    configuration.optimised = is_optimised(commands);
    // Nothing but the commands says which platform they are for.
    const auto is_32_bit = [](const ToolCommand& command) { return has_argument(command, {"-m32", "--machine=32"}); };
    if (std::ranges::any_of(commands, is_32_bit)) configuration.bits = 32;
    TargetBuilder(configuration, files, may_be_generated).run(commands);
}

void connect_dependencies(Project& project) {
    for (Configuration& configuration : project.configurations)
        for (Target& target : configuration.targets)
            for (Dependency& dependency : target.dependencies) {
                dependency.project = &project;
                dependency.configuration = &configuration;
            }
}

} // namespace cudagen
