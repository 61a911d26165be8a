#include "workflows/smoke/verdict.h"

#include "machine/descriptions.h"
#include "support/collections.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"
#include "toolkit/drivers.h"
#include "toolkit/toolkits.h"
#include "workflows/logs/log_causes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace cudagen::smoke {
namespace {

/// How many checks kernels/smoke_test.cu runs on each GPU.
constexpr std::size_t checks_per_gpu = 6;

/// The last field takes the rest, commas and all; missing ones are empty.
std::vector<std::string> fields_of(std::string_view text, std::size_t count) {
    std::vector<std::string> fields;
    while (fields.size() < count) {
        const std::size_t end = fields.size() + 1 == count ? text.size() : std::min(text.find(','), text.size());
        fields.emplace_back(trim(text.substr(0, end)));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return fields;
}

std::optional<double> leading_number(const std::string& text) {
    const double number = std::strtod(text.c_str(), nullptr);
    return number > 0 && number < 1e12 ? std::optional(number) : std::nullopt;
}

Gpu gpu_from(std::string_view text) {
    const auto fields = fields_of(text, 4);
    return {.index = parse_int(fields[0]).value_or(0),
            .name = fields[3],
            .architecture = Architecture::parse(replace_all(fields[1], ".", "")).value_or(Architecture{}),
            .memory_mib = static_cast<std::uint64_t>(leading_number(fields[2]).value_or(0))};
}

void add_fault(TestOutput& output, TestFault fault) {
    if (output.gpus.empty()) {
        output.fault = std::move(fault);
        return;
    }
    output.gpus.back().checks.push_back({fault.check, false});
    output.gpus.back().fault = std::move(fault);
}

Verdict failure(std::string cause, std::string message, std::string help) {
    return {Outcome::fail, std::move(cause), std::move(message), std::move(help)};
}

std::string last_lines(std::string_view output) {
    constexpr std::ptrdiff_t most = 25;
    const auto lines = split_words(output, "\r\n");
    return join({lines.end() - std::min(std::ssize(lines), most), lines.end()}, "\n");
}

/// "CMakeLists.txt:4 builds only 75-real".
std::string what_is_built(const Build& build, std::string_view folder) {
    const Architectures& architectures = build.architectures;
    std::vector<std::string> codes;
    std::vector<std::string> as_written;
    for (const ArchitectureEntry& entry : architectures.entries) {
        if (!entry.certain) continue;
        add_unique(codes, entry.code.str());
        const std::string_view text = entry.origin.is_written() ? text_of(entry.origin.span) : "";
        // The text may be a variable's name or a whole command, which would not tell what is built.
        const bool tells = contains(text, entry.code.architecture.str()) && text.size() < 60 && !contains(text, "\n");
        add_unique(as_written, tells ? text : entry.code.str());
    }
    if (codes.empty()) return "nvcc's default architecture does not cover it";
    if (architectures.origin.kind == Origin::Kind::command_line)
        return fmt::format("the command line asks only for {}", join_in_words(codes));
    const Origin& first = architectures.entries.front().origin;
    const Span& place = first.is_written() ? first.span : architectures.origin.span;
    if (!place) return fmt::format("the test was built only for {}", join_in_words(codes));
    return first.is_written()
               ? fmt::format("{} builds only {}", describe_place(place, folder), join_in_words(as_written))
               : fmt::format("{} leaves the default, which builds only {}", describe_place(place, folder),
                             join_in_words(codes));
}

std::string advice_to_build_for(const Gpu& gpu, Version toolkit) {
    const Toolkit* facts = find_toolkit(toolkit);
    if (facts == nullptr || facts->supports(gpu.architecture))
        return fmt::format("add architecture {} to the build", gpu.architecture.str());
    return fmt::format("CUDA {} has no machine code for this GPU; {}", toolkit.str(),
                       advice_on_toolkit_for(gpu.architecture));
}

Verdict judge_gpu_fault(const Build& build, const TestOutput& output, const TestedGpu& tested, bool windows,
                        std::string_view folder) {
    const TestFault& fault = *tested.fault;
    const Version toolkit = *build.toolkit.version;
    const std::string gpu = fmt::format("this {} is {}", tested.gpu.name, tested.gpu.architecture.capability());
    if (fault.cuda_error.empty())
        return failure("wrong-result", fmt::format("{} gave a wrong result: {}", fault.check, fault.description),
                       "run it again with --sanitize; if that finds nothing, suspect the card's memory, an overclock "
                       "or the driver");
    if (is_one_of(fault.cuda_error, {"cudaErrorNoKernelImageForDevice", "cudaErrorInvalidDeviceFunction"}))
        return failure("no-kernel-image",
                       fmt::format("the GPU got no code that it can run: {}; {}", gpu, what_is_built(build, folder)),
                       advice_to_build_for(tested.gpu, toolkit));
    if (fault.cuda_error == "cudaErrorUnsupportedPtxVersion")
        return failure("ptx-too-new",
                       fmt::format("the driver knows CUDA {} and cannot compile PTX from CUDA {}, and there is no "
                                   "machine code: {}; {}",
                                   output.driver.value_or(Version{}).str(), toolkit.str(), gpu,
                                   what_is_built(build, folder)),
                       fmt::format("{}, or {}", advice_to_update_driver(toolkit, windows),
                                   advice_to_build_for(tested.gpu, toolkit)));
    if (fault.cuda_error == "cudaErrorMemoryAllocation")
        return failure("out-of-memory",
                       fmt::format("{} is out of memory, though the test needs only about 10 MiB", tested.gpu.name),
                       "end the programs that nvidia-smi shows on it");
    if (fault.cuda_error == "cudaErrorLaunchTimeout")
        return failure("time-out", fmt::format("the display's watchdog stopped {}", fault.check),
                       "end other programs that use the GPU, and try again");
    return failure("cuda-error", fmt::format("{} failed on {}: {}", fault.check, tested.gpu.name, fault.description),
                   "run 'cudagen doctor'");
}

Verdict judge_start_fault(const Build& build, const TestOutput& output, const Host& host) {
    const Version toolkit = *build.toolkit.version;
    const TestFault fault = output.fault.value_or(TestFault{});
    if (!output.driver)
        return {Outcome::no_gpu, "no-driver",
                fault.cuda_error == "cudaErrorStubLibrary"
                    ? "there is no GPU to run on: the toolkit's stub stands in for NVIDIA's driver"
                    : "there is no GPU to run on: NVIDIA's driver is not installed",
                "run 'cudagen doctor'; --build-only needs no GPU"};
    if (!output.fault || fault.cuda_error == "cudaErrorNoDevice")
        return {Outcome::no_gpu, "no-device", "there is no GPU to run on: the driver sees no device",
                advice_on_no_device(host)};
    if (fault.cuda_error == "cudaErrorInsufficientDriver")
        return failure("driver-too-old",
                       fmt::format("the driver is too old: it knows CUDA {}, and the test was built with {}",
                                   output.driver->str(), toolkit.str()),
                       fmt::format("{}, or use a toolkit up to {}", advice_to_update_driver(toolkit, host.is_windows()),
                                   output.driver->str()));
    return failure("cuda-error", "CUDA does not start: " + fault.description, "run 'cudagen doctor'");
}

Verdict judge_unexplained_end(const ProcessResult& process) {
    Verdict verdict = failure("crash", "the test program " + process.describe_end() + " before it had finished",
                              "run 'cudagen doctor'");
    if (process.end == ProcessResult::End::timed_out)
        verdict = failure("time-out", "the test program " + process.describe_end(),
                          "see with nvidia-smi whether the GPU is busy or hangs, or allow more with --timeout");
    if (process.end == ProcessResult::End::not_started)
        return failure("crash", "the test program " + process.describe_end(),
                       "check that programs may run from the folder for temporary files");
    if (process.end == ProcessResult::End::exited && process.code == sanitizer_exit_code)
        verdict = failure("sanitizer", "compute-sanitizer reported errors", "read its report above");
    verdict.tool_output = last_lines(process.output);
    return verdict;
}

} // namespace

TestOutput parse_test_output(std::string_view text) {
    TestOutput output;
    for (const auto line : split_words(text, "\r\n")) {
        const std::string_view label = line.substr(0, line.find(": "));
        const std::string_view rest = line.substr(std::min(label.size() + 2, line.size()));
        if (label == "driver") {
            output.driver = Version::parse(rest);
        } else if (label == "device") {
            output.gpus.push_back({gpu_from(rest)});
        } else if (label == "error") {
            const auto fields = fields_of(rest, 4);
            add_fault(output, {fields[0], fields[2], fields[3]});
        } else if (label == "wrong") {
            const auto fields = fields_of(rest, 2);
            add_fault(output, {fields[0], "", fields[1]});
        } else if (label == "peak" && !output.gpus.empty()) {
            output.gpus.back().peak_gigabytes_per_second = leading_number(std::string(rest));
        } else if (label == "pass" && !output.gpus.empty()) {
            const auto fields = fields_of(rest, 2);
            output.gpus.back().checks.push_back({fields[0], true, leading_number(fields[1])});
        }
    }
    return output;
}

Verdict judge_failed_build(std::string_view tool, const ProcessResult& process) {
    const bool timed_out = process.end == ProcessResult::End::timed_out;
    Verdict verdict =
        failure(timed_out ? "time-out" : "build-failed",
                fmt::format("{} {}", tool, process.succeeded() ? "made no program" : process.describe_end()),
                timed_out ? "allow more with --timeout" : "run 'cudagen doctor'");
    if (process.end != ProcessResult::End::not_started) verdict.tool_output = last_lines(process.output);
    const LogReading reading = read_log(process.output);
    if (!timed_out && !reading.causes.empty()) {
        const LogCause& cause = reading.causes.front();
        verdict.message = fmt::format("{} could not build it. {}", tool, cause.message);
        verdict.help = cause.help;
        if (!contains(verdict.tool_output, cause.line.text))
            verdict.tool_output = cause.line.text + "\n[...]\n" + verdict.tool_output;
    }
    return verdict;
}

Verdict judge_run(const Build& build, const TestOutput& output, const ProcessResult& process, const Host& host,
                  std::string_view folder) {
    if (const TestedGpu* faulty =
            first_where(output.gpus, [](const TestedGpu& gpu) { return gpu.fault.has_value(); })) {
        Verdict verdict = judge_gpu_fault(build, output, *faulty, host.is_windows(), folder);
        verdict.cuda_error = faulty->fault->cuda_error;
        return verdict;
    }
    if (output.fault || contains(process.output, "result: no-gpu")) {
        Verdict verdict = judge_start_fault(build, output, host);
        if (output.fault) verdict.cuda_error = output.fault->cuda_error;
        return verdict;
    }
    const bool ran_everything = !output.gpus.empty() && std::ranges::all_of(output.gpus, [](const TestedGpu& gpu) {
        return gpu.checks.size() >= checks_per_gpu;
    });
    if (!process.succeeded() || !ran_everything) return judge_unexplained_end(process);
    return {.outcome = Outcome::pass,
            .message = fmt::format("the kernels ran on {}, and every value matches the CPU's",
                                   output.gpus.size() == 1 ? output.gpus.front().gpu.name
                                                           : count_of(output.gpus.size(), "GPU"))};
}

} // namespace cudagen::smoke
