// From the bytes of files to findings: the verdicts, and the rules on binaries.
#include "binary/reader.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "tests/helpers/made_binaries.h"
#include "workflows/inspect/inspection.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace cudagen::testing {
namespace {

using binary::Verdict;
using made::container;

/// As if each file were named on the command line.
binary::Inventory inventory_of(const made::Parts& files) {
    binary::Inventory all;
    for (const auto& [name, content] : files) {
        binary::MemoryBytes bytes(content);
        const binary::Inventory one = binary::read_binary("/" + name, bytes);
        all.binaries.insert(all.binaries.end(), one.binaries.begin(), one.binaries.end());
        all.unreadable.insert(all.unreadable.end(), one.unreadable.begin(), one.unreadable.end());
    }
    return all;
}

BinaryOptions on_gpu(int number, std::optional<Version> driver = {}) { return {{{{number}}}, driver}; }

/// Such as "error binary-misses-gpu /a.so".
std::string findings_in(const made::Parts& files, const BinaryOptions& options = {}) {
    const inspect::Inspection inspection(inventory_of(files), options);
    EXPECT_FALSE(inspection.artifacts.empty());
    const auto line = [](const Finding& finding) {
        return fmt::format("{} {} {}", name_of(finding.severity), finding.rule->name, finding.where.file->path());
    };
    return join(transformed(inspection.result.findings, line), "; ");
}

std::string report_on(const made::Parts& files, const BinaryOptions& options = {}) {
    return inspect::report_text({inventory_of(files), options}, {"/"});
}

std::string library_of(const std::string& code, const std::vector<std::string>& needed = {}) {
    return made::elf_library({{".nv_fatbin", code}}, needed);
}

std::string object_for(std::string_view codes, const made::ContainerOptions& options = {}) {
    return made::elf_object({{".nv_fatbin", container(codes, options)}});
}

std::string object_with(std::string_view directives, int bits = 64) {
    return made::coff_object({{".drectve", std::string(directives)}}, bits);
}

/// What the device link made, and what went into it.
std::string device_linked(std::string_view result, std::string_view inputs) {
    const std::string wrapper = std::string("\xB1\x43\x62\x46\x02", 5) + std::string(19, '\0');
    return made::elf_library(
        {{".nv_fatbin", container(result)}, {"__nv_relfatbin", container(inputs)}, {".nvFatBinSegment", wrapper}});
}

TEST(Verdicts, FollowTheRulesOfCompatibility) {
    struct Row {
        const char* codes;
        int gpu;
        Verdict verdict;
    };
    for (const Row& row : std::initializer_list<Row>{{"sm_80", 86, Verdict::runs},
                                                     {"sm_86", 80, Verdict::fails},
                                                     {"sm_89", 90, Verdict::fails},
                                                     {"sm_75 compute_75", 120, Verdict::runs_from_ptx},
                                                     {"sm_100 compute_100", 90, Verdict::fails},
                                                     {"sm_90a", 90, Verdict::runs},
                                                     {"compute_90a", 100, Verdict::fails},
                                                     {"sm_100a", 103, Verdict::fails},
                                                     {"sm_100f", 103, Verdict::runs},
                                                     {"compute_100f", 103, Verdict::runs_from_ptx},
                                                     {"sm_100f compute_100f", 120, Verdict::fails}}) {
        const binary::Inventory inventory = inventory_of({{"a.fatbin", container(row.codes)}});
        EXPECT_EQ(coverage_of(binary::artifacts_of(inventory).at(0), {row.gpu}, {}).verdict(), row.verdict)
            << row.codes << " on " << row.gpu;
    }
}

TEST(Verdicts, TheStubNeitherHelpsNorHarms) {
    const made::Parts files{{"a.so", library_of(container("sm_75", {.kernel = ""}) + container("sm_90"))}};
    EXPECT_EQ(findings_in(files, on_gpu(90)), "");
    EXPECT_EQ(findings_in(files, on_gpu(75)), "error binary-misses-gpu /a.so");
}

TEST(Verdicts, OneObjectForTooFewGpusIsNamed) {
    const made::Parts files{
        {"k.a", made::static_library({{"all.o", object_for("sm_80 sm_90")}, {"few.o", object_for("sm_80")}})}};
    EXPECT_EQ(findings_in(files, on_gpu(90)), "error binary-misses-gpu /k.a/few.o");
    EXPECT_EQ(findings_in(files, on_gpu(80)), "");
}

TEST(Verdicts, APartForOneGenerationIsNoError) {
    const std::string general = container("sm_80 sm_90");
    EXPECT_EQ(findings_in({{"a.so", library_of(general + container("sm_90a"))}}, on_gpu(80)),
              "note binary-misses-gpu /a.so");
    EXPECT_EQ(findings_in({{"a.so", library_of(general + container("sm_80", {.kernel = "gemm_sm80"}))}}, on_gpu(90)),
              "note binary-misses-gpu /a.so");
    EXPECT_EQ(findings_in({{"a.so", library_of(general + container("sm_90"))}}, on_gpu(80)),
              "warning binary-misses-gpu /a.so");
}

TEST(Verdicts, AWheelMayHaveAFileForEachGeneration) {
    const made::Parts files{{"a.whl", made::zip({{"ext_sm80.so", library_of(container("sm_80"))},
                                                 {"ext_sm90.so", library_of(container("sm_90"))}})}};
    EXPECT_EQ(findings_in(files, on_gpu(90)), "warning binary-misses-gpu /a.whl/ext_sm80.so");
    EXPECT_TRUE(findings_in(files, on_gpu(75)).starts_with("error"));
}

TEST(Verdicts, TheDriverLinksRelocatablePtxAgain) {
    EXPECT_EQ(findings_in({{"a.so", device_linked("sm_75", "sm_75 compute_75")}}, on_gpu(90)),
              "note binary-runs-from-ptx /a.so");
    EXPECT_TRUE(contains(report_on({{"a.so", device_linked("sm_75", "sm_75")}}, on_gpu(90)), "named symbol not found"));
}

TEST(Verdicts, AdaIsTheLastToRun32Bits) {
    const made::Parts files{{"a.dll", made::dll({{".nv_fatb", container("sm_89 compute_89")}}, {}, 32)}};
    EXPECT_EQ(findings_in(files, on_gpu(89)), "");
    EXPECT_EQ(findings_in(files, on_gpu(120)), "error binary-misses-gpu /a.dll");
}

TEST(Verdicts, PtxNeedsADriverAsNewAsItsToolkit) {
    const made::Parts files{{"a.so", library_of(container("sm_80 compute_80"))}};
    EXPECT_EQ(findings_in(files, on_gpu(90, {{12, 4}})), "note binary-runs-from-ptx /a.so");
    EXPECT_EQ(findings_in(files, on_gpu(90, {{12, 2}})), "error binary-needs-newer-driver /a.so");
    EXPECT_EQ(findings_in(files, on_gpu(80, {{12, 2}})), "");
    EXPECT_EQ(findings_in(files, on_gpu(80, {{11, 8}})), "error binary-needs-newer-driver /a.so");
    EXPECT_EQ(findings_in(files, {.driver = {{12, 2}}}), "note binary-needs-newer-driver /a.so");
}

TEST(BinaryRules, BitnessWithinALinkAndBesideADll) {
    EXPECT_EQ(findings_in({{"a.obj", object_with("")}, {"b.obj", object_with("")}, {"c.obj", object_with("", 32)}}),
              "error binary-bitness-mismatch /c.obj");
    const auto beside = [](int bits) {
        return findings_in({{"a.dll", made::dll({}, {"UTIL.dll"})}, {"util.dll", made::dll({}, {}, bits)}});
    };
    EXPECT_EQ(beside(32), "warning binary-bitness-mismatch /a.dll");
    EXPECT_EQ(beside(64), "");
    EXPECT_EQ(findings_in({{"a.zip", made::zip({{"x64/a.obj", object_with("")}, {"x86/a.obj", object_with("", 32)}})}}),
              "");
}

TEST(BinaryRules, CRuntimesAreAnErrorOnlyWhereTheLinkerRefuses) {
    const auto linked = [](std::string_view one, std::string_view other) {
        return findings_in({{"a.obj", object_with(one)}, {"b.obj", object_with(other)}});
    };
    constexpr std::string_view shared = "/FAILIFMISMATCH:RuntimeLibrary=MD_DynamicRelease";
    EXPECT_EQ(linked(shared, "/FAILIFMISMATCH:RuntimeLibrary=MT_StaticRelease"),
              "error binary-c-runtime-mismatch /b.obj");
    EXPECT_EQ(linked(shared, "/DEFAULTLIB:LIBCMT"), "warning binary-c-runtime-mismatch /b.obj");
    EXPECT_EQ(linked(shared, "/DEFAULTLIB:MSVCRT"), "");
    EXPECT_EQ(linked(shared, "/DEFAULTLIB:uuid.lib"), "");
    EXPECT_EQ(linked("/FAILIFMISMATCH:_ITERATOR_DEBUG_LEVEL=0", "/FAILIFMISMATCH:_ITERATOR_DEBUG_LEVEL=2"),
              "error binary-c-runtime-mismatch /b.obj");
}

TEST(BinaryRules, TwoCudaRuntimesInAWheelUnlessTheNamesSaySo) {
    const std::string old_one = library_of("", {"libcudart.so.12"});
    const std::string new_one = library_of("", {"libcudart.so.13"});
    EXPECT_EQ(findings_in({{"a.whl", made::zip({{"a.so", old_one}, {"b.so", new_one}})}}),
              "warning binary-mixed-runtimes /a.whl");
    EXPECT_EQ(findings_in({{"a.whl", made::zip({{"cu12/a.so", old_one}, {"cu13/a.so", new_one}})}}), "");
    EXPECT_EQ(findings_in({{"a.so", library_of("", {"libcudart.so.13", "libcublas.so.12"})}}),
              "warning binary-mixed-runtimes /a.so");
}

TEST(BinaryRules, DebugCodeIsAWarningOnlyInARelease) {
    const std::string debug = library_of(container("sm_80", {.debug = true}));
    EXPECT_EQ(findings_in({{"a.whl", made::zip({{"a.so", debug}})}}), "warning binary-debug-in-release /a.whl/a.so");
    EXPECT_EQ(findings_in({{"x64/Release/a.so", debug}}), "warning binary-debug-in-release /x64/Release/a.so");
    EXPECT_EQ(findings_in({{"a.so", debug}}), "note binary-debug-in-release /a.so");
    EXPECT_EQ(findings_in({{"release/build-debug/a.so", debug}}), "");
}

TEST(BinaryRules, TheRuntimeMustBeThatOfTorch) {
    const auto with_torch = [](const char* torch, const std::vector<std::string>& needed) {
        return findings_in({{"a.so", library_of("", needed)}}, {.torch = parse_torch(torch)});
    };
    EXPECT_EQ(with_torch("2.9+cu130", {"libc10.so", "libcudart.so.12"}), "error binary-torch-mismatch /a.so");
    EXPECT_EQ(with_torch("2.9+cu130", {"libcudart.so.12"}), "warning binary-torch-mismatch /a.so");
    EXPECT_EQ(with_torch("2.9", {"libc10.so", "libcudart.so.12"}), "note binary-torch-mismatch /a.so");
    EXPECT_EQ(with_torch("2.9+cu128", {"libc10.so", "libcudart.so.12"}), "");
}

TEST(InspectReport, NamesFromFilesStayText) {
    const std::string library = library_of(container("sm_80", {.kernel = "\x1B[2J"}) + container("sm_90"), {"\x1B]0;"});
    const std::string report = report_on({{"a.whl", made::zip({{"\x1B[31m\n.so", library}})}}, on_gpu(90));
    EXPECT_TRUE(contains(report, "binary-misses-gpu"));
    EXPECT_EQ(report, printable(report, true));
}

TEST(InspectReport, NeverCallsCleanWhatItCouldNotJudge) {
    std::string unknown = container("sm_80");
    made::put(unknown, 16, 2, 8);
    const std::string report = report_on({{"lto.o", made::elf_object({{"__nv_relfatbin", unknown}})}}, on_gpu(90));
    EXPECT_TRUE(contains(report, "not fully checked")) << report;
    EXPECT_FALSE(contains(report, "no faults found"));
}

} // namespace
} // namespace cudagen::testing
