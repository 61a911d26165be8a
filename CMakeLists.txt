cmake_minimum_required(VERSION 3.25)
project(cudagen VERSION 0.2.0 DESCRIPTION "Gets CUDA builds right" LANGUAGES CXX)

option(CUDAGEN_TESTS "Build the tests" ON)
option(CUDAGEN_WERROR "Treat compiler warnings as errors" OFF)
option(CUDAGEN_FUZZER "Link tests/fuzz with libFuzzer; needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

cudagen_library(support PUBLIC cudagen::fmt Threads::Threads PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(cudagen_support PRIVATE
  CUDAGEN_VERSION_MAJOR=${PROJECT_VERSION_MAJOR}
  CUDAGEN_VERSION_MINOR=${PROJECT_VERSION_MINOR}
  CUDAGEN_VERSION_PATCH=${PROJECT_VERSION_PATCH})
cudagen_library(toolkit PUBLIC cudagen_support)
cudagen_library(model COLD model/edit PUBLIC cudagen_toolkit PRIVATE cudagen::tinyxml2)
cudagen_library(formats COLD "formats/*/edit;formats/python" PUBLIC cudagen_model PRIVATE cudagen::toml)
cudagen_library(source PUBLIC cudagen_model)
# GCC stops inlining once a file has grown by a share, which a unity batch reaches before its hottest loops.
foreach(library IN ITEMS cudagen_formats cudagen_source)
  target_compile_options(${library} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=150>)
endforeach()
cudagen_library(binary PUBLIC cudagen_toolkit PRIVATE cudagen::archive cudagen::compression)
cudagen_library(machine COLD machine PUBLIC cudagen_toolkit)
cudagen_library(linter COLD "linter/reports;linter/rewrites;linter/settings"
  PUBLIC cudagen_binary cudagen_source PRIVATE cudagen_formats cudagen::toml)
cudagen_library(generator COLD generator PUBLIC cudagen_model)
cudagen_library(workflows COLD workflows PUBLIC cudagen_formats cudagen_generator cudagen_linter cudagen_machine)
cudagen_library(server COLD server PUBLIC cudagen_workflows)
cudagen_library(cli COLD cli PUBLIC cudagen_server PRIVATE CLI11::CLI11)

cudagen_registry(cudagen_linter FILES "linter/rules/*/*.cpp" HEADER linter/rule.h
  NAMESPACE rules TYPE "const Rule*" DECLARE "namespace @ { extern const Rule rule; }" USE "&@::rule")
cudagen_registry(cudagen_cli FILES "cli/commands/*.cpp" HEADER cli/command.h
  NAMESPACE commands TYPE Command DECLARE "namespace @_command { Command command(); }" USE "@_command::command()")
cudagen_embed_files(cudagen_generator)

add_executable(cudagen cli/main.cpp)
target_link_libraries(cudagen PRIVATE cudagen_cli cudagen_warnings)

include(cmake/packaging.cmake)

if(CUDAGEN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
