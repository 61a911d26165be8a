#include "support/text/strings.h"
#include "workflows/logs/log_causes.h"

#include <gtest/gtest.h>

namespace cudagen::testing {
namespace {

using LogTool = Diagnostic::Tool;
using LogTopic = Diagnostic::Topic;

Diagnostic only_diagnostic(std::string_view log) {
    const ParsedLog parsed = parse_log(log);
    EXPECT_EQ(parsed.diagnostics.size(), 1U) << log;
    return parsed.diagnostics.empty() ? Diagnostic() : parsed.diagnostics.front();
}

std::string cause_ids(std::string_view log) {
    std::vector<std::string> ids;
    for (const LogCause& cause : read_log(log).causes)
        ids.emplace_back(cause.signature->id);
    return join(ids, " ");
}

std::string first_help(std::string_view log) {
    const LogReading reading = read_log(log);
    return reading.causes.empty() ? "" : reading.causes.front().help;
}

TEST(LogParser, ReadsThePlaceInEachCompilersForm) {
    for (const std::string_view line :
         {"C:/My (x86)/a.cu:12:7: error: bad", "C:/My (x86)/a.cu(12): error: bad", "C:/My (x86)/a.cu(12): error : bad",
          "3>C:/My (x86)/a.cu(12,7): error C2143: bad [C:/App.vcxproj]", "C:/My (x86)/a.cu:12:7: 错误：bad"}) {
        const Diagnostic diagnostic = only_diagnostic(line);
        EXPECT_EQ(diagnostic.tool, LogTool::compiler) << line;
        EXPECT_EQ(diagnostic.file, "C:/My (x86)/a.cu") << line;
        EXPECT_EQ(diagnostic.line, 12) << line;
        EXPECT_EQ(diagnostic.message, "bad") << line;
    }
}

TEST(LogParser, FindsTheMissingSymbolInAnyLanguage) {
    for (
        const std::string_view line :
        {"a.cpp:(.text+0x1): undefined reference to `cublasCreate_v2'",
         "a.cpp:(.text+0x1)：对‘cublasCreate_v2’未定义的引用",
         "a.cpp:(.text+0x1)\u00A0: référence indéfinie vers «\u00A0cublasCreate_v2\u00A0»",
         "a.cpp:(.text+0x1): неопределённая ссылка на «cublasCreate_v2»",
         "ld.lld: error: undefined symbol: cublasCreate_v2",
         "a.obj : error LNK2019: unresolved external symbol __imp__cublasCreate_v2@4 referenced in function _main",
         R"(a.obj : error LNK2019: Verweis auf nicht aufgelöstes externes Symbol "cublasCreate_v2" in Funktion "main")",
         "a.obj : error LNK2019: 无法解析的外部符号 cublasCreate_v2，函数 main 中引用了该符号"}) {
        const Diagnostic diagnostic = only_diagnostic(line);
        EXPECT_EQ(diagnostic.topic, LogTopic::missing_symbol) << line;
        EXPECT_EQ(diagnostic.name, "cublasCreate_v2") << line;
    }
}

TEST(LogParser, DropsWhatServicesPutAroundALine) {
    const std::string error = "nvcc fatal   : Unsupported gpu architecture 'compute_30'";
    for (const std::string_view prefix :
         {"2026-01-02T03:04:05.1234567Z ", "#12 3.456 ", "[2026-01-02T03:04:05.123Z] #7 0.5 ", "[build] ", "  12>",
          "[ 10%] Building\r", "\x1b]8;;file:///a\a\x1b[1;31m"})
        EXPECT_EQ(only_diagnostic(std::string(prefix) + error).shown.text, error) << prefix;
}

TEST(LogParser, JoinsLinesThatAConsoleWrapped) {
    const std::string line =
        R"(C:\Users\Someone\source\repos\ParallelHomework\ParallelHomework\ParallelHomework.vcxproj(33,5): error )"
        R"(MSB4019: The imported project "C:\Program Files\Microsoft Visual Studio\2022\Community\MSBuild\Microsoft)"
        R"(\VC\v170\BuildCustomizations\CUDA 11.2.props" was not found.)";
    for (const std::size_t width : {79U, 80U, 100U, 119U, 120U}) {
        std::string log;
        for (std::size_t at = 0; at < line.size(); at += width)
            log += line.substr(at, width) + "\r\n";
        EXPECT_EQ(only_diagnostic(log).shown.text, line) << width;
    }
}

