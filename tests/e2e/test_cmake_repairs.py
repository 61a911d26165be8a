"""Common faults of CMake projects: real CMake and nvcc fail on each, lint names it, and the repaired project builds."""

import subprocess

import pytest
from tools import cmake, nvcc, write_tree

LANGUAGE = "cmake_minimum_required(VERSION 3.24)\nset(CMAKE_CUDA_ARCHITECTURES 86)\nproject(app CXX CUDA)\n"
FIND_CUDA = "cmake_minimum_required(VERSION 3.10)\nproject(app CXX)\nfind_package(CUDA REQUIRED)\n"
PROGRAM = "add_executable(app main.cpp kernel.cu)\n"
RUN = "int calls;\nint run() { ++calls; k<<<1, 1>>>(); return cudaGetLastError(); }\n"
SOURCES = {
    "main.cpp": "int run();\nint main() { return run(); }\n",
    "kernel.cu": "__global__ void k() {}\n" + RUN,
    "caller.cu": "__device__ void helper();\n__global__ void k() { helper(); }\n" + RUN,
    "helper.cu": "__device__ void helper() {}\n",
    "nested.cu": "__global__ void child() {}\n__global__ void k() { child<<<1, 1>>>(); }\n" + RUN,
    "gpu/CMakeLists.txt": "enable_language(CUDA)\nadd_library(gpu ../kernel.cu)\n",
}
FAULTS = {
    "no-package": ("missing-cuda-import", LANGUAGE + PROGRAM + "target_link_libraries(app CUDA::cudart)\n"),
    "flag-list": ("invalid-setting", LANGUAGE + "set(CMAKE_CUDA_FLAGS -O3 -lineinfo)\n" + PROGRAM),
    "two-gencodes": (
        "arch-malformed",
        LANGUAGE + PROGRAM + "set(CODES -gencode arch=compute_75,code=sm_75 -gencode arch=compute_80,code=sm_80)\n"
        "target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:${CODES}>)\n",
    ),
    "pedantic-errors": (
        "host-flag-to-nvcc",
        LANGUAGE + PROGRAM + "target_compile_options(app PRIVATE -Wpedantic -Werror)\n",
    ),
    "callee-in-library": (
        "missing-relocatable-code",
        LANGUAGE + "add_library(helper STATIC helper.cu)\nadd_executable(app main.cpp caller.cu)\n"
        "target_link_libraries(app helper)\n",
    ),
    "relocatable-objects": (
        "missing-device-link",
        LANGUAGE + "add_library(objects OBJECT caller.cu helper.cu)\n"
        "set_property(TARGET objects PROPERTY CUDA_SEPARABLE_COMPILATION ON)\n"
        "add_executable(app main.cpp)\ntarget_link_libraries(app objects)\n",
    ),
    "language-in-subfolder": (
        "missing-cudart",
        LANGUAGE.replace(" CUDA)", ")") + "add_subdirectory(gpu)\nadd_executable(app main.cpp)\n"
        "target_link_libraries(app gpu)\n",
    ),
    "findcuda-pic": (
        "missing-pic",
        FIND_CUDA + "cuda_add_library(gpu STATIC kernel.cu)\nadd_library(app SHARED main.cpp)\n"
        "target_link_libraries(app gpu)\n",
    ),
    "findcuda-nested-launch": ("missing-relocatable-code", FIND_CUDA + "cuda_add_executable(app main.cpp nested.cu)\n"),
}


def build_failure(folder, name):
    """What the step that failed printed; empty if the project builds."""
    toolkit = [f"-DCMAKE_CUDA_COMPILER={nvcc()}", f"-DCUDA_TOOLKIT_ROOT_DIR={nvcc().resolve().parent.parent}"]
    for arguments in (["-S", folder, "-B", folder / name, *toolkit], ["--build", folder / name]):
        step = subprocess.run([cmake(), *arguments], capture_output=True, text=True, check=False)
        if step.returncode != 0:
            return step.stdout + step.stderr
    return ""


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "lists"), FAULTS.values(), ids=FAULTS)
def test_a_project_that_fails_to_build_builds_after_the_safe_fix(cudagen, tmp_path, rule, lists):
    write_tree(tmp_path, {**SOURCES, "CMakeLists.txt": lists})
    assert build_failure(tmp_path, "before")
    findings = cudagen.json("lint", "CMakeLists.txt", expect=1)["findings"]
    assert rule in {finding["rule"] for finding in findings}
    cudagen("lint", "CMakeLists.txt", "--fix", "--ignore", "unchecked-launch")
    assert not build_failure(tmp_path, "after")
