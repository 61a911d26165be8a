#include "cli/project_arguments.h"
#include "cli/terminal.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "workflows/new/new_project.h"

namespace cudagen::commands::new_command {
namespace {

struct Arguments {
    std::string build_system;
    std::string toolkit;
    std::string gpus;
    std::string standard;
    std::string c_runtime;
    std::string cuda_runtime;
    std::string solution;
    std::string output;
    bool dry_run = false;
    bool list_templates = false;
    /// The options that need no translation.
    NewJob job;
};

int parse_standard(std::string_view text) {
    const std::string_view year = istarts_with(text, "c++") ? text.substr(3) : text;
    const auto number = parse_int(year == "98" ? "03" : year);
    if (!number) throw Error("--std takes 03, 11, 14, 17, 20 or 23, not '" + std::string(text) + "'");
    return *number;
}

generator::Request make_request(const Arguments& arguments) {
    generator::Request request = arguments.job.request;
    if (arguments.build_system == "vs") request.build_systems = generator::BuildSystems::visual_studio;
    if (arguments.build_system == "cmake") request.build_systems = generator::BuildSystems::cmake;
    if (arguments.build_system == "make") request.build_systems = generator::BuildSystems::make;
    request.toolkit = resolve_toolkit(arguments.toolkit);
    request.gpus = resolve_gpus(arguments.gpus);
    if (!arguments.standard.empty()) request.standard = parse_standard(arguments.standard);
    request.static_c_runtime = arguments.c_runtime == "static";
    if (!arguments.cuda_runtime.empty()) request.static_cuda_runtime = arguments.cuda_runtime == "static";
    return request;
}

ExitCode run(const Arguments& arguments) {
    if (arguments.list_templates) {
        print_result(template_list());
        return ExitCode::fine;
    }
    NewJob job = arguments.job;
    if (job.name.empty()) throw Error("give the project a name, as in: cudagen new MyProject");
    job.working_folder = working_folder();
    job.output_folder = absolute_path(arguments.output.empty() ? "." : arguments.output);
    job.request = make_request(arguments);
    if (!arguments.solution.empty()) {
        job.solution = absolute_path(arguments.solution);
        if (arguments.output.empty()) job.output_folder = paths::parent(job.solution);
    }
    const NewPlan plan = plan_new_project(job, this_host());
    if (!arguments.dry_run) write_files(plan.changes);
    print_result(new_project_summary(job, plan, arguments.dry_run, this_host().is_windows()));
    return ExitCode::fine;
}

} // namespace

Command command() {
    Command command{.name = "new",
                    .rank = 10,
                    .summary = "Create a CUDA project for Visual Studio, CMake, Make or PyTorch",
                    .examples = {"cudagen new MyProject",
                                 "cudagen new MyProject --toolkit 12.4 --arch \"RTX 4090\" --vs 2022",
                                 "cudagen new Solver --template library --libs cublas --build-system cmake",
                                 "cudagen new Kernels --template dll --solution Existing.sln"}};
    Arguments& arguments = command.run_with(run);
    generator::Request& request = arguments.job.request;
    command.add_option("NAME", "", arguments.job.name, "The project, and the new folder that holds it");
    command.add_option("--template", "NAME|DIR", arguments.job.template_name, "What to start from (default: vector)");
    command.add_flag("--list-templates", arguments.list_templates, "List the built-in templates");
    command
        .add_option("--build-system", "KIND", arguments.build_system,
                    "Which build files to write (default: both vs and cmake)")
        .one_of({"both", "vs", "cmake", "make"});
    command.add_option("--toolkit", "X.Y", arguments.toolkit,
                       "The CUDA version (default: the installed one, else the newest)");
    command.add_option("--arch,--gpu", "LIST", arguments.gpus,
                       "GPUs to build for, such as 86 or \"RTX 4090\" (default: this machine's, else a portable set)");
    command.add_option("--vs", "YEAR", request.visual_studio_year,
                       "The Visual Studio, 2010 to 2026 (default: one that the toolkit accepts)");
    command.add_option("--toolset", "vNNN", request.toolset, "The platform toolset, such as v143");
    command.add_option("--std", "N", arguments.standard, "The C++ standard (default: 17, where the compilers have it)");
    command.add_option("--crt", "KIND", arguments.c_runtime, "MSVC's C runtime, /MD or /MT (default: dynamic)")
        .one_of({"dynamic", "static"});
    command.add_option("--cudart", "KIND", arguments.cuda_runtime, "The CUDA runtime (default: static)")
        .one_of({"static", "shared"});
    command.add_option("--libs", "LIST", request.libraries,
                       "Link any of cublas, cufft, curand, cusparse, cusolver, nvrtc and driver");
    command.add_flag("--rdc", request.relocatable, "Compile relocatable device code");
    command.add_flag("--verbose-ptxas", request.verbose_ptxas, "Print each kernel's register use when building");
    command.add_option("--solution", "FILE", arguments.solution, "Add the project to this .sln or .slnx");
    command.add_option("--output", "DIR", arguments.output,
                       "Write to DIR/NAME (default: here, or beside the solution)");
    command.add_flag("--dry-run", arguments.dry_run, "Show the choices and the files, and write nothing");
    return command;
}

} // namespace cudagen::commands::new_command
