#pragma once

#include "linter/reports/text_report.h"
#include "machine/installed_toolkits.h"
#include "support/text/json.h"
#include "workflows/lint/lint_job.h"

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cudagen::smoke {

struct Options {
    /// Built in place of the project's architectures; empty to keep those.
    std::vector<WantedGpu> architectures;
    /// The toolkit that the user asked for, which no other may replace.
    std::optional<Version> toolkit;
    /// Nothing for every GPU.
    std::optional<int> device;
    bool build_only = false;
    /// Go through the project's build system.
    bool full = false;
    bool sanitize = false;
    /// For each program that is run; nothing for limits that suit each.
    std::optional<std::chrono::seconds> time_limit;
    /// Paths in messages are as seen from here.
    std::string folder;
    /// Is told of each step that may take a while.
    std::function<void(const std::string&)> progress = [](const std::string&) {};
};

/// The source whose settings the smoke test is built with. It points into a workspace.
struct Subject {
    const Project* project = nullptr;
    const Configuration* configuration = nullptr;
    const Target* target = nullptr;
    const Source* source = nullptr;
};

struct Check {
    std::string name;
    bool passed = false;
    std::optional<double> gigabytes_per_second;
};

/// What the test program said of the first thing that went wrong.
struct TestFault {
    std::string check;
    /// Such as "cudaErrorNoDevice"; empty for a wrong value.
    std::string cuda_error;
    std::string description;
};

struct TestedGpu {
    Gpu gpu;
    std::optional<double> peak_gigabytes_per_second;
    std::vector<Check> checks;
    std::optional<TestFault> fault;
};

/// What the test program printed.
struct TestOutput {
    /// The newest CUDA version that the driver knows; nothing without a driver.
    std::optional<Version> driver;
    /// One that came before any GPU was reached.
    std::optional<TestFault> fault;
    std::vector<TestedGpu> gpus;
};

enum class Outcome { pass, fail, no_gpu, built };

struct Verdict {
    Outcome outcome = Outcome::fail;
    /// A stable name such as "no-kernel-image"; empty if nothing went wrong.
    std::string cause;
    std::string message;
    std::string help;
    std::string cuda_error;
    /// The failed tool's own words, where they help.
    std::string tool_output;
};

/// What was built, and how.
struct Build {
    InstalledToolkit toolkit;
    std::optional<Subject> subject;
    /// Whether the project's own build system ran, and built the project.
    bool project_built = false;
    /// Whether there is a test program to run.
    bool succeeded = false;
    Architectures architectures;
    /// The program and its arguments.
    std::vector<std::string> command;
    /// Where the test differs from the project's build, a sentence each.
    std::vector<std::string> notes;
};

struct Run {
    Build build;
    Driver driver;
    TestOutput output;
    Verdict verdict;
    /// The lint errors of the project.
    std::vector<Finding> findings;
    /// Owns what the build and the findings point into.
    std::optional<LintRun> project;
};

/// Builds the smoke test in a scratch folder, with the settings of the job's project if there is one, and runs it.
/// Throws an Error if it cannot be tried at all.
Run run_smoke_test(const Host& host, const Options& options, std::optional<LintJob> job);

/// Safe to print on a terminal.
std::string report_text(const Run& run, const Host& host, const TextStyle& style);
Json report_json(const Run& run, std::string_view folder);

} // namespace cudagen::smoke
