// One libFuzzer program for every reader. CUDAGEN_FUZZ_TARGET names the one to feed.
#include "binary/reader.h"
#include "generator/templates/renderer.h"
#include "linter/reports/text_report.h"
#include "support/error.h"
#include "tests/helpers/example_tree.h"
#include "workflows/fix/fixer.h"
#include "workflows/inspect/inspection.h"
#include "workflows/logs/log_causes.h"
#include "workflows/show/show.h"

#include <cstdint>
#include <cstdlib>
#include <map>
#include <stdexcept>

namespace cudagen::testing {
namespace {

constexpr std::string_view cmake_start =
    "cmake_minimum_required(VERSION 3.24)\nproject(App CXX CUDA)\nadd_executable(app kernel.cu)\n";

/// Not an Error, so that it ends the run as a finding.
void require(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

/// Takes a file through the readers, every rule and the reports.
void lint_file(std::string_view beside, const std::string& name, std::string_view bytes) {
    ExampleTree tree(beside);
    tree.files.put("/tree/" + name, std::string(bytes));
    tree.read_options.jobs = tree.lint_options.jobs = 1;
    const Workspace& workspace = tree.read();
    const LintResult result = lint(workspace, tree.lint_options);
    const std::string report = text_report(result, {"/tree"}) + show::as_text(workspace, "/tree");
    require(report == printable(report, true), "a control character reaches the terminal");
}

void fuzz_decoding(std::string_view bytes) {
    const SourceFile file("/tree/file", std::string(bytes));
    require(is_valid_utf8(file.text()), "the decoded text is not UTF-8");
    require(file.byte_offset(file.text().size()) == bytes.size(), "the end of the text is not the end of the bytes");
    require(file.position(file.text().size()).line >= 1, "the last line has no number");
}

void fuzz_msbuild(std::string_view bytes) { lint_file("--- kernel.cu\n", "App.vcxproj", bytes); }

void fuzz_vcproj(std::string_view bytes) { lint_file("--- kernel.cu\n", "App.vcproj", bytes); }

void fuzz_solution(std::string_view bytes) {
    lint_file("--- App.vcxproj\n", bytes.starts_with('<') ? "App.slnx" : "App.sln", bytes);
}

void fuzz_cmake(std::string_view bytes) {
    lint_file("args: --configuration Debug|linux\n--- kernel.cu\n", "CMakeLists.txt", bytes);
}

void fuzz_make(std::string_view bytes) {
    lint_file("--- kernel.cu\n--- a/Makefile\nall: ; nvcc $(X) ../kernel.cu\n", "Makefile", bytes);
}

void fuzz_python(std::string_view bytes) { lint_file("--- kernel.cu\n--- src/ops.cpp\n", "setup.py", bytes); }

void fuzz_generator_expressions(std::string_view bytes) {
    const std::string argument = std::string("[==[").append(bytes).append("]==])\n");
    fuzz_cmake(std::string(cmake_start) + "target_compile_options(app PRIVATE " + argument +
               "target_link_libraries(app PRIVATE " + argument);
}

void fuzz_compile_commands(std::string_view bytes) { lint_file("--- kernel.cu\n", "compile_commands.json", bytes); }

void fuzz_source(std::string_view bytes) { lint_file("args: kernel.cu --toolkit 13.0\n", "kernel.cu", bytes); }

void fuzz_logs(std::string_view bytes) { read_log(decode(bytes, detect_encoding(bytes))); }

void fuzz_templates(std::string_view bytes) {
    const generator::TemplateValues values{{{"name", "A & \"B\" $(C);"}}, {{"rdc", true}, {"cmake", false}}};
    for (const char* path : {"a.cu", "a.vcxproj", "CMakeLists.txt", "a.json", "a.md"})
        generator::render(bytes, values, path);
}

/// The input is a whole Example, so that a fix meets projects and sources together.
void fuzz_fixes(std::string_view bytes) {
    ExampleTree tree(bytes);
    tree.read_options.jobs = tree.lint_options.jobs = 1;
    const LintJob job{tree.inputs, tree.read_options, tree.lint_options};
    const std::size_t failures = tree.read().failures.size();
    Session copy(tree.files, tree.inputs);
    fix_findings(job, {.unsafe = true}, copy);
    require(run_lint(job, copy.files()).workspace.failures.size() <= failures, "a fix broke a project");
}

/// Takes a file through the readers of binaries, their rules and the reports.
void inspect_file(const std::string& name, std::string_view bytes) {
    binary::MemoryBytes file(bytes);
    const inspect::Inspection inspection(binary::read_binary("/tree/" + name, file),
                                         {{{{80}}, {{120}}}, Version{12, 2}, parse_torch("2.9")});
    const std::string report = inspect::report_text(inspection, {"/tree"});
    require(report == printable(report, true), "a control character reaches the terminal");
    require(is_valid_utf8(inspect::report_json(inspection, "/tree").dump()), "the JSON is not UTF-8");
}

/// The first bytes pick the reader, so these targets differ mostly in their seeds.
void fuzz_binary(std::string_view bytes) { inspect_file("a.obj", bytes); }

void fuzz_device_code(std::string_view bytes) { inspect_file("a.ptx", bytes); }

using FuzzTarget = void (*)(std::string_view);

FuzzTarget chosen_target() {
    const std::map<std::string_view, FuzzTarget> targets{{"decoding", fuzz_decoding},
                                                         {"msbuild", fuzz_msbuild},
                                                         {"vcproj", fuzz_vcproj},
                                                         {"solution", fuzz_solution},
                                                         {"cmake", fuzz_cmake},
                                                         {"generator-expressions", fuzz_generator_expressions},
                                                         {"source", fuzz_source},
                                                         {"logs", fuzz_logs},
                                                         {"templates", fuzz_templates},
                                                         {"fixes", fuzz_fixes},
                                                         {"elf", fuzz_binary},
                                                         {"coff", fuzz_binary},
                                                         {"pe", fuzz_binary},
                                                         {"static-library", fuzz_binary},
                                                         {"zip", fuzz_binary},
                                                         {"device-code", fuzz_device_code},
                                                         {"compile-commands", fuzz_compile_commands},
                                                         {"make", fuzz_make},
                                                         {"python", fuzz_python}};
    const char* name = std::getenv("CUDAGEN_FUZZ_TARGET");
    require(name != nullptr && targets.contains(name), "CUDAGEN_FUZZ_TARGET must name a folder of tests/fuzz/seeds");
    return targets.at(name);
}

} // namespace
} // namespace cudagen::testing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto target = cudagen::testing::chosen_target();
    try {
        target({reinterpret_cast<const char*>(data), size});
    } catch (const cudagen::Error&) {
        // Refusing bad input with a message is what a reader should do.
        return 0;
    }
    return 0;
}
