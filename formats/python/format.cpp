#include "formats/python/format.h"

#include "formats/python/edit/editor.h"
#include "formats/python/project_reader.h"
#include "model/edit/statement.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/file_cache.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::python {
namespace {

FileRole role_of(std::string_view path) {
    if (paths::filename(path) == "setup.py") return FileRole::project;
    return paths::has_extension(path, ".py") ? FileRole::named_only : FileRole::none;
}

void read_scripts(const std::vector<std::string>& paths, const ReadOptions& options, FileCache& files,
                  Workspace& workspace) {
    for (const std::string& path : paths) {
        try {
            const SourceFile& file = files.load(path);
            if (!icontains(file.text(), "cuda") && !contains(file.text(), ".cu") &&
                !contains(file.text(), "cpp_extension"))
                continue;
            if (auto project = read_script(file, options, files, workspace.notices))
                workspace.projects.push_back(std::move(project));
        } catch (const InputError& error) {
            const SourceFile* file = files.try_load(path);
            if (file == nullptr || icontains(file->text(), "cuda") || contains(file->text(), ".cu"))
                workspace.failures.push_back(
                    {.project = path,
                     .where = error.where() || file == nullptr ? error.where() : file->span(0, 0),
                     .message = error.what()});
        }
    }
}

std::vector<Span> statement_spans(const SourceFile& file) {
    if (role_of(file.path()) == FileRole::none) return {};
    return transformed(editor().outline(file), &edit::Statement::span);
}

Conventions conventions_of(const Configuration& /*configuration*/) {
    return {.wording = {.set_architectures = "set TORCH_CUDA_ARCH_LIST to the GPUs that you use",
                        .compile_with_nvcc = "give it the ending .cu",
                        .use_cxx17 = "take the -std flag out, so that PyTorch chooses the standard",
                        .use_toolkit_variable = "use CUDA_HOME from torch.utils.cpp_extension",
                        .add_include_folder = "use CUDAExtension, which adds the toolkit's include folder",
                        .add_template_folder = "add os.path.join(CUDA_HOME, 'include', 'cccl') to include_dirs",
                        .add_library_folder = "use CUDAExtension, which adds the toolkit's library folder",
                        .link_device_runtime = "add 'cudadevrt' to libraries",
                        .make_relocatable = "add -rdc=true to the nvcc flags of {0}, and give it dlink=True",
                        .run_device_link = "give {0} dlink=True",
                        .library = [](std::string_view name) { return '\'' + std::string(name) + '\''; },
                        .link_library = "add {0} to libraries"},
            .may_add_include_folder = true,
            .is_portable = true,
            .ignores_set_architectures = true};
}

std::string how_to_build(const BuildWords& words) {
    std::string install = "pip install --no-build-isolation " + (words.folder == "." ? "." : "./" + words.folder);
    if (words.arguments.empty()) return install;
    // cmd and PowerShell set a variable in different ways.
    return words.on_windows ? "set" + words.arguments + " in the environment, and type " + install
                            : "env" + words.arguments + ' ' + install;
}

} // namespace

const BuildSystem& format() {
    static const BuildSystem definition{.name = "PyTorch",
                                        .file_names = "setup.py",
                                        .role_of = role_of,
                                        .read = read_scripts,
                                        .statements = statement_spans,
                                        .conventions = conventions_of,
                                        .editor = &editor(),
                                        .how_to_build = how_to_build};
    return definition;
}

} // namespace cudagen::python
