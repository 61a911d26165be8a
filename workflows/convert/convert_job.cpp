#include "workflows/convert/convert_job.h"

#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "workflows/session/discovery.h"
#include "workflows/session/workspace_reader.h"

#include <fmt/core.h>

namespace cudagen {
namespace {

bool is_solution_file(std::string_view path) {
    return is_one_of_ignoring_case(paths::extension(path), {".sln", ".slnx"});
}

bool is_project_file(std::string_view path) {
    return is_one_of_ignoring_case(paths::extension(path), {".vcxproj", ".vcproj"});
}

bool is_makefile(std::string_view path) {
    return is_one_of(paths::filename(path), {"GNUmakefile", "makefile", "Makefile"});
}

bool is_convertible(std::string_view path) {
    return is_solution_file(path) || is_project_file(path) || is_makefile(path);
}

/// A folder stands for its one solution, or else its one project or Makefile, or else all that its subfolders hold.
std::vector<std::string> files_to_convert(const ConvertJob& job, FileCache& files) {
    const std::string& input = job.input;
    if (files.kind(input) == FileKind::missing) throw Error(input + ": no such file or folder");
    if (files.kind(input) != FileKind::folder) {
        if (is_convertible(input)) return {input};
        throw Error(input + ": convert takes a .vcxproj, .vcproj, .sln or .slnx file, or a Makefile");
    }
    for (const auto is_wanted : {is_solution_file, is_project_file, is_makefile}) {
        std::vector<std::string> names;
        for (const FolderEntry& entry : files.list(input))
            if (entry.kind == FileKind::file && is_wanted(entry.name)) names.push_back(entry.name);
        if (names.size() == 1) return {paths::resolve(input, names.front())};
        if (!names.empty())
            throw Error(fmt::format("{} holds {}; name the one to convert", input, join_in_words(names)));
    }
    const DiscoveredFiles below = discover({input}, job.read_options, files);
    for (const std::vector<std::string>& of_one_kind : below.by_build_system)
        if (auto found = filtered(of_one_kind, is_convertible); !found.empty()) return found;
    throw Error(input + " holds no Visual Studio solution or project, and no Makefile");
}

} // namespace

ConvertPlan plan_conversion(const ConvertJob& job, const FileSystem& files) {
    FileCache cache(files);
    const std::vector<std::string> inputs = files_to_convert(job, cache);
    const Workspace workspace = read_workspace(inputs, job.read_options, cache);
    const bool is_folder = cache.kind(job.input) == FileKind::folder;
    const std::string own_folder = is_folder ? job.input : std::string(paths::parent(job.input));
    const bool has_own_name = inputs.size() == 1 && !is_makefile(inputs.front());
    const std::string name(has_own_name ? paths::stem(inputs.front()) : paths::filename(own_folder));
    ConvertPlan plan{.folder = job.output_folder.empty() ? own_folder : job.output_folder};
    plan.conversion = generator::convert_to_cmake(workspace, name, plan.folder, cache);
    for (const generator::GeneratedFile& file : plan.conversion.files) {
        const std::string path = paths::resolve(plan.folder, file.path);
        if (const auto existing = cache.find_ignoring_case(path))
            throw Error(*existing + " exists, and convert overwrites nothing; choose another folder with --output");
        plan.changes.push_back({path, std::nullopt, file.bytes});
    }
    return plan;
}

std::string conversion_summary(const ConvertPlan& plan, const std::string& working_folder) {
    std::string text = fmt::format("Converted {}:\n", count_of(plan.conversion.targets.size(), "project"));
    for (const FileChange& change : plan.changes)
        text += "  " + printable(paths::relative(change.path, working_folder)) + '\n';
    if (!plan.conversion.left_behind.empty()) text += "\nNot carried over:\n";
    for (const std::string& what : plan.conversion.left_behind)
        text += "  " + printable(what) + '\n';
    return text + "\nNext, in the folder of the first file:\n  cmake -B build -DCMAKE_BUILD_TYPE=Release\n"
                  "  cmake --build build --config Release\n";
}

} // namespace cudagen
