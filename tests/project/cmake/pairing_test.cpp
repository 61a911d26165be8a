#include "project/cmake/evaluation.h"
#include "support/strings.h"
#include "tests/helpers/example_tree.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

namespace cudagen::cmake {
namespace {

/// Code that makes a few variables depend on the build type, and passes them through scopes and unknown conditions.
class RandomBuildTypeCode {
public:
    explicit RandomBuildTypeCode(unsigned seed) : random_(seed) {}

    std::string project() {
        std::string files =
            "--- CMakeLists.txt\ncmake_minimum_required(VERSION 3.28)\nproject(app LANGUAGES CXX CUDA)\n"
            "execute_process(COMMAND probe OUTPUT_VARIABLE U)\nadd_executable(app kernel.cu)\nfunction(f)\n";
        files += statement(1);
        files += "set(V0 ${V1} PARENT_SCOPE)\nendfunction()\nif(CMAKE_BUILD_TYPE STREQUAL Release)\n";
        files += simple();
        files += "endif()\n";
        for (int i = 0; i < 4; ++i)
            files += below(6) == 0 ? "f()\n" : statement(2);
        files +=
            "add_subdirectory(sub)\ntarget_compile_options(app PRIVATE -a${V0} -b${V1} -c${V2} -d${CMAKE_MATCH_1})\n"
            "--- sub/CMakeLists.txt\n";
        return files + statement(1) + "add_library(sub kernel.cu)\ntarget_compile_options(sub PRIVATE -e${V0})\n";
    }

private:
    std::size_t below(std::size_t end) { return random_() % end; }

    std::string pick(std::initializer_list<std::string_view> choices) {
        const std::string one = std::to_string(below(3));
        const std::string other = std::to_string(below(3));
        return replace_all(replace_all(choices.begin()[below(choices.size())], "#", one), "%", other);
    }

    std::string simple() {
        return pick({"set(V# x%)\n", "set(V# ${V%})\n", "set(V#)\n", "set(V# ${V%} CACHE INTERNAL \"\")\n",
                     "set(V# ${CMAKE_BUILD_TYPE})\n", "list(APPEND V# y%)\n", "list(APPEND V# ${V%})\n",
                     "list(LENGTH V# V%)\n", "string(APPEND V# z)\n", "string(TOLOWER \"${V#}\" V%)\n",
                     "string(REGEX MATCH \"(e.)\" V# \"-${V%}\")\n", "string(APPEND CMAKE_CUDA_FLAGS \" -f${V#}\")\n",
                     "set(CMAKE_CUDA_FLAGS_RELEASE -g%)\n", "target_compile_options(app PRIVATE -h${V#})\n",
                     "target_compile_options(${U} PRIVATE -i%)\n", "set(CUDA_NVCC_FLAGS -j%)\n",
                     "message(STATUS ${V#})\n"});
    }

    std::string statement(int depth) {
        const std::size_t kind = below(depth == 0 ? 6 : 12);
        if (kind == 0)
            return pick({"unset(V#)\n", "target_compile_definitions(app PRIVATE D${V#})\n",
                         "get_target_property(V# app COMPILE_OPTIONS)\n",
                         "foreach(i ${V#})\nlist(APPEND V% ${i})\nendforeach()\n",
                         "if(V#)\nmessage(FATAL_ERROR no)\nendif()\n"});
        if (kind < 6) return simple();
        std::string code = pick({"if(U)\n", "if(U)\n", "if(V#)\n", "if(DEFINED V#)\n", "if(V# AND U)\n",
                                 "if(CMAKE_BUILD_TYPE STREQUAL Debug)\n", "if(CMAKE_BUILD_TYPE MATCHES \"(Rel)\")\n",
                                 "if(V# MATCHES \"(x)\")\n"});
        code += statement(depth - 1);
        if (kind % 2 == 0) {
            code += pick({"else()\n", "else()\n", "elseif(V#)\n"});
            code += statement(depth - 1);
        }
        return code + "endif()\n";
    }

    std::mt19937 random_;
};

std::string described(const Evaluation& evaluation) {
    std::string text = fmt::format("{} {} {}", evaluation.configuration.name, evaluation.fatal_messages.size(),
                                   evaluation.facts.find_cuda_variables.size());
    for (const Target& target : evaluation.configuration.targets) {
        const CompileOptions& options = *target.sources.at(0).options;
        for (const List* list : {&options.arguments, &options.generated_arguments, &options.defines}) {
            text += "\n" + list->open_because;
            for (const Entry& entry : list->entries)
                text += fmt::format(" {}{}@{}", entry.text, entry.certain ? "" : "?", entry.origin.span.begin);
        }
    }
    return text;
}

/// False if the two sides parted.
bool expect_sides_as_alone(const std::string& code) {
    const testing::ExampleTree tree(code);
    FileCache files(tree.files);
    ScriptCache scripts;
    const auto run = [&](const char* type, const char* twin) {
        return evaluate(files.load("/tree/CMakeLists.txt"),
                        {.root = "/tree", .build_type = type, .twin_build_type = twin}, files, scripts);
    };
    const Evaluation pair = run("Debug", "Release");
    EXPECT_EQ(described(pair), described(run("Debug", ""))) << code;
    if (!pair.twin) return false;
    EXPECT_EQ(described(*pair.twin), described(run("Release", ""))) << code;
    return true;
}

TEST(Pairing, PartsWhereOneSideMayUndoADifference) {
    EXPECT_FALSE(expect_sides_as_alone(
        "--- CMakeLists.txt\nproject(app LANGUAGES CXX CUDA)\nset(X)\n"
        "if(CMAKE_BUILD_TYPE STREQUAL Release)\nset(X b)\nendif()\nexecute_process(COMMAND probe OUTPUT_VARIABLE U)\n"
        "if(U)\nif(CMAKE_BUILD_TYPE STREQUAL Release)\nset(X)\nendif()\nendif()\nadd_executable(app "
        "kernel.cu)\ntarget_compile_options(app PRIVATE -${X})\n"));
}

TEST(Pairing, EachSideComesOutAsItWouldAlone) {
    constexpr unsigned seeds = 1000;
    unsigned held = 0;
    for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed)
        if (expect_sides_as_alone(RandomBuildTypeCode(seed).project())) ++held;
    EXPECT_GT(held, seeds / 5);
    EXPECT_LT(held, seeds);
}

} // namespace
} // namespace cudagen::cmake
