#include "workflows/smoke/smoke.h"

#include "generator/embedded_files.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/files/scratch_folder.h"
#include "support/text/strings.h"
#include "workflows/smoke/nvcc_build.h"
#include "workflows/smoke/project_build.h"
#include "workflows/smoke/subject.h"
#include "workflows/smoke/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::smoke {
namespace {

using namespace std::chrono_literals;

std::vector<Gpu> gpus_to_test(const Driver& driver, std::optional<int> device) {
    if (!device || driver.gpus.empty()) return driver.gpus;
    std::vector<Gpu> gpus = filtered(driver.gpus, [&](const Gpu& gpu) { return gpu.index == *device; });
    if (gpus.empty())
        throw Error(fmt::format("--device {}: the driver sees {}, numbered from 0", *device,
                                count_of(driver.gpus.size(), "GPU")));
    return gpus;
}

InstalledToolkit choose_toolkit(const Host& host, const Options& options, std::optional<Version> of_project) {
    const auto installed = find_installed_toolkits(host);
    const InstalledToolkit* fallback = default_toolkit(installed);
    if (fallback == nullptr)
        throw Error("no working nvcc was found; install the CUDA Toolkit, or see what 'cudagen doctor' says");
    const auto wanted = options.toolkit ? options.toolkit : of_project;
    if (const InstalledToolkit* exact = wanted ? installed_toolkit(installed, *wanted) : nullptr) return *exact;
    std::vector<std::string> versions;
    for (const InstalledToolkit& toolkit : installed) {
        if (!toolkit.version) continue;
        add_unique(versions, toolkit.version->str());
        // Toolkits of one major version build for much the same architectures.
        if (wanted && toolkit.version->major == wanted->major && fallback->version->major != wanted->major)
            fallback = &toolkit;
    }
    if (options.toolkit)
        throw Error(
            fmt::format("CUDA {} is not installed; this machine has {}", wanted->str(), join_in_words(versions)));
    return *fallback;
}

/// Nothing if the project leaves the toolkit to the machine.
std::optional<Version> toolkit_of_project(const Host& host, LintJob job, const std::vector<Gpu>& gpus) {
    job.read_options.read_sources = false;
    job.lint_options.rules.clear();
    const LintRun read = run_lint(job, host.files());
    const ToolkitUse& use = choose_subject(read.workspace, host.is_windows(), gpus).configuration->toolkit;
    return use.is_assumed() ? std::nullopt : std::optional(use.version);
}

/// Chooses the toolkit and the subject, and lints the project as that toolkit and these GPUs would meet it.
void take_project(const Host& host, const Options& options, const std::vector<Gpu>& gpus, LintJob& job, Run& run) {
    Build& build = run.build;
    const auto wanted = toolkit_of_project(host, job, gpus);
    build.toolkit = choose_toolkit(host, options, wanted);
    if (!wanted) job.read_options.toolkit = build.toolkit.version;
    else if (wanted != build.toolkit.version)
        build.notes.push_back(fmt::format("the project asks for CUDA {}, which is not installed, so {} is used",
                                          wanted->str(), build.toolkit.version->str()));
    add_wanted(gpus, job.lint_options.gpus);
    const LintRun& linted = run.project.emplace(run_lint(job, host.files()));
    const Subject subject = build.subject.emplace(choose_subject(linted.workspace, host.is_windows(), gpus));
    run.findings = filtered(linted.result.findings, [&](const Finding& finding) {
        return finding.severity == Severity::error && has_item(finding.projects, subject.project->path);
    });
    if (const std::size_t others = count_other_targets(linted.workspace, subject); others > 0)
        build.notes.push_back(fmt::format("the settings of {} were not tried", count_of(others, "other target")));
}

/// Returns false, with the verdict set, if the step fails or does not make its product.
bool run_build_step(const Host& host, const Options& options, Invocation step, Run& run,
                    const std::string& product = {}) {
    const std::string tool(paths::stem(step.program));
    step.time_limit = options.time_limit.value_or(options.full ? 2h : 10min);
    run.build.command = step.arguments;
    run.build.command.insert(run.build.command.begin(), step.program);
    const ProcessResult process = host.run(step);
    const bool succeeded = process.succeeded() && (product.empty() || host.has_file(product));
    if (!succeeded) run.verdict = judge_failed_build(tool, process);
    return succeeded;
}

/// Empty if the build made no such program under the folder.
std::string find_built_program(const Host& host, const std::string& folder, const std::string& name) {
    FileCache files(host.files());
    const auto found = files.glob(folder + "/**/" + host.program_name(name), false);
    return found.empty() ? "" : found.front();
}

Invocation plan_test_run(const Host& host, const Options& options, const InstalledToolkit& toolkit,
                         const std::string& program) {
    Invocation test{.program = program,
                    .folder = std::string(paths::parent(program)),
                    .time_limit = options.time_limit.value_or(options.sanitize ? 10min : 2min)};
    // For a project that links the shared runtime.
    if (host.is_windows())
        test.variables["PATH"] =
            host.native_spelling(fmt::format("{0}/bin;{0}/bin/x64;", toolkit.folder)) + host.variable("PATH");
    else if (const std::string before = host.variable("LD_LIBRARY_PATH"); toolkit.folder != "/usr")
        test.variables["LD_LIBRARY_PATH"] =
            fmt::format("{0}{1}{2}/lib64:{2}/lib", before, before.empty() ? "" : ":", toolkit.folder);
    if (options.sanitize) {
        const std::string name = host.program_name("compute-sanitizer");
        test.program = host.first_file({toolkit.folder + "/compute-sanitizer/" + name, toolkit.folder + "/bin/" + name,
                                        host.find_on_path("compute-sanitizer")});
        if (test.program.empty())
            throw Error("--sanitize needs compute-sanitizer, which is neither in the toolkit nor on PATH");
        // Small buffers, since it slows kernels down some twentyfold.
        test.arguments = {"--error-exitcode", std::to_string(sanitizer_exit_code), host.native_spelling(program),
                          "--max-mib", "16"};
    }
    if (options.device) test.arguments.insert(test.arguments.end(), {"--device", std::to_string(*options.device)});
    return test;
}

/// Returns the project's own smoke test, or an empty path if it has none or did not build.
std::string build_project(const Host& host, const Options& options, const LintJob& job, const std::string& scratch,
                          Run& run) {
    Build& build = run.build;
    const Workspace& workspace = run.project->workspace;
    const auto steps = plan_project_build(host, workspace, job.read_options, options, build, scratch);
    options.progress("building " + paths::relative(build.subject->project->path, options.folder));
    build.project_built =
        std::ranges::all_of(steps, [&](const Invocation& step) { return run_build_step(host, options, step, run); });
    if (!build.project_built) return {};
    const auto test = find_generated_test(workspace, *build.subject);
    std::string program = test ? find_built_program(host, scratch, test->target->name) : "";
    if (program.empty())
        build.notes.emplace_back("the project has no smoke test of its own, so nvcc built one with its settings");
    else build.subject = test;
    return program;
}

} // namespace

