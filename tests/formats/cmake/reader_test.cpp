// What real CMake cannot vouch for: unknown values, Windows, origins, limits and the choice of what to evaluate.
#include "model/text.h"
#include "support/error.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"
#include "tests/helpers/example_tree.h"

#include <gtest/gtest.h>

namespace cudagen::cmake {
namespace {

using testing::ExampleTree;

struct ReaderCase {
    std::string code;
    std::string expected;
};
using ReaderCases = std::vector<ReaderCase>;

constexpr std::string_view add_app = "\nadd_executable(app kernel.cu)\n";

/// A CUDA project in which U is unknown.
std::string project_with(const std::string& code, const std::string& arguments = "") {
    return "args: --toolkit 12.4 " + arguments + "\n--- CMakeLists.txt\ncmake_minimum_required(VERSION 3.28)\n" +
           "project(app LANGUAGES CXX CUDA)\nexecute_process(COMMAND probe OUTPUT_VARIABLE U)\n" + code;
}

const Configuration& first_configuration(ExampleTree& tree) { return tree.read().projects.at(0)->configurations.at(0); }

/// A possible entry has a `?` after it, and an open list ends in `...`.
std::string shown(const List& list) {
    std::vector<std::string> words;
    for (const Entry& entry : list.entries)
        if (is_known(entry.text)) words.push_back(entry.text + (entry.certain ? "" : "?"));
    if (list.is_open()) words.emplace_back("...");
    return join(words, " ");
}

std::string shown(const Architectures& architectures) {
    List list{.open_because = architectures.open_because};
    for (const ArchitectureEntry& entry : architectures.entries)
        if (!entry.code.ptx) list.entries.push_back({entry.code.architecture.str(), {}, entry.certain});
    return shown(list);
}

TEST(CMakeReader, CarriesUnknownValuesAlong) {
    for (const auto& [code, expected] : ReaderCases{
             {"set(X a)\nif(U)\nlist(APPEND X b)\nendif()\nlist(APPEND X c)", "a b? c"},
             {"if(U)\nset(X a)\nelse()\nset(X a)\nendif()", "a"},
             {"set(S \"a  b\")\nif(U)\nstring(APPEND S \" c\")\nendif()\nseparate_arguments(X UNIX_COMMAND \"${S}\")",
              "a b c?"},
             {"set(S \"a b\")\nif(U)\nstring(APPEND S c)\nendif()\nseparate_arguments(X UNIX_COMMAND \"${S}\")",
              "a bc? b?"},
             {"set(X a ${Foo_DIR})\nfind_package(Foo)\nlist(APPEND X ${Foo_DIR})", "a ..."},
             {"set(\"p;q\" a)\nset(X ${p\\;q} ${U})", "a ..."},
             {"if(U)\nset(X a)\nelse()\nset(X b)\nendif()", "..."},
             {"if(U AND FALSE)\nset(X a)\nelseif(U OR TRUE)\nset(X b)\nendif()", "b"},
             {"if(U)\nmessage(FATAL_ERROR no)\nelse()\nset(X a)\nendif()", "a"},
             {"function(f)\nif(U)\nreturn()\nendif()\nset(X a PARENT_SCOPE)\nendfunction()\nf()\nlist(APPEND X b)",
              "a? b"},
             {"foreach(i a b)\nlist(APPEND X ${i})\nif(U)\nbreak()\nendif()\nendforeach()", "a b?"},
             {"set(L a)\nif(U)\nlist(APPEND L b)\nendif()\nforeach(i ${L})\nlist(APPEND X ${i}${i})\nendforeach()",
              "aa bb?"},
             {"set(X a)\nwhile(U)\nlist(APPEND X b)\nendwhile()", "a b? ..."},
             {"function(f)\nif(U)\nf()\nendif()\nendfunction()\nf()\nset(X a)", "a"},
             {"set(X $<$<BOOL:${U}>:a> $<$<CONFIG:Debug>:b>)", "a? b"},
             {"find_package(Foo)\nif(NOT Foo_FOUND)\nmessage(FATAL_ERROR no)\nendif()\nif(Foo_FOUND)\nset(X "
              "a)\nendif()",
              "a"},
             {"find_package(Foo REQUIRED)\nset(X ${Foo_DEFINITIONS} ${OTHER})", "..."},
             {"set(X a ${NEVER_SET})", "a"},
             {"add_subdirectory(absent)\nset(X a ${NEVER_SET})", "a ..."},
             {"add_subdirectory(absent)\nset(X a ${LATER})\nset(LATER b)", "a"},
             {"add_subdirectory(absent)\nif(CHOICE)\nset(X ${CHOICE})\nelse()\nset(X a)\nendif()", "a"},
             {"include(CheckLanguage)\ncheck_language(CXX)\nif(CMAKE_CXX_COMPILER)\nset(X a)\nendif()", "a"},
             {"include(CheckTypeSize)\ncheck_type_size(int INT)\nif(HAVE_INT)\nset(X a)\nendif()", "a?"},
             {"if(NOT DEFINED ENV{A})\nset(X a)\nendif()\nlist(APPEND X $ENV{B})", "a ..."},
             {"if(EXISTS /usr/include/stdio.h)\nset(X a)\nendif()", "a?"},
             {"file(WRITE ${CMAKE_BINARY_DIR}/x.cmake \"set(X a)\")\ninclude(${CMAKE_BINARY_DIR}/x.cmake)", "a"},
             {"cmake_language(EVAL CODE \"set(X\" \"a)\")\ncmake_language(CALL list APPEND X b)", "a b"},
         }) {
        ExampleTree tree(project_with(code + "\nadd_compile_definitions(${X})" + std::string(add_app)));
        EXPECT_EQ(shown(first_configuration(tree).targets.at(0).sources.at(0).options->defines), expected) << code;
    }
}

TEST(CMakeReader, NamesTheSameOfTwoUnknownOperandsWithEveryCompiler) {
    ExampleTree tree(project_with("find_package(Foo)\nfind_package(Bar)\nif(Foo_FOUND AND Bar_FOUND)" +
                                  std::string(add_app) + "endif()\n"));
    EXPECT_TRUE(contains(first_configuration(tree).unchecked.at(0).reason, "depending on Bar_FOUND"));
}

TEST(CMakeReader, KnowsArchitecturesAsFarAsTheyAreSettled) {
    const std::string off = "set(CMAKE_CUDA_ARCHITECTURES OFF)\n";
    for (const auto& [code, expected] : ReaderCases{
             {"", "52"},
             {"if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER 12.4)\nset(CMAKE_CUDA_ARCHITECTURES 90a)\nendif()",
              "90a"},
             {"set(CMAKE_CUDA_ARCHITECTURES 70 ${U})", "70 ..."},
             {off + "set(F -gencode arch=compute_70,code=sm_70)\nif(U)\nlist(APPEND F -gencode "
                    "arch=compute_80,code=sm_80)\n"
                    "endif()\nstring(REPLACE \";\" \" \" CMAKE_CUDA_FLAGS \"${F}\")",
              "70 80?"},
             {off + "set(CMAKE_CUDA_FLAGS \"-arch=sm_70 -DA=${U} -Xcompiler ${U}\")", "70"},
             {off + "set(CMAKE_CUDA_FLAGS \"-arch=sm_70 ${U}\")", "70 ..."},
             {"link_libraries(Other::other)", "52"},
             {"rapids_cuda_set_architectures(ALL)", "..."},
         }) {
        ExampleTree tree(project_with(code + std::string(add_app)));
        EXPECT_EQ(shown(first_configuration(tree).targets.at(0).sources.at(0).options->architectures), expected)
            << code;
    }
}

TEST(CMakeReader, OpensTheLibrariesOnlyForWhatMayHideSome) {
    for (const auto& [code, expected] : ReaderCases{
             {"link_libraries(Threads::Threads z)", "Threads::Threads z cudadevrt cudart_static"},
             {"link_libraries(Other::other)", "Other::other cudadevrt cudart_static ..."},
             {"add_subdirectory(absent)\nlink_libraries(z)", "z cudadevrt cudart_static ..."},
             {"link_libraries(CUDA::cufftw)\nset(CMAKE_CUDA_RUNTIME_LIBRARY None)", "CUDA::cufftw CUDA::cufft"},
         }) {
        ExampleTree tree(project_with(code + std::string(add_app)));
        EXPECT_EQ(shown(first_configuration(tree).targets.at(0).libraries), expected) << code;
    }
}

TEST(CMakeReader, FindsTheCRuntimeOfEachCompiler) {
    const std::string head =
        "args: --configuration Release|windows\n--- CMakeLists.txt\ncmake_minimum_required(VERSION ";
    const std::string replace = "string(REPLACE /MD /MT CMAKE_CXX_FLAGS_RELEASE \"${CMAKE_CXX_FLAGS_RELEASE}\")";
    for (const auto& [code, expected] : ReaderCases{
             {"3.20)\nproject(a CXX CUDA)", "MD MD"},
             {"3.20)\nproject(a CXX CUDA)\nset(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded$<$<CONFIG:Debug>:Debug>)",
              "MT MT"},
             {"3.20)\nproject(a CXX CUDA)\n" + replace, "MD MD"},
             {"3.10)\nproject(a CXX CUDA)\n" + replace, "MD MT"},
             {"3.10)\nproject(a CXX CUDA)\nset(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded)", "MD MD"},
         }) {
        ExampleTree tree(head + code + "\nadd_executable(app kernel.cu main.cpp)\n");
        std::vector<std::string> runtimes;
        for (const Source& source : first_configuration(tree).targets.at(0).sources)
            runtimes.emplace_back(name_of(source.options->c_runtime.value.value_or(CRuntime::none)));
        EXPECT_EQ(join(runtimes, " "), expected) << code;
    }
}

TEST(CMakeReader, PointsAtTheEntryThatGaveAValue) {
    ExampleTree tree(
        project_with("set(GPUS \"70;80\")\nfunction(f)\nset(CMAKE_CUDA_ARCHITECTURES ${ARGN} PARENT_SCOPE)\n"
                     "endfunction()\nf(${GPUS})\nadd_executable(app ${PROJECT_SOURCE_DIR}/kernel.cu)\n"));
    const Source& source = first_configuration(tree).targets.at(0).sources.at(0);
    const Origin& origin = source.options->architectures.entries.back().origin;
    EXPECT_EQ(text_of(origin.span), "80");
    EXPECT_EQ(text_of(origin.statement), "set(GPUS \"70;80\")");
    EXPECT_EQ(text_of(source.origin.span), "${PROJECT_SOURCE_DIR}/kernel.cu");
}

std::string configuration_names(const std::string& example) {
    ExampleTree tree(example);
    std::vector<std::string> names;
    for (const Configuration& configuration : tree.read().projects.at(0)->configurations)
        names.push_back(configuration.name);
    return join(names, " ");
}

TEST(CMakeReader, LeavesOutASystemThatTheProjectDoesNotSupport) {
    const std::string on_linux = "Debug|linux Release|linux";
    const std::string on_windows = "Debug|windows Release|windows";
    for (const auto& [code, expected] : ReaderCases{
             {"", on_linux + " " + on_windows},
             {"if(WIN32)\nmessage(FATAL_ERROR no)\nendif()", on_linux},
             {"message(FATAL_ERROR \"fetch the submodules\")", on_linux + " " + on_windows},
             {"link_libraries(pthread)", on_linux},
             {"link_libraries(pthread)\nif(MSVC)\nendif()", on_linux + " " + on_windows},
             {"add_compile_options(/W4)", on_windows},
         })
        EXPECT_EQ(configuration_names(project_with(code + std::string(add_app))), expected) << code;
}

TEST(CMakeReader, SwitchesCudaOnUnlessToldOtherwise) {
    const std::string project = "--- CMakeLists.txt\ncmake_minimum_required(VERSION 3.28)\nproject(a CXX)\n"
                                "option(A_CUDA_DEBUG \"\" OFF)\noption(A_USE_CUDA \"\" OFF)\n"
                                "if(A_USE_CUDA)\nenable_language(CUDA)\nadd_executable(app kernel.cu)\nendif()\n";
    ExampleTree tree(project);
    EXPECT_TRUE(contains(tree.read().notices.at(0), "switched on A_USE_CUDA to reach"));
    ExampleTree declined("args: -D A_USE_CUDA=OFF\n" + project);
    EXPECT_FALSE(first_configuration(declined).uses_cuda);
}

TEST(CMakeReader, IgnoresAFailureThatOnlyComesWithCudaOff) {
    for (const int jobs : {1, 2}) {
        ExampleTree tree("--- CMakeLists.txt\nproject(app CXX)\noption(USE_CUDA \"\" OFF)\n"
                         "if(USE_CUDA)\nenable_language(CUDA)\nadd_executable(app kernel.cu)\n"
                         "elseif(CMAKE_BUILD_TYPE STREQUAL Release)\ninclude(broken.cmake)\nendif()\n"
                         "--- broken.cmake\nif(\n--- kernel.cu\n");
        tree.read_options.jobs = jobs;
        const Workspace& workspace = tree.read();
        EXPECT_TRUE(workspace.failures.empty()) << jobs;
        EXPECT_EQ(workspace.projects.at(0)->configurations.size(), 4U) << jobs;
    }
}

TEST(CMakeReader, AppliesAPreset) {
    const std::string presets = R"(--- CMakePresets.json
{"version": 3, "configurePresets": [
  {"name": "base", "hidden": true, "environment": {"GPU": "89"},
   "cacheVariables": {"CMAKE_CUDA_ARCHITECTURES": "70", "CMAKE_BUILD_TYPE": "RelWithDebInfo"},
   "condition": {"type": "equals", "lhs": "${hostSystemName}", "rhs": "Windows"}},
  {"name": "ada", "inherits": ["base"],
   "cacheVariables": {"CMAKE_CUDA_ARCHITECTURES": {"type": "STRING", "value": "$env{GPU}"}}}]}
)";
    ExampleTree tree(project_with(std::string(add_app)) + presets);
    tree.read_options.preset = "ada";
    const Configuration& configuration = first_configuration(tree);
    EXPECT_EQ(configuration.name, "RelWithDebInfo|windows");
    EXPECT_EQ(shown(configuration.targets.at(0).sources.at(0).options->architectures), "89");
    tree.read_options.preset = "other";
    EXPECT_THROW(tree.read(), Error);
}

TEST(CMakeReader, ReadsEachTopFileOnce) {
    const std::string alone = "cmake_minimum_required(VERSION 3.28)\nproject(b CXX)\n";
    ExampleTree tree(project_with("add_subdirectory(added)\nif(FALSE)\nadd_subdirectory(optional)\nendif()\n") +
                     "--- added/CMakeLists.txt\n--- optional/CMakeLists.txt\n" + alone + "--- stray/CMakeLists.txt\n" +
                     "--- example/CMakeLists.txt\n" + alone);
    std::vector<std::string> paths;
    for (const auto& project : tree.read().projects)
        paths.push_back(project->path);
    EXPECT_EQ(join(paths, " "), "/tree/CMakeLists.txt /tree/example/CMakeLists.txt");
    tree.inputs = {"/tree/added/CMakeLists.txt"};
    EXPECT_EQ(tree.read().projects.at(0)->path, "/tree/CMakeLists.txt");
}

TEST(CMakeReader, RefusesWhatPassesALimit) {
    for (const auto& [code, expected] : ReaderCases{
             {"macro(m)\nm()\nendmacro()\nm()", "more than 200 deep"},
             {"include(${CMAKE_CURRENT_LIST_FILE})", "more than 200 deep"},
             {"set(A 0123456789)\nwhile(1)\nstring(APPEND A ${A})\nendwhile()", "limit of"},
             {"string(REPEAT a 1000000 A)\nwhile(1)\nset(B ${A})\nendwhile()", "40 million steps"},
         }) {
        ExampleTree tree(project_with(code + "\n"));
        const auto& failures = tree.read().failures;
        ASSERT_EQ(failures.size(), 1U) << code;
        EXPECT_TRUE(contains(failures[0].message, expected)) << failures[0].message;
    }
}

} // namespace
} // namespace cudagen::cmake
