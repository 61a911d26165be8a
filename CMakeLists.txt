cmake_minimum_required(VERSION 3.25)
project(cudagen VERSION 0.1.0 DESCRIPTION "Gets CUDA builds right" LANGUAGES CXX)

option(CUDAGEN_TESTS "Build the tests" ON)
option(CUDAGEN_WERROR "Treat compiler warnings as errors" OFF)
option(CUDAGEN_MIMALLOC "Allocate with the mimalloc library where it is installed, which is quicker" OFF)
option(CUDAGEN_FUZZER "Link tests/fuzz with libFuzzer; needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

cudagen_library(support PUBLIC cudagen::fmt Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(cudagen_support PRIVATE
  CUDAGEN_VERSION_MAJOR=${PROJECT_VERSION_MAJOR}
  CUDAGEN_VERSION_MINOR=${PROJECT_VERSION_MINOR}
  CUDAGEN_VERSION_PATCH=${PROJECT_VERSION_PATCH})
cudagen_library(toolkit PUBLIC cudagen_support)
cudagen_library(project COLD project/edit PUBLIC cudagen_toolkit PRIVATE cudagen::tinyxml2)
# GCC stops inlining once a file has grown by a share, which a unity batch reaches before its hottest loops.
target_compile_options(cudagen_project PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=150>)
cudagen_library(machine COLD machine PUBLIC cudagen_toolkit PRIVATE ${CMAKE_DL_LIBS})
cudagen_library(linter PUBLIC cudagen_project PRIVATE cudagen::toml)
cudagen_library(generator COLD generator PUBLIC cudagen_project)
cudagen_library(workflows COLD workflows PUBLIC cudagen_generator cudagen_linter cudagen_machine)
cudagen_library(cli COLD cli PUBLIC cudagen_workflows PRIVATE CLI11::CLI11)

cudagen_registry(cudagen_linter FILES "linter/rules/*/*.cpp" HEADER linter/rule.h
  NAMESPACE rules TYPE "const Rule*" DECLARE "namespace @ { const Rule& rule(); }" USE "&@::rule()")
cudagen_registry(cudagen_cli FILES "cli/commands/*.cpp" HEADER cli/command.h
  NAMESPACE commands TYPE Command DECLARE "namespace @_command { Command command(); }" USE "@_command::command()")
cudagen_embed_files(cudagen_generator)

add_executable(cudagen cli/main.cpp)
target_link_libraries(cudagen PRIVATE cudagen_cli cudagen_warnings)
if(CUDAGEN_MIMALLOC AND TARGET mimalloc)
  target_link_libraries(cudagen PRIVATE mimalloc)
endif()

include(cmake/packaging.cmake)

if(CUDAGEN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
