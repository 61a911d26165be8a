#include "formats/python/targets.h"

#include "formats/python/architecture_flags.h"
#include "model/commands/command_sources.h"
#include "model/source_kind.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/toolkit_path.h"
#include "toolkit/torch_builds.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::python {
namespace {

/// In `f"arch=compute_{number}"`, the place to report and to change is where the number is written.
Origin origin_of_flag(const Text& flag) {
    const std::size_t underscore = flag.str().find('_');
    const bool has_number =
        contains(flag.str(), "arch") && (contains(flag.str(), "sm_") || contains(flag.str(), "compute_"));
    const Origin number = flag.origin_at(has_number ? underscore + 1 : 0);
    return number.is_written() && !flag.origin().span.contains(number.span) ? number : flag.origin();
}

class TargetMaker {
public:
    TargetMaker(const Extension& extension, const Machine& machine)
        : extension_(extension), machine_(machine), implied_(Origin::build_default_at(extension.origin.span)) {}

    Target make(CommandSources& sources, Facts& facts) const {
        Target target{.name = extension_.name,
                      .kind = TargetKind::shared_library,
                      .origin = extension_.origin,
                      .certain = extension_.certain,
                      .folder = extension_.folder,
                      .device_link = {extension_.links_device_code, implied_},
                      .position_independent = {true, implied_}};
        const List listed = paths_in(extension_.sources);
        target.sources_open_because = listed.open_because;
        const bool has_cuda = std::ranges::any_of(listed.entries, is_cuda_source, &Entry::text);
        const ToolCommand host = host_command();
        const ToolCommand nvcc = has_cuda ? nvcc_command(facts) : ToolCommand();
        for (const Entry& file : listed.entries) {
            if (!is_compiled_file(file.text)) continue;
            Source& source =
                target.sources.emplace_back(sources.compiled(is_cuda_source(file.text) ? nvcc : host, file));
            if (is_known(source.path)) source.object_file = {object_of(source.path), implied_};
        }
        add_link_inputs(target);
        return target;
    }

private:
    void imply(List& list, std::initializer_list<std::string> texts) const {
        for (const std::string& text : texts)
            list.entries.push_back({text, implied_});
    }

    [[nodiscard]] Origin placed(const Origin& origin) const { return origin.span ? origin : implied_; }

    /// Each points at the end of its path, since the folder is often computed.
    [[nodiscard]] List paths_in(const std::vector<Text>& written) const {
        List list{.origin = implied_};
        for (const Text& path : written) {
            list.add(path);
            const Text known = path.known() ? path : inside_possible_entry(path);
            Entry& entry = list.entries.back();
            entry.origin = placed(known.origin_at(known.empty() ? 0 : known.size() - 1));
            if (is_known(entry.text)) entry.text = paths::resolve(extension_.folder, entry.text);
        }
        return list;
    }

    [[nodiscard]] List flags_in(const std::vector<Text>& written) const {
        List list{.origin = implied_};
        for (const Text& flag : written) {
            if (flag.empty()) continue;
            // An unknown part of a definition or a folder hides no other option.
            const bool hides_nothing = !flag.known() && (flag.str().starts_with("-D") || flag.str().starts_with("-I"));
            if (hides_nothing) list.entries.push_back({flag.str(), flag.origin(), false});
            else list.add(flag);
            Entry& entry = list.entries.back();
            entry.origin = placed(flag.known() ? origin_of_flag(flag) : entry.origin);
        }
        return list;
    }

    /// With what both compilers get before their own flags.
    [[nodiscard]] ToolCommand command_of(Tool tool, std::string program) const {
        ToolCommand command{.tool = tool,
                            .step = ToolCommand::Step::compile,
                            .program = {std::move(program), implied_},
                            .folder = extension_.folder,
                            .arguments = flags_in(extension_.macros)};
        for (const Entry& folder : paths_in(extension_.include_folders).entries)
            command.arguments.entries.push_back({"-I" + folder.text, folder.origin, folder.certain});
        imply(command.arguments,
              {fmt::format("-I{}/include", torch_root), fmt::format("-I{}/include/torch/csrc/api/include", torch_root),
               fmt::format("-I{}", python_headers), "-DTORCH_API_INCLUDE_EXTENSION_H",
               "-DTORCH_EXTENSION_NAME=" + extension_.name.substr(extension_.name.rfind('.') + 1)});
        return command;
    }