Run run_smoke_test(const Host& host, const Options& options, std::optional<LintJob> job) {
    if (options.full && !job) throw Error("--full builds a project, so name one");
    Run run;
    run.driver = host.driver();
    const std::vector<Gpu> gpus = gpus_to_test(run.driver, options.device);
    if (job) take_project(host, options, gpus, *job, run);
    else run.build.toolkit = choose_toolkit(host, options, std::nullopt);

    const ScratchFolder scratch;
    std::string program = options.full ? build_project(host, options, *job, scratch.path(), run) : "";
    if (options.full && !run.build.project_built) return run;
    choose_architectures(options, gpus, run.build);
    if (program.empty()) {
        scratch.write(std::string(test_source_name), embedded_file("kernels/smoke_test.cu"));
        const Invocation nvcc = plan_nvcc_build(host, scratch.path(), run.build);
        options.progress("building the test with CUDA " + run.build.toolkit.release);
        program = paths::resolve(scratch.path(), host.program_name(test_program_name));
        if (!run_build_step(host, options, nvcc, run, program)) return run;
    }
    run.build.succeeded = true;
    if (options.build_only) {
        run.verdict = {.outcome = Outcome::built, .message = "the test builds; it was not run"};
        return run;
    }
    const Invocation test = plan_test_run(host, options, run.build.toolkit, program);
    options.progress(options.sanitize ? "running it under compute-sanitizer" : "running it");
    const ProcessResult process = host.run(test);
    run.output = parse_test_output(process.output);
    run.verdict = judge_run(run.build, run.output, process, host, options.folder);
    return run;
}

} // namespace cudagen::smoke
