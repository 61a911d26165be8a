add_library(cudagen_warnings INTERFACE)
if(MSVC)
  target_compile_options(cudagen_warnings INTERFACE /W4 /permissive- /utf-8 /bigobj $<$<BOOL:${CUDAGEN_WERROR}>:/WX>)
else()
  # Designated initializers leave out fields on purpose.
  target_compile_options(cudagen_warnings INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
    -Wno-missing-field-initializers $<$<BOOL:${CUDAGEN_WERROR}>:-Werror>)
  # GCC 12 and 13 see overlaps and overflows in ordinary std::string and std::optional code once it is inlined.
  target_compile_options(cudagen_warnings INTERFACE "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")
  # Clang 19 blames us for what std::stable_sort of libstdc++ 12 calls.
  target_compile_options(cudagen_warnings INTERFACE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  # In a unity batch, GCC takes every source file for a header.
  target_compile_options(cudagen_warnings INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()
if(WIN32)
  target_compile_definitions(cudagen_warnings INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN UNICODE _CRT_SECURE_NO_WARNINGS)
endif()

# Adds sources to a target. Each batch of a unity build costs seconds for the standard headers alone, so a target is
# one batch, but for these large parts. Files for Windows bring its macros, and stay apart too.
function(cudagen_sources target)
  set(sources ${ARGN})
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_posix(_test)?\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_windows(_test)?\\.cpp$")
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${source}")
    set(group main)
    if(path MATCHES "^(project|linter)/(cmake|edit|msbuild|rules|source)/")
      set(group ${CMAKE_MATCH_2})
    endif()
    if(source MATCHES "_windows\\.cpp$")
      string(APPEND group _windows)
    endif()
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# One library from all the code in a folder. The other arguments are for target_link_libraries.
function(cudagen_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(cudagen_${folder} STATIC)
  cudagen_sources(cudagen_${folder} ${sources})
  target_include_directories(cudagen_${folder} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(cudagen_${folder} ${ARGN} PRIVATE cudagen_warnings)
endfunction()

# Generates cudagen::NAMESPACE::registered(), which lists one TYPE for each of FILES.
# In DECLARE and USE, @ stands for the file's name without its extension.
function(cudagen_registry target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILES;HEADER;NAMESPACE;TYPE;DECLARE;USE" "")
  file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${arg_FILES}")
  set(declarations "")
  set(uses "")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    string(REPLACE "@" "${name}" declaration "${arg_DECLARE}")
    string(REPLACE "@" "${name}" use "${arg_USE}")
    string(APPEND declarations "${declaration}\n")
    string(APPEND uses "    ${use},\n")
  endforeach()
  set(output "${PROJECT_BINARY_DIR}/generated/${arg_NAMESPACE}_registry.cpp")
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
#include "@arg_HEADER@"
#include <vector>
namespace cudagen::@arg_NAMESPACE@ {
@declarations@
std::vector<@arg_TYPE@> registered() {
  return {
@uses@  };
}
}
]])
  target_sources(${target} PRIVATE "${output}")
endfunction()

function(cudagen_embed_files target)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*" "${PROJECT_SOURCE_DIR}/templates/*")
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake")
  set(output "${PROJECT_BINARY_DIR}/generated/embedded_table.cpp")
  # The list is a dependency too, so that removing a file is noticed.
  file(CONFIGURE OUTPUT "${output}.list" CONTENT "@files@" @ONLY)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${output}" -P "${script}"
    DEPENDS ${files} "${script}" "${output}.list" VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
