#include "support/error.h"
#include "toolkit/gpus.h"
#include "toolkit/host_compilers.h"
#include "toolkit/libraries.h"
#include "toolkit/nvcc_options.h"
#include "toolkit/toolkit_path.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace cudagen {
namespace {

TEST(Toolkits, EveryRowIsConsistent) {
    EXPECT_TRUE(std::ranges::is_sorted(toolkits(), {}, &Toolkit::version));
    for (const Toolkit& toolkit : toolkits()) {
        SCOPED_TRACE(toolkit.version.str());
        EXPECT_TRUE(std::ranges::is_sorted(toolkit.architectures));
        EXPECT_TRUE(toolkit.supports(toolkit.default_architecture));
        EXPECT_EQ(toolset_fit(toolkit, newest_toolset_for(toolkit)), Fit::yes);
        for (const Architecture architecture : toolkit.architectures)
            EXPECT_NE(generation_name(architecture), "");
    }
}

TEST(Toolkits, OnlyVersionsNewerThanTheTableMayBeUnknown) {
    EXPECT_EQ(parse_toolkit_version("v12.4.1"), (Version{12, 4}));
    EXPECT_EQ(parse_toolkit_version("40.0"), (Version{40, 0}));
    EXPECT_THROW(parse_toolkit_version("12.7"), Error);
    EXPECT_THROW(parse_toolkit_version("latest"), Error);
}

TEST(Toolkits, ToolsetsFit) {
    const auto fit = [](Version version, std::string_view name) {
        return toolset_fit(*find_toolkit(version), *find_toolset(name));
    };
    EXPECT_EQ(fit({11, 8}, "v143"), Fit::depends_on_update);
    EXPECT_EQ(fit({11, 5}, "v143"), Fit::no);
    EXPECT_EQ(fit({13, 1}, "v145"), Fit::no);
    EXPECT_EQ(fit({13, 2}, "v145"), Fit::yes);
    EXPECT_EQ(fit({8, 0}, "V140_xp"), Fit::yes);
    EXPECT_EQ(newest_toolkit_for(find_toolset("v141")).version, (Version{12, 8}));
}

TEST(Architectures, WhatRunsWhere) {
    const std::vector<std::tuple<std::string_view, int, bool>> cases{
        {"sm_86", 89, true},          {"sm_89", 86, false},  {"sm_89", 90, false},        {"compute_75", 120, true},
        {"compute_100", 90, false},   {"sm_90a", 90, true},  {"compute_90a", 100, false}, {"sm_100f", 103, true},
        {"compute_100f", 120, false}, {"sm_100", 120, false}};
    for (const auto& [code, gpu, runs] : cases)
        EXPECT_EQ(GpuCode::parse(code).value().runs_on({gpu}), runs) << code << " on " << gpu;
}

TEST(Gpus, NumbersAndNames) {
    const std::vector<std::pair<std::string_view, std::string_view>> cases{{"86", "86"},
                                                                           {"8.6", "86"},
                                                                           {"SM_86", "86"},
                                                                           {"90a", "90a"},
                                                                           {"12.0", "120"},
                                                                           {"130", "130"},
                                                                           {"rtx4090", "89"},
                                                                           {"NVIDIA GeForce RTX 3060 Laptop GPU", "86"},
                                                                           {"RTX 4070 Ti SUPER", "89"},
                                                                           {"NVIDIA H100 80GB HBM3", "90"},
                                                                           {"A100-SXM4-40GB", "80"},
                                                                           {"Tesla T4", "75"},
                                                                           {"A6000", "86"},
                                                                           {"1080", "61"},
                                                                           {"970", "52"},
                                                                           {"Jetson Orin Nano", "87"}};
    for (const auto& [text, architecture] : cases)
        EXPECT_EQ(parse_gpu(text).architecture.str(), architecture) << text;
    for (const char* refused : {"85", "86a", "8", "8.60", "Radeon", ""})
        EXPECT_THROW(parse_gpu(refused), Error) << refused;
}

TEST(Gpus, AnAmbiguousNameListsItsCandidates) {
    try {
        parse_gpu("RTX 4000");
        FAIL();
    } catch (const Error& error) {
        EXPECT_NE(std::string_view(error.what()).find("Quadro RTX 4000 (7.5) or RTX 4000 Ada (8.9)"),
                  std::string_view::npos);
    }
}

TEST(Libraries, NamesAreFoundInEverySpelling) {
    for (const char* input :
         {R"("C:\a b\cublas.LIB")", "-lcublas", "/usr/lib/libcublas.so.12", "CUDA::cublas", "-l:libcublas.a"})
        EXPECT_EQ(library_name(input), "cublas");
    EXPECT_EQ(library_name("libcmt.lib"), "libcmt");
    EXPECT_EQ(find_cuda_library("CUFFT_static"), find_cuda_library("cufft"));
    EXPECT_EQ(find_cuda_library("cudnn"), nullptr);
    EXPECT_TRUE(is_cuda_runtime(library_name("cudartemu.lib")));
}

TEST(ToolkitPaths, AreRecognised) {
    const auto windows =
        parse_toolkit_path(R"(C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v11.8\lib\X64\)").value();
    EXPECT_EQ(windows.version, (Version{11, 8}));
    EXPECT_EQ(windows.rest, "lib/x64");
    EXPECT_TRUE(windows.written_out);
    EXPECT_EQ(parse_toolkit_path(toolkit_root(Version{9, 2}) + "bin").value().version, (Version{9, 2}));
    EXPECT_EQ(parse_toolkit_path("/usr/local/cuda-12/include").value().version, std::nullopt);
    EXPECT_FALSE(parse_toolkit_path("/usr/local/cudagen"));
}

TEST(NvccOptions, SpellingsAgree) {
    const auto options = parse_nvcc_options(
        {"-gencode", "arch=a,code=b", "--std=c++17", "-DA=1", "-O3", "-openmp", "-march=native", "-Werror"});
    std::vector<std::string> read;
    read.reserve(options.size());
    for (const NvccOption& option : options)
        read.push_back(std::string(option.name).append(":").append(option.value));
    EXPECT_EQ(read, (std::vector<std::string>{"generate-code:arch=a,code=b", "std:c++17", "define-macro:A=1",
                                              "optimize:3", ":", ":", "Werror:"}));
    EXPECT_TRUE(options.back().lacks_value);
}

} // namespace
} // namespace cudagen
