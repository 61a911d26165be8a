#include "cli/project_arguments.h"
#include "cli/terminal.h"
#include "model/source_kind.h"
#include "support/text/diff.h"
#include "workflows/add/add_job.h"
#include "workflows/new/new_project.h"

namespace cudagen::commands::add_command {
namespace {

struct Arguments {
    std::string project;
    std::string toolkit;
    std::string gpus;
    bool diff = false;
    /// The options that need no translation.
    AddJob job;
};

ExitCode run(const Arguments& arguments) {
    AddJob job = arguments.job;
    job.working_folder = working_folder();
    const bool names_only_files = is_cuda_source(arguments.project);
    job.project = names_only_files ? job.working_folder : absolute_path(arguments.project);
    if (names_only_files) job.files.insert(job.files.begin(), arguments.project);
    job.request.toolkit = resolve_toolkit(arguments.toolkit);
    job.request.gpus = resolve_gpus(arguments.gpus);
    const AddPlan plan = plan_add(job, this_host());
    if (arguments.diff) {
        print_result(unified_diff(plan.changes, job.working_folder));
        print_aside(plan.changes.empty() ? add_summary(plan, job.working_folder) : explanation_text(plan.explanation));
        return ExitCode::fine;
    }
    write_files(plan.changes);
    print_result(add_summary(plan, job.working_folder));
    return ExitCode::fine;
}

} // namespace

Command command() {
    Command command{.name = "add",
                    .rank = 15,
                    .summary = "Add CUDA to an existing C++ project",
                    .examples = {"cudagen add App.vcxproj", "cudagen add App.vcxproj blur.cu --libs cufft --diff",
                                 "cudagen add CMakeLists.txt src/solver.cu --target solver --arch \"RTX 4090\""}};
    Arguments& arguments = command.run_with(run);
    command
        .add_option("PROJECT", "", arguments.project,
                    "A .vcxproj, CMakeLists.txt or Makefile; before a .cu file, the one in this folder is the default")
        .required = true;
    command.add_option("FILE", "", arguments.job.files,
                       ".cu files to build; one that does not exist gets a starter kernel (default: kernel.cu)");
    command.add_option("--target", "NAME", arguments.job.target, "The CMake target, where there are several");
    command.add_option("--toolkit", "X.Y", arguments.toolkit,
                       "The CUDA version (default: the installed one, else the newest that fits)");
    command.add_option("--arch,--gpu", "LIST", arguments.gpus,
                       "GPUs to build for (default: this machine's, else a portable set)");
    command.add_option("--libs", "LIST", arguments.job.request.libraries,
                       "Link any of cublas, cufft, curand, cusparse, cusolver, nvrtc and driver");
    command.add_flag("--diff", arguments.diff, "Show the change, and write nothing");
    return command;
}

} // namespace cudagen::commands::add_command
