# Usage requirements, folder settings, source properties and generator expressions.
cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 75-real 80-virtual 86)
project(usage VERSION 2.5.1 LANGUAGES C CXX CUDA)
find_package(CUDAToolkit REQUIRED)

set(CMAKE_CXX_STANDARD 17)
string(APPEND CMAKE_CUDA_FLAGS " --expt-relaxed-constexpr -Xcompiler=-Wall")
set(CMAKE_CUDA_FLAGS_DEBUG "${CMAKE_CUDA_FLAGS_DEBUG} -G")
add_definitions(-DEVERYWHERE=${PROJECT_VERSION_MINOR})
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wshadow>)

add_library(settings INTERFACE)
add_library(usage::settings ALIAS settings)
target_compile_definitions(settings INTERFACE
  $<IF:$<CONFIG:Debug>,CHECKED,UNCHECKED>
  $<$<AND:$<PLATFORM_ID:Linux>,$<NOT:$<BOOL:${UNSET}>>>:ON_LINUX>
  $<$<VERSION_GREATER_EQUAL:$<CUDA_COMPILER_VERSION>,12.5>:RECENT>
  "FOR_$<UPPER_CASE:$<TARGET_PROPERTY:NAME>>")
target_compile_options(settings INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:SHELL:-Xcudafe --display_error_number;--extended-lambda>")
target_include_directories(settings INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/public> $<INSTALL_INTERFACE:include>)

add_library(hidden STATIC hidden.c)
target_compile_definitions(hidden PUBLIC USES_HIDDEN PRIVATE BUILDS_HIDDEN)
target_link_libraries(hidden PRIVATE m)

add_subdirectory(kernels)
add_compile_options(-DONLY_LATER_TARGETS)

add_executable(app main.cpp launch.cu as_cuda.cpp unused.cu)
set_source_files_properties(as_cuda.cpp PROPERTIES LANGUAGE CUDA COMPILE_DEFINITIONS "ONE;TWO=2")
set_source_files_properties(unused.cu PROPERTIES HEADER_FILE_ONLY ON)
set_property(SOURCE launch.cu APPEND PROPERTY COMPILE_OPTIONS -maxrregcount=32)
target_link_libraries(app kernels debug dl optimized rt CUDA::cudart_static)

add_library(plugin SHARED plugin.cu)
set_target_properties(plugin PROPERTIES CUDA_ARCHITECTURES OFF CUDA_STANDARD 14 CUDA_RUNTIME_LIBRARY Shared)
target_compile_options(plugin PRIVATE -gencode=arch=compute_89,code=sm_89)
target_link_libraries(plugin PRIVATE usage::settings)

include_directories(late)
add_compile_definitions(ALSO_EARLIER_TARGETS)
