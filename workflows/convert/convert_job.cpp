#include "workflows/convert/convert_job.h"

#include "project/workspace_reader.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace cudagen {
namespace {

bool is_solution_file(std::string_view path) {
    return is_one_of_ignoring_case(paths::extension(path), {".sln", ".slnx"});
}

bool is_project_file(std::string_view path) {
    return is_one_of_ignoring_case(paths::extension(path), {".vcxproj", ".vcproj"});
}

/// A folder stands for its one solution, or else its one project.
std::string file_to_convert(const std::string& input, FileCache& files) {
    if (files.kind(input) == FileKind::missing) throw Error(input + ": no such file or folder");
    if (files.kind(input) != FileKind::folder) {
        if (is_solution_file(input) || is_project_file(input)) return input;
        throw Error(input + ": convert takes a .vcxproj, .vcproj, .sln or .slnx file");
    }
    for (const auto is_wanted : {is_solution_file, is_project_file}) {
        std::vector<std::string> names;
        for (const FolderEntry& entry : files.list(input))
            if (entry.kind == FileKind::file && is_wanted(entry.name)) names.push_back(entry.name);
        if (names.size() == 1) return paths::resolve(input, names.front());
        if (!names.empty())
            throw Error(fmt::format("{} holds {}; name the one to convert", input, join_in_words(names)));
    }
    throw Error(input + " holds no Visual Studio solution or project");
}

} // namespace

ConvertPlan plan_conversion(const ConvertJob& job, const FileSystem& files) {
    FileCache cache(files);
    const std::string input = file_to_convert(job.input, cache);
    const Workspace workspace = read_workspace({input}, job.read_options, cache);
    ConvertPlan plan{.folder = job.output_folder.empty() ? std::string(paths::parent(input)) : job.output_folder};
    plan.conversion = generator::convert_to_cmake(workspace, std::string(paths::stem(input)), plan.folder, cache);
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
