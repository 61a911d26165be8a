#include "support/text/strings.h"
#include "tests/helpers/fake_host.h"
#include "workflows/smoke/borrowed_options.h"
#include "workflows/smoke/verdict.h"

#include <gtest/gtest.h>

namespace cudagen::smoke {
namespace {

using testing::exited_with;
using Words = std::vector<std::string>;

const std::string on_h100 = "runtime: 13.0\ndriver: 13.0\ndevice: 0, 9.0, 81079 MiB, NVIDIA H100\npeak: 3352.3 GB/s\n";
const std::string all_checks = "pass: vector-add\npass: matrix-copy\npass: host-to-device, 49.6 GB/s\n"
                               "pass: device-to-host, 53.9 GB/s\npass: device-to-device, 2982.7 GB/s\n"
                               "pass: copy-kernel, 3005.0 GB/s\n";

Verdict verdict_on(const ProcessResult& process) {
    const testing::FakeHost host(false);
    return judge_run({.toolkit = {.version = Version{13, 0}}}, parse_test_output(process.output), process, host, "/");
}

TEST(SmokeVerdict, TellsTheCausesApart) {
    struct Case {
        ProcessResult process;
        Outcome outcome;
        std::string_view cause;
    };
    const std::vector<Case> cases{
        {exited_with(0, on_h100 + all_checks + "result: pass\n"), Outcome::pass, ""},
        {exited_with(77, "error: set-up, 35, cudaErrorInsufficientDriver, x\nresult: no-gpu\n"), Outcome::no_gpu,
         "no-driver"},
        {exited_with(1, "driver: 12.2\nerror: set-up, 35, cudaErrorInsufficientDriver, x\n"), Outcome::fail,
         "driver-too-old"},
        {exited_with(77, "driver: 13.0\nerror: set-up, 100, cudaErrorNoDevice, x\nresult: no-gpu\n"), Outcome::no_gpu,
         "no-device"},
        {exited_with(1, "driver: 13.0\nerror: set-up, 803, cudaErrorSystemDriverMismatch, x\n"), Outcome::fail,
         "cuda-error"},
        {exited_with(1, on_h100 + "error: vector-add, 209, cudaErrorNoKernelImageForDevice, x\n"), Outcome::fail,
         "no-kernel-image"},
        {exited_with(1, on_h100 + "error: vector-add, 222, cudaErrorUnsupportedPtxVersion, x\n"), Outcome::fail,
         "ptx-too-new"},
        {exited_with(1, on_h100 + "error: set-up, 2, cudaErrorMemoryAllocation, x\n"), Outcome::fail, "out-of-memory"},
        {exited_with(1, on_h100 + "wrong: vector-add, element 0 is 0 where the CPU has 1\n"), Outcome::fail,
         "wrong-result"},
        {{ProcessResult::End::timed_out, 0, on_h100}, Outcome::fail, "time-out"},
        {{ProcessResult::End::crashed, 11, on_h100 + all_checks}, Outcome::fail, "crash"},
        {exited_with(sanitizer_exit_code, on_h100 + all_checks + "result: pass\n"), Outcome::fail, "sanitizer"},
        // It never passes without having run.
        {exited_with(0, ""), Outcome::fail, "crash"},
        {exited_with(0, "result: pass\n"), Outcome::fail, "crash"},
        {exited_with(0, on_h100 + "pass: vector-add\nresult: pass\n"), Outcome::fail, "crash"},
        {exited_with(1, on_h100 + all_checks + on_h100 + "wrong: matrix-copy, x\n"), Outcome::fail, "wrong-result"},
    };
    for (const Case& expected : cases) {
        const Verdict verdict = verdict_on(expected.process);
        EXPECT_EQ(verdict.outcome, expected.outcome) << expected.process.output;
        EXPECT_EQ(verdict.cause, expected.cause) << expected.process.output;
    }
}

TEST(SmokeOutput, ReadsGpusAndRates) {
    const TestOutput output =
        parse_test_output("========= noise: 1\r\n" + replace_all(on_h100, "H100", "H100, PCIe") + all_checks);
    ASSERT_EQ(output.gpus.size(), 1U);
    EXPECT_EQ(output.gpus[0].gpu.name, "NVIDIA H100, PCIe");
    EXPECT_EQ(output.gpus[0].gpu.architecture, Architecture{90});
    EXPECT_EQ(output.gpus[0].peak_gigabytes_per_second, 3352.3);
    EXPECT_EQ(output.gpus[0].checks.back().gigabytes_per_second, 3005.0);
}

BorrowedOptions borrowed_from(Words options, bool windows) {
    options.insert(options.begin(), "nvcc");
    options.insert(options.end(),
                   {"-gencode=arch=compute_86,code=sm_86", "-I<CUDA_PATH>/include", "-c", "-o", "a.obj", "/a.cu"});
    return borrow_options(options, windows);
}

TEST(BorrowedOptions, KeepsWhatShapesTheCode) {
    const Words common{"-std=c++17",       "-O3",        "-G",          "-rdc=true",     "-use_fast_math",
                       "-maxrregcount=32", "-Xptxas=-v", "-DUSE_X=1.5", "-cudart=shared"};
    const Words gcc{"-Xcompiler=-fPIC", "-Xcompiler=-Wall", "-Xcompiler=-march=native"};
    const Words msvc{"-Xcompiler=/MDd", "-Xcompiler=/W4", "-Xcompiler=-EHsc", "-Xcompiler=/Zc:preprocessor",
                     "-D_WIN32_WINNT=0x0A00"};
    for (const bool windows : {false, true}) {
        EXPECT_EQ(borrowed_from(common, windows).kept, common);
        EXPECT_EQ(borrowed_from(common, windows).left_out, Words{});
        EXPECT_EQ(borrowed_from(windows ? msvc : gcc, windows).kept, windows ? msvc : gcc);
        EXPECT_EQ(borrowed_from(windows ? gcc : msvc, windows).left_out.front(), windows ? gcc.front() : msvc.front());
    }
}

TEST(BorrowedOptions, LeavesOutWhatCouldRunAProgramOrWriteAFile) {
    const Words options{"-run",
                        "--keep",
                        "-keep-dir=x",
                        "-odir=x",
                        "-MF=x",
                        "-time=x",
                        "-optf=x",
                        "-arbin=x",
                        "-ldir=x",
                        "-include=/x.h",
                        "-I/project",
                        "-DX=$(x)",
                        "-DX=`x`",
                        "-DX=a;x",
                        "-DX=a&x",
                        "-DX=%X%",
                        "-DX=a,Y",
                        "-DX=a x",
                        "-std=c++17;x",
                        "-Dcount=3",
                        "-DT",
                        "-Xcompiler=-wrapper",
                        "-Xcompiler=-fplugin=x",
                        "-Xcompiler=-Bx",
                        "-Xcompiler=-specs=x",
                        "-Xcompiler=-Wl,-Map=x",
                        "-Xcompiler=-O2,-Bx",
                        "-Xcompiler=@x",
                        "-Xcompiler=/Fox",
                        "-Xcompiler=/B1x",
                        "-Xcompiler=-MD x",
                        "-Xcompiler=;O2",
                        "-Xcompiler=-Werror",
                        "-Xcompiler=/WX",
                        "-Werror=all-warnings",
                        "-Xptxas=-ox",
                        "-Xlinker=-Map=x",
                        "other.cu"};
    for (const bool windows : {false, true})
        EXPECT_EQ(borrowed_from(options, windows).left_out, options);
    EXPECT_EQ(borrowed_from({"-ccbin=./mine"}, false).kept, Words{});
}

} // namespace
} // namespace cudagen::smoke