TEST(LogParser, GivesEachErrorItsOwnCommandInAParallelBuild) {
    const ParsedLog log = parse_log("g++ -o tool tool.o\nnvcc -c a.cu\ncd /b && /usr/bin/nvcc -c b.cu\n"
                                    "a.cu(1): error: bad\n/usr/bin/ld: cannot find -lx\n");
    ASSERT_EQ(log.diagnostics.size(), 2U);
    EXPECT_EQ(*log.diagnostics[0].command, "nvcc -c a.cu");
    EXPECT_EQ(*log.diagnostics[1].command, "g++ -o tool tool.o");
}

TEST(LogParser, FindsTheCompilersErrorInsideCMakes) {
    EXPECT_EQ(cause_ids("CMake Error at CMakeDetermineCompilerId.cmake:739 (message):\n"
                        "  Compiling the CUDA compiler identification source file\n"
                        "  \"CMakeCUDACompilerId.cu\" failed.\n\n"
                        "  /usr/local/cuda/include/crt/host_config.h:132:2: error: #error -- unsupported\n"
                        "  GNU version! gcc versions later than 11 are not supported!\n"),
              "host-compiler-too-new");
}

TEST(LogOrder, QuotedSourceAndWarningsAreNoCause) {
    EXPECT_EQ(cause_ids("a.cu(3): warning #177-D: variable \"n\" was declared but never referenced\n"
                        "  int n = puts(\"error: no CUDA-capable device\");\n      ^\n"
                        "a.cu(4): warning #20011-D: calling a __host__ function(\"f\") is not allowed\n"),
              "");
}

TEST(LogOrder, AnUnknownErrorLeadsALaterCauseAndAWarning) {
    const LogReading reading = read_log("a.cu.obj : warning LNK4042: object specified more than once\n"
                                        "a.cpp:1:1: error: expected ';'\n"
                                        "b.cpp:1:10: fatal error: cuda_runtime.h: No such file or directory\n");
    ASSERT_TRUE(reading.other_error);
    EXPECT_EQ(reading.other_error->number, 2U);
    ASSERT_EQ(reading.causes.size(), 2U);
    EXPECT_EQ(reading.causes[0].signature->id, "toolkit-header-missing");
    EXPECT_FALSE(reading.causes[1].stops_the_build());
}

TEST(LogOrder, AFailureWithoutAMessageIsNotClean) {
    EXPECT_TRUE(read_log("make: *** [Makefile:3: all] Error 2").other_error);
    EXPECT_TRUE(read_log("Segmentation fault (core dumped)").other_error);
}

TEST(LogRemedies, FitTheBuildSystem) {
    const std::string error = "a.cpp:(.text+0x1): undefined reference to `cuInit'\n";
    EXPECT_PRED2(contains, first_help(error), "-lcuda at the end");
    EXPECT_PRED2(contains, first_help("[ 50%] Building CXX object CMakeFiles/app.dir/a.o\n" + error),
                 "target_link_libraries(app PRIVATE CUDA::cuda_driver)");
    EXPECT_PRED2(contains, first_help("a.obj : error LNK2019: unresolved external symbol cuInit [C:\\A.vcxproj]"),
                 "cuda.lib");
}

TEST(LogRemedies, DoNotAdviseWhatTheCommandAlreadyDoes) {
    EXPECT_PRED2(contains,
                 first_help("g++ -I/usr/local/cuda/include -c a.cpp\n"
                            "a.cpp:1:10: fatal error: cuda_runtime.h: No such file or directory"),
                 "Correct that path");
}

TEST(LogLookUp, KnowsCodesAndIds) {
    EXPECT_EQ(signatures_named("msb3721").at(0)->id, "nvcc-failed");
    EXPECT_GT(signatures_named("LNK2019").size(), 3U);
    EXPECT_EQ(signatures_named("no-kernel-image").size(), 1U);
    EXPECT_TRUE(signatures_named("MSB9999").empty());
    EXPECT_TRUE(signatures_named("error").empty());
}

} // namespace
} // namespace cudagen::testing
