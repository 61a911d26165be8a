#include "formats/make/format.h"

#include "formats/make/edit/editor.h"
#include "formats/make/project_reader.h"
#include "formats/make/recognition.h"
#include "formats/make/syntax/lines.h"
#include "support/collections.h"
#include "support/files/file_cache.h"
#include "support/files/paths.h"
#include "support/system/parallel.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen::make {
namespace {

FileRole role_of(std::string_view path) {
    const std::string_view name = paths::filename(path);
    if (is_one_of(name, {"Makefile", "makefile", "GNUmakefile"})) return FileRole::project;
    if (is_one_of(paths::extension(name), {".am", ".in"})) return FileRole::none;
    // For `make -f Makefile.gpu`.
    if (istarts_with(name, "Makefile")) return FileRole::named_only;
    return paths::has_extension(name, ".mk") ? FileRole::part : FileRole::none;
}

/// Eclipse's Makefiles are often out of date where people build in another way.
bool gives_way_to_another_build(const std::string& path, const Workspace& workspace, FileCache& files) {
    const SourceFile* file = files.try_load(path);
    return file != nullptr && is_from_eclipse(*file) && std::ranges::any_of(workspace.projects, [&](const auto& other) {
               return paths::parent(other->path) == paths::parent(paths::parent(path));
           });
}

/// Goes from the outermost folders inwards, since a Makefile that another starts is a part of that one.
void read_makefiles(const std::vector<std::string>& paths, const ReadOptions& options, FileCache& files,
                    Workspace& workspace) {
    std::map<std::ptrdiff_t, std::vector<std::string>> by_depth;
    for (const std::string& path : paths)
        if (is_worth_reading(path, files)) by_depth[std::ranges::count(path, '/')].push_back(path);
    // One without CUDA is of interest only to a job on that very build, such as `add`.
    const bool is_the_subject = paths.size() == 1 && !options.read_sources && workspace.projects.empty();
    std::set<std::string> started;
    for (auto& level : by_depth) {
        std::vector<std::string>& tops = level.second;
        std::erase_if(tops, [&](const std::string& path) {
            return started.contains(path) || gives_way_to_another_build(path, workspace, files);
        });
        std::vector<ReadMakefile> results(tops.size());
        parallel_for(tops.size(), options.jobs,
                     [&](std::size_t i) { results[i] = read_project(tops[i], options, files); });
        for (ReadMakefile& result : results) {
            started.merge(result.started);
            if (result.project && (result.uses_cuda || is_the_subject))
                workspace.projects.push_back(std::move(result.project));
            if (result.failure && !has_item(workspace.failures, result.failure->where, &ReadFailure::where))
                workspace.failures.push_back(std::move(*result.failure));
            for (const std::string& notice : result.notices)
                add_unique(workspace.notices, notice);
        }
    }
}

std::vector<Span> line_spans(const SourceFile& file) {
    std::vector<Span> spans;
    if (role_of(file.path()) != FileRole::none)
        for (const Line& line : parse_lines(file))
            if (line.kind != Line::Kind::blank) spans.push_back(line.span);
    return spans;
}

Conventions conventions_of(const Configuration& /*configuration*/) {
    return {
        .wording = {.use_toolkit_variable =
                        "write CUDA_HOME ?= /usr/local/cuda, and $(CUDA_HOME) wherever the folder is needed",
                    .add_include_folder = "add -I$(CUDA_HOME)/include",
                    .add_template_folder = "add -I$(CUDA_HOME)/include/cccl",
                    .add_library_folder = "add -L$(CUDA_HOME)/lib64",
                    .missing_source = R"(make will stop with "No rule to make target" or "No such file or directory")",
                    .missing_toolkit = "the build will stop with \"No such file or directory\""},
        // Linux distributions install the headers in /usr/include, and clusters set CPATH.
        .may_add_include_folder = true,
        .shares_static_libraries = true,
        .is_portable = true,
        .macros_follow_architectures = true};
}

std::string how_to_build(const BuildWords& words) {
    return "make -B" + (words.folder == "." ? "" : " -C " + words.folder) +
           (role_of(words.file) == FileRole::project ? "" : " -f " + words.file) + words.arguments;
}

} // namespace

const BuildSystem& format() {
    static const BuildSystem definition{.name = "Make",
                                        .file_names = "Makefile",
                                        .role_of = role_of,
                                        .read = read_makefiles,
                                        .statements = line_spans,
                                        .conventions = conventions_of,
                                        .editor = &editor(),
                                        .how_to_build = how_to_build};
    return definition;
}

} // namespace cudagen::make