    void add_own_flags(const List& flags, std::string_view standard_option, List& arguments) const {
        arguments.append(flags);
        const auto names_standard = [&](const Entry& flag) { return flag.text.starts_with(standard_option); };
        const std::vector<Entry> named = filtered(flags.entries, names_standard);
        if (std::ranges::any_of(named, &Entry::certain)) return;
        arguments.entries.push_back({fmt::format("{}c++{}", standard_option, torch_default_standard(machine_.torch)),
                                     implied_, named.empty() && !flags.is_open()});
    }

    [[nodiscard]] ToolCommand host_command() const {
        const bool is_msvc = machine_.is_windows();
        ToolCommand command = command_of(is_msvc ? Tool::msvc : Tool::gnu, is_msvc ? "cl" : "c++");
        if (extension_.is_for_cuda) imply(command.arguments, {"-I" + toolkit_root() + "/include"});
        imply(command.arguments, {is_msvc ? "/MD" : "-fPIC"});
        List flags = flags_in(extension_.host_flags);
        // cl.exe passes over GCC's spelling with a warning.
        std::erase_if(flags.entries, [&](const Entry& flag) { return is_msvc && flag.text.starts_with("-std="); });
        add_own_flags(flags, is_msvc ? "/std:" : "-std=", command.arguments);
        return command;
    }

    [[nodiscard]] ToolCommand nvcc_command(Facts& facts) const {
        ToolCommand command = command_of(Tool::nvcc, "nvcc");
        imply(command.arguments,
              {"-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__", "-D__CUDA_NO_BFLOAT16_CONVERSIONS__",
               "-D__CUDA_NO_HALF2_OPERATORS__", "--expt-relaxed-constexpr",
               machine_.is_windows() ? "-Xcompiler=/MD" : "-Xcompiler=-fPIC"});
        const List flags = flags_in(extension_.nvcc_flags);
        add_own_flags(flags, "-std=", command.arguments);
        command.arguments.append(architecture_flags(extension_, flags, machine_, facts));
        return command;
    }

    /// load() drops the folders and marks CUDA's objects, while setuptools does neither.
    [[nodiscard]] std::string object_of(const std::string& source) const {
        const std::string stem(paths::stem(source));
        if (extension_.is_loaded)
            return paths::resolve(extension_.folder, "build/" + stem + (is_cuda_source(source) ? ".cuda.o" : ".o"));
        return paths::resolve(
            extension_.folder,
            fmt::format("build/temp/{}/{}.o", paths::relative(paths::parent(source), extension_.folder), stem));
    }

    void add_link_inputs(Target& target) const {
        target.libraries = flags_in(extension_.libraries);
        for (Entry& library : target.libraries.entries)
            library.text.insert(0, "-l");
        target.library_folders = paths_in(extension_.library_folders);
        target.link_arguments = flags_in(extension_.link_flags);
        for (const Entry& flag : target.link_arguments.entries) {
            if (flag.text.starts_with("-l")) target.libraries.entries.push_back(flag);
            if (flag.text.starts_with("-L"))
                target.library_folders.entries.push_back(
                    {paths::resolve(extension_.folder, flag.text.substr(2)), flag.origin, flag.certain});
        }
        if (target.link_arguments.is_open()) target.libraries.open(target.link_arguments.open_because);
        imply(target.libraries, {"-lc10", "-ltorch", "-ltorch_cpu", "-ltorch_python"});
        imply(target.library_folders, {fmt::format("{}/lib", torch_root)});
        if (!extension_.is_for_cuda) return;
        imply(target.libraries, {"-lcudart", "-lc10_cuda", "-ltorch_cuda"});
        imply(target.library_folders, {toolkit_root() + (machine_.is_windows() ? "/lib/x64" : "/lib64")});
        // Linux finds the missing functions in these when it loads the extension, since libtorch_cuda needs them.
        if (!machine_.is_windows())
            imply(target.libraries, {"-lcublas", "-lcublasLt", "-lcufft", "-lcurand", "-lcusparse"});
    }

    const Extension& extension_;
    const Machine& machine_;
    Origin implied_;
};

} // namespace

void add_targets(const Outcome& outcome, const Machine& machine, Configuration& configuration, Facts& facts) {
    CommandSources sources(configuration, *machine.files, [&](const std::string&) { return outcome.makes_files; });
    for (const Extension& extension : outcome.extensions)
        configuration.targets.push_back(TargetMaker(extension, machine).make(sources, facts));
}

} // namespace cudagen::python
