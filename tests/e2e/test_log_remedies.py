"""What `cudagen explain --log` advises, and what its --fix writes, makes the real build succeed."""

import os
import re
import subprocess

import pytest
from machines import first_on_path
from tools import REPOSITORY, nvcc, write_tree

TARGETS = {
    "clip": {
        "clip.cu": "constexpr int two() { return 2; }\n__global__ void k(int* p) { *p = two(); }\nint main() {}\n"
    },
    "split": {
        "split.cu": "__device__ int one();\n__global__ void k(int* p) { *p = one(); }\nint main() {}\n",
        "one.cu": "__device__ int one() { return 1; }\n",
    },
    "host": {"host.cpp": "#include <cuda_runtime.h>\nint main() { return cudaFree(nullptr); }\n"},
}


def shell(folder, line):
    env = {**os.environ, **first_on_path(nvcc())}
    return subprocess.run(
        f"({line}) 2>&1", shell=True, cwd=folder, env=env, capture_output=True, text=True, check=False
    )


def write_project(folder, names):
    lines = ["cmake_minimum_required(VERSION 3.18)", "set(CMAKE_CUDA_ARCHITECTURES 75)", "project(A CXX CUDA)"]
    for name in names:
        write_tree(folder, TARGETS[name])
        lines.append(f"add_executable({name} {' '.join(TARGETS[name])})")
    write_tree(folder, {"CMakeLists.txt": "\n".join(lines) + "\n"})


def test_the_advice_for_cmake_can_be_pasted(cudagen, tmp_path):
    write_project(tmp_path, TARGETS)
    log = shell(tmp_path, "cmake -S . -B build && make -k -C build").stdout
    causes = cudagen.json("explain", "--log", stdin=log)["causes"]
    assert {cause["id"] for cause in causes} >= {"relaxed-constexpr", "relocatable-code"}, log
    with (tmp_path / "CMakeLists.txt").open("a") as lists:
        for cause in causes:
            lists.writelines(f"{command}\n" for command in re.findall(r"\b\w+_\w+\([^)]*\)", cause["help"]))
    again = shell(tmp_path, "cmake --build build --clean-first")
    assert again.returncode == 0, again.stdout


def test_fix_repairs_the_cause_and_diff_only_shows_it(cudagen, tmp_path):
    write_project(tmp_path, ["split"])
    log = shell(tmp_path, "cmake -S . -B build && make -C build").stdout
    before = (tmp_path / "CMakeLists.txt").read_text()
    assert "SEPARABLE" in cudagen("explain", "--log", "-", ".", "--diff", stdin=log).stdout
    assert (tmp_path / "CMakeLists.txt").read_text() == before
    assert "repaired relocatable-code" in cudagen("explain", "--log", "-", ".", "--fix", stdin=log).stderr
    again = shell(tmp_path, "make -C build")
    assert again.returncode == 0, again.stdout


def test_fix_makes_the_repairs_that_no_rule_has_and_only_once(cudagen, tmp_path):
    write_project(tmp_path, ["clip"])
    write_tree(tmp_path, {"top.h": "#pragma once\r\nconst float top = FLT_MAX;\r\n"})
    with (tmp_path / "clip.cu").open("a") as source:
        source.write('#include "top.h"\n')
    for _ in range(2):
        done = shell(tmp_path, "cmake -S . -B build && make -C build")
        if done.returncode != 0:
            log = done.stdout
            cudagen("explain", "--log", "-", ".", "--fix", stdin=log)
    again = shell(tmp_path, "make -C build")
    assert again.returncode == 0, again.stdout
    assert b"#include <float.h>\r\n" in (tmp_path / "top.h").read_bytes()
    assert "has the repair already" in cudagen("explain", "--log", "-", ".", "--fix", stdin=log, expect=1).stderr


def header_tables():
    """For each table of declaring_headers.cpp, the names of each header."""
    text = (REPOSITORY / "workflows/logs/declaring_headers.cpp").read_text()
    tables = {}
    for table, rows in re.findall(r"constexpr auto (\w+) = (.*?)\}\);", text, re.DOTALL):
        for header, names in re.findall(r'\{"(.*?)",\s*"(.*?)"\}', rows):
            tables.setdefault(table, {}).setdefault(header, []).extend(names.split())
    return tables


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "space"),
    [("global_names", ""), ("c_library_names", "std"), ("std_names", "std"), ("thrust_names", "thrust")],
)
def test_the_header_that_is_advised_declares_the_name(tmp_path, table, space):
    include = next(nvcc().parents[1].glob("**/cuda_runtime.h")).parent
    headers = header_tables()[table]
    assert len(headers) > 3
    if not (include / "cublas_v2.h").exists():
        headers = {
            name: names for name, names in headers.items() if not name.startswith(("cublas", "curand", "cuda_prof"))
        }
    # Thrust's headers take seconds each, so a sample stands for them.
    for header in list(headers)[:: 6 if table == "thrust_names" else 1]:
        lines = [f"#include <{header}>"]
        for name in headers[header]:
            is_namespace = name in ("chrono", "this_thread", "placeholders")
            use = f"using namespace {space}::{name};" if is_namespace else f"using {space}::{name};"
            lines += [f"#ifndef {name}", f"namespace probe {{ {use} }}", "#endif"]
        write_tree(tmp_path, {"a.cpp": "\n".join(lines)})
        folders = f"-I{include} -I{include}/cccl -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP"
        done = shell(tmp_path, f"g++ -std=c++17 -fsyntax-only {folders} a.cpp")
        assert done.returncode == 0, done.stdout


def test_fix_says_what_it_left(cudagen, tmp_path):
    write_project(tmp_path, ["clip"])
    log = "clip.cu(2): error: a __global__ function call must be configured"
    done = cudagen("explain", "--log", "-", ".", "--fix", stdin=log, expect=1)
    assert "did not repair kernel-not-launched" in done.stderr
    assert "need a log and a project" in cudagen("explain", "--log", "--fix", stdin=log, expect=2).stderr


def test_an_error_is_explained_by_its_code_or_its_text(cudagen):
    assert "Output window" in cudagen("explain", "MSB3721").stdout
    assert "CUDA 11.1" in cudagen("explain", "Unsupported gpu architecture 'compute_86'", "--toolkit", "10.2").stdout
    assert "neither a rule nor an error" in cudagen("explain", "the sky is falling", expect=2).stderr


def test_no_kernel_image_lists_what_the_program_has(cudagen, tmp_path):
    write_tree(tmp_path, {"a.cu": "__global__ void k(int* p) { *p = 1; }\nint main() {}\n"})
    assert shell(tmp_path, "nvcc -gencode arch=compute_90,code=sm_90 -o app a.cu").returncode == 0
    error = "no kernel image is available for execution on the device"
    assert "app has code for sm_90." in cudagen("explain", "--log", stdin=f"./app\n{error}").stdout
    assert "app has code for sm_90." in cudagen("explain", "--log", "-", "app", stdin=error).stdout
