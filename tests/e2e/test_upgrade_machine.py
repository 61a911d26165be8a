"""What the author's machine had and this one has not: its folders, its samples, its old compiler."""

import subprocess
from pathlib import Path

import pytest
from tools import run, write_tree

GOAL = ["--toolkit", "13.0", "--arch", "90"]
MAIN = "int main() {}\n"


@pytest.fixture
def upgrade_and_build(cudagen, tmp_path, compiler):
    def upgrade_and_build(files):
        write_tree(tmp_path, {"main.cu": MAIN, **files})
        report = cudagen.json("upgrade", ".", *GOAL, env=compiler)
        assert (report["left"], report["compiled"]) == ([], True)
        run("make", cwd=tmp_path, env=compiler)
        return report["files"]

    return upgrade_and_build


@pytest.mark.parametrize(
    "head",
    ["NVCC = /no/such/bin/nvcc", "ROOT = /no/such/toolkit\nNVCC = $(ROOT)/bin/nvcc", "NVCC = /opt/cuda/bin/nvcc"],
)
def test_a_path_of_nvcc_that_is_not_here(upgrade_and_build, head):
    assert upgrade_and_build({"Makefile": head + "\napp: main.cu\n\t$(NVCC) -arch=sm_90 -o $@ $<\n"}) == ["Makefile"]


HOST_LINK = "CUDA = /no/such/cuda\napp: a.cpp\n\tg++ -I$(CUDA)/include {} -o $@ $< -L$(CUDA)/lib64 -lcudart\n"
HOST_CODE = "#include <cuda_runtime.h>\nint main() { return cudaGetLastError(); }\n"


def test_a_toolkit_folder_that_only_the_cxx_compiler_needs(upgrade_and_build):
    assert upgrade_and_build({"Makefile": HOST_LINK.format(""), "a.cpp": HOST_CODE}) == ["Makefile"]


def test_a_folder_or_nvcc_with_a_fallback_is_left_alone(upgrade_and_build, compiler):
    toolkit = Path(compiler["PATH"].split(":")[0]).parent
    makefile = HOST_LINK.format(f"-I{toolkit}/include -L{toolkit}/lib64")
    makefile += "\tif [ -x /opt/cuda/bin/nvcc ]; then /opt/cuda/bin/nvcc -c main.cu; else nvcc -c main.cu; fi\n"
    assert upgrade_and_build({"Makefile": makefile, "a.cpp": HOST_CODE}) == []


def test_the_same_in_cmake(cudagen, tmp_path, compiler):
    lists = (
        "cmake_minimum_required(VERSION 3.18)\nset(CMAKE_CUDA_COMPILER /no/such/bin/nvcc)\n"
        "set(CMAKE_CUDA_ARCHITECTURES 90)\nproject(app CUDA)\nadd_executable(app main.cu)\n"
    )
    write_tree(tmp_path, {"CMakeLists.txt": lists, "main.cu": MAIN})
    assert cudagen.json("upgrade", ".", *GOAL, env=compiler)["left"] == []
    run("cmake", "-B", "build", "-GNinja", cwd=tmp_path, env=compiler)


def test_variables_that_two_c_files_define(upgrade_and_build):
    makefile = "app: main.cu a.o b.o\n\tnvcc -arch=sm_90 -o $@ $^\n%.o: %.c\n\tgcc -c $< -o $@\n"
    files = {"Makefile": makefile, "count.h": "int count;\n", "a.c": '#include "count.h"\n', "b.c": "int count = 1;\n"}
    assert upgrade_and_build(files) == ["Makefile"]


C_FILES = {"a.c": "int count;\n", "b.c": "int count;\n"}


def test_the_same_where_nvcc_gets_the_c_files(upgrade_and_build):
    makefile = "app: main.cu a.c b.c\n\tnvcc -arch=native -o $@ $^\n"
    assert upgrade_and_build({"Makefile": makefile, **C_FILES}) == ["Makefile"]


def test_the_same_for_c_files_in_cmake(cudagen, tmp_path, compiler):
    lists = (
        "cmake_minimum_required(VERSION 3.18)\nset(CMAKE_CUDA_ARCHITECTURES 90)\n"
        "project(app C CUDA)\nadd_executable(app main.cu a.c b.c)\n"
    )
    write_tree(tmp_path, {"CMakeLists.txt": lists, "main.cu": MAIN, **C_FILES})
    assert cudagen.json("upgrade", ".", *GOAL, env=compiler)["left"] == []
    run("cmake", "-B", "build", "-GNinja", cwd=tmp_path, env=compiler)
    run("ninja", "-C", "build", cwd=tmp_path, env=compiler)


def test_c_files_that_share_a_variable_rightly_are_left_alone(upgrade_and_build):
    makefile = "app: main.cu a.o b.o\n\tnvcc -arch=sm_90 -o $@ $^\n%.o: %.c\n\tgcc -c $< -o $@\n"
    header = "extern int count;\nstatic int own;\ntypedef int number;\nstruct later;\nint get(void);\n"
    header += "typedef int task(void);\ntask start;\nstatic int area(n, m) int n; int m; { return n * m; }\n"
    files = {"count.h": header, "a.c": '#include "count.h"\n', "b.c": '#include "count.h"\nint count;\n'}
    assert upgrade_and_build({"Makefile": makefile, **files}) == []


def test_a_c_file_that_the_cxx_compiler_gets_is_no_fault(upgrade_and_build):
    makefile = "app: main.cu a.o\n\tnvcc -arch=sm_90 -o $@ $^\na.o: a.c\n\tg++ --std=c++14 -c $<\n"
    assert upgrade_and_build({"Makefile": makefile, "a.c": "void drop(int* a) { delete[] a; }\n"}) == []


def test_a_cxx_file_that_nvcc_gets_is_compiled_and_repaired(upgrade_and_build):
    makefile = "app: main.cu a.cc\n\tnvcc --std=c++17 -arch=sm_90 -Xcompiler=-pthread -o $@ $^\n"
    assert upgrade_and_build({"Makefile": makefile, "a.cc": "std::uint32_t count;\n"}) == ["a.cc"]


def test_warp_functions_and_headers_under_a_test_of_the_architecture(upgrade_and_build, tmp_path):
    code = """#if __CUDA_ARCH__ > 100
#include <sm_11_atomic_functions.h>
#endif
__global__ void spread(int* a) {
#if __CUDA_ARCH__ >= 300
    *a = __shfl(*a, 0) + __ballot(1);
#endif
}
"""
    upgrade_and_build({"Makefile": "app: main.cu\n\tnvcc -arch=sm_35 -o $@ $<\n", "main.cu": code + MAIN})
    assert "__shfl_sync(0xffffffff, *a, 0) + __ballot_sync(0xffffffff, 1)" in (tmp_path / "main.cu").read_text()


def test_the_systems_include_folder_is_no_fault_in_a_changed_file(upgrade_and_build):
    code = "#include <math.h>\n#include <cuda/std/cmath>\nint main() { return cudaThreadSynchronize(); }\n"
    makefile = "app: main.cu\n\tnvcc -arch=sm_90 -I/usr/include -o $@ $<\n"
    assert upgrade_and_build({"Makefile": makefile, "main.cu": code}) == ["main.cu"]


def test_a_copy_of_cub_that_is_not_here(upgrade_and_build, tmp_path):
    code = '#include "../cub-1.5.2/cub/util_arch.cuh"\n' + MAIN
    upgrade_and_build({"Makefile": "app: main.cu\n\tnvcc -arch=sm_90 -o $@ $<\n", "main.cu": code})
    assert (tmp_path / "main.cu").read_text() == "#include <cub/util_arch.cuh>\n" + MAIN


@pytest.mark.parametrize("comparison", ["<=", ">="])
def test_an_own_shuffle_for_doubles_gives_way(upgrade_and_build, tmp_path, comparison):
    code = """#if __CUDA_ARCH__ COMPARISON 300
__device__ __forceinline__
double __shfl_xor(double value, int lanes, int width = 32) {
    int2 halves = *reinterpret_cast<int2*>(&value);
    halves.x = __shfl_xor(halves.x, lanes, width);
    halves.y = __shfl_xor(halves.y, lanes, width);
    return *reinterpret_cast<double*>(&halves);
}
#endif
__global__ void add(double* a) { *a += __shfl_xor(*a, 1); }
""".replace("COMPARISON", comparison)
    upgrade_and_build({"Makefile": "app: main.cu\n\tnvcc -arch=sm_35 -o $@ $<\n", "main.cu": code + MAIN})
    assert "*a += __shfl_xor_sync(0xffffffff, *a, 1);" in (tmp_path / "main.cu").read_text()


def test_an_old_shuffle_in_assembly_is_named_at_its_line(cudagen, tmp_path, compiler):
    code = '__global__ void up(int* a) {\n    asm("shfl.up.b32 %0, %0, 1, 0;" : "+r"(*a));\n}\n'
    write_tree(tmp_path, {"Makefile": "app: a.cu\n\tnvcc -arch=sm_35 -o $@ $<\n", "a.cu": code + MAIN})
    (left,) = cudagen.json("upgrade", ".", *GOAL, env=compiler)["left"]
    assert (left["file"], left["line"]) == ("a.cu", 2)
    advised = code.replace("shfl.up", "shfl.sync.up").replace("0;", "0, 0xffffffff;")
    write_tree(tmp_path, {"a.cu": advised + MAIN})
    run("make", cwd=tmp_path, env=compiler)


def test_a_narrow_address_in_assembly_is_named_at_its_line(cudagen, tmp_path, compiler):
    code = (
        "__global__ void fetch(int* a) {\n"
        '    asm volatile("ld.global.u32 %0, [%1];" : "=r"(a[2]) : "l"(a));\n'
        '    asm volatile("prefetch.global.L2 [%0];" :: "r"(a[1]));\n}\n'
    )
    write_tree(tmp_path, {"Makefile": "app: a.cu\n\tnvcc -arch=sm_35 -o $@ $<\n", "a.cu": code + MAIN})
    (left,) = cudagen.json("upgrade", ".", *GOAL, env=compiler)["left"]
    assert (left["file"], left["line"]) == ("a.cu", 3)
    write_tree(tmp_path, {"a.cu": code.replace('"r"(a[1])', '"l"(&a[1])') + MAIN})
    run("make", cwd=tmp_path, env=compiler)


def test_the_makefile_of_nsight_eclipse_is_upgraded(cudagen, tmp_path, compiler):
    heading = "# Automatically-generated file. Do not edit!\n"
    files = {
        "Release/makefile": heading + "-include sources.mk\n-include subdir.mk\napp: $(OBJS)\n\tnvcc -o $@ $^\n",
        "Release/subdir.mk": heading + 'OBJS += ./a.o\n%.o: ../%.cu\n\tnvcc -arch=sm_35 --compile -o "$@" "$<"\n',
        "a.cu": MAIN,
    }
    report = cudagen.json("upgrade", write_tree(tmp_path, files), *GOAL, expect=0, env=compiler)
    assert any("Eclipse" in notice for notice in report["notices"])
    run("make", cwd=tmp_path / "Release", env=compiler)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_headers_of_another_machine_leave_a_dependency_file(upgrade_and_build, tmp_path, line_end):
    gone = "/usr/local/cuda-7.5/bin/../include"
    listed = f"app : main.cu \\\n  {gone}/a.h \\\n  /usr/include/stdio.h {gone}/b.h \\\n  {gone}/c.h\nother: main.cu\n"
    files = {
        "Makefile": "app: main.cu\n\tnvcc -arch=sm_90 -o $@ $<\n-include main.d harmless.d\n",
        "main.d": listed.replace("\n", line_end),
        "harmless.d": f"app: {gone}/d.h\n{gone}/d.h:\n",
    }
    assert upgrade_and_build(files) == ["main.d"]
    kept = "app : main.cu \\\n  /usr/include/stdio.h\nother: main.cu\n"
    assert (tmp_path / "main.d").read_bytes().decode() == kept.replace("\n", line_end)


def test_all_is_upgraded_where_an_object_comes_first(cudagen, tmp_path, compiler):
    rules = [f"{name}.o: {name}.cu\n\tnvcc -arch=sm_35 -c $<\n" for name in "ab"]
    makefile = "".join(rules) + "all: a.o b.o\n\tnvcc -o app $^\n"
    write_tree(tmp_path, {"Makefile": makefile, "a.cu": MAIN, "b.cu": "void wait() { cudaThreadSynchronize(); }\n"})
    report = cudagen.json("upgrade", ".", *GOAL, expect=0, env=compiler)
    assert report["unchecked"] == []
    assert "make alone builds only a.o; type make all" in report["notices"][0]
    assert report["next"] == ["make -B all"]
    run("make", "all", cwd=tmp_path, env=compiler)


def test_the_next_step_can_be_typed_as_it_is_shown(cudagen, tmp_path, compiler):
    folder = write_tree(tmp_path / "it's $new", {"Makefile.gpu": "app: a.cu\n\tnvcc -o $@ $<\n", "a.cu": MAIN})
    (command,) = cudagen.json("upgrade", folder / "Makefile.gpu", *GOAL, "--no-compile")["next"]
    run("sh", "-c", command, cwd=tmp_path, env=compiler)
    assert (folder / "app").exists()


SWITCHED_MAKEFILE = "GPU = 0\nall:\nifeq ($(GPU), 1)\n\tnvcc -o '$(NAME)' a.cu\nendif\n"
SWITCHED_CMAKE = """cmake_minimum_required(VERSION 3.18)
project(app CXX)
option(USE_CUDA "" OFF)
if(USE_CUDA)
  enable_language(CUDA)
  add_executable(app a.cu)
  set_target_properties(app PROPERTIES CUDA_ARCHITECTURES 90 OUTPUT_NAME ${NAME})
endif()
"""
PRESETS = '{"version": 3, "configurePresets": [{"name": "mine", "cacheVariables": {"NAME": "my app"}}]}'


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"Makefile": SWITCHED_MAKEFILE}, ["-D", "NAME=my app"]),
        ({"CMakeLists.txt": SWITCHED_CMAKE}, ["-D", "NAME=my app"]),
        ({"CMakeLists.txt": SWITCHED_CMAKE, "CMakePresets.json": PRESETS}, ["--preset", "mine"]),
    ],
    ids=["make", "cmake", "preset"],
)
def test_the_next_step_builds_what_was_upgraded(cudagen, tmp_path, compiler, files, options):
    write_tree(tmp_path, files | {"a.cu": MAIN})
    (command,) = cudagen.json("upgrade", ".", *GOAL, *options, "--no-compile")["next"]
    run("sh", "-c", command, cwd=tmp_path, env=compiler)
    assert list(tmp_path.rglob("my app"))


def test_the_next_step_sets_the_variable_that_an_extension_asks_for(cudagen, tmp_path):
    script = """import os
from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension
setup(ext_modules=[CUDAExtension("a", ["a.cu"])] if os.getenv("FORCE_CUDA") == "1" else [])
"""
    write_tree(tmp_path, {"setup.py": script, "a.cu": ""})
    report = cudagen.json("upgrade", ".", *GOAL, "--no-compile")
    assert report["next"] == ["env FORCE_CUDA=1 pip install --no-build-isolation ."]


def test_sources_without_a_project_get_one_next_step(cudagen, tmp_path):
    write_tree(tmp_path, {"a.cu": MAIN, "b.cu": MAIN})
    assert cudagen.json("upgrade", ".", *GOAL, "--no-compile")["next"] == ["compile the sources as you did before"]


def test_objects_that_a_program_lists_are_not_passed_over_in_silence(cudagen, tmp_path):
    makefile = "app: $(shell ./list-objects)\n\tnvcc -o $@ $^\n%.o: %.cu\n\tnvcc -arch=sm_35 -c $<\n"
    write_tree(tmp_path, {"Makefile": makefile, "main.cu": MAIN})
    reasons = [entry["reason"] for entry in cudagen.json("lint", "Makefile")["unchecked"]]
    assert "the files that app is made from depend on the output of list-objects" in reasons


@pytest.mark.parametrize(
    ("codes", "options", "expected"),
    [
        ("sm_52,sm_61", ["--arch", "90"], ("compute_90", "sm_90,compute_90")),
        ("sm_52,sm_75,sm_86", [], ("compute_75", "sm_75,sm_86,compute_75")),
        ("sm_52,compute_52", [], ("compute_75", "sm_75,compute_75")),
        ("sm_52", [], ("compute_75", "sm_75,compute_75")),
    ],
)
def test_arch_and_code_from_variables(cudagen, tmp_path, codes, options, expected):
    makefile = "ARCH = {}\nCODE = {}\napp: main.cu\n\tnvcc -arch=$(ARCH) -code=$(CODE) -o $@ $<\n"
    write_tree(tmp_path, {"Makefile": makefile.format("compute_52", codes), "main.cu": MAIN})
    cudagen("upgrade", ".", "--toolkit", "13.0", "--no-compile", *options)
    assert (tmp_path / "Makefile").read_text() == makefile.format(*expected)


def test_arch_and_code_from_one_variable(upgrade_and_build):
    makefile = "ARCH = compute_52\napp: main.cu\n\tnvcc -arch=$(ARCH) -code=$(ARCH) -o $@ $<\n"
    assert upgrade_and_build({"Makefile": makefile}) == ["Makefile"]


SAMPLE = r"""#include <helper_functions.h>
#include "helper_cuda.h"

__global__ void fill(int* a) { a[threadIdx.x] = 7; }

int main(int argc, char** argv) {
    const char** words = (const char**)argv;
    StopWatchInterface* timer = NULL;
    sdkCreateTimer(&timer);
    sdkStartTimer(&timer);
    char* name = NULL;
    getCmdLineArgumentString(argc, words, "name", &name);
    std::cout << name << ' ' << MAX(getCmdLineArgumentInt(argc, words, "size"), 2) << ' '
              << getCmdLineArgumentFloat(argc, words, "step") << ' ' << _ConvertSMVer2Cores(8, 6) << std::endl;
    sdkStopTimer(&timer);
    if (sdkGetAverageTimerValue(&timer) < 0 || !sdkDeleteTimer(&timer)) return 3;
    if (!checkCmdLineFlag(argc, words, "gpu")) checkCudaErrors(cudaErrorInvalidValue);

    int* values = NULL;
    int last = findCudaDevice(argc, words) + gpuGetMaxGflopsDeviceId();
    checkCudaErrors(cudaMalloc(&values, 32 * sizeof(int)));
    fill<<<1, 32>>>(values);
    getLastCudaError("fill");
    checkCudaErrors(cudaMemcpy(&last, values + 31, sizeof(int), cudaMemcpyDeviceToHost));
    return last == 7 ? 0 : EXIT_WAIVED;
}
"""
WITH_SAMPLES = {"Makefile": "app: main.cu\n\tnvcc -arch=sm_75 -I../../common/inc -o $@ $<\n", "main.cu": SAMPLE}
ARGUMENTS = ["--name=a", "-size=12", "-step=0.5"]


def test_the_helpers_of_the_samples_are_written_where_they_are_missing(upgrade_and_build, tmp_path):
    assert upgrade_and_build(WITH_SAMPLES) == ["main.cu", "samples_compat.h"]
    done = subprocess.run([tmp_path / "app", *ARGUMENTS], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (1, "a 12 0.5 128\n")
    assert done.stderr == "main.cu:17: cudaErrorInvalidValue: invalid argument\n"


def test_the_timers_need_no_toolkit(upgrade_and_build):
    makefile = "app: main.cu t.o\n\tnvcc -arch=sm_90 -o $@ $^\nt.o: t.cpp\n\tg++ -c $<\n"
    timer = "#include <helper_timer.h>\nStopWatchInterface* timer;\n"
    assert "t.cpp" in upgrade_and_build({**WITH_SAMPLES, "Makefile": makefile, "t.cpp": timer})


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"inc/helper_cuda.h": ""}, "the project has inc/helper_cuda.h"),
        ({".gitmodules": '[submodule "s"]\n\tpath = samples\n'}, "git submodule update"),
        ({}, "samples/Common, which is missing"),
    ],
)
def test_a_header_that_the_repository_may_supply_is_not_replaced(cudagen, tmp_path, compiler, files, advice):
    makefile = "app: main.cu\n\tnvcc -arch=sm_90 -Isamples/Common -o $@ $<\n"
    write_tree(tmp_path, {"Makefile": makefile, "main.cu": "#include <helper_cuda.h>\n" + MAIN, **files})
    report = cudagen.json("upgrade", ".", *GOAL, env=compiler)
    assert report["files"] == []
    assert advice in report["left"][0]["help"]


def test_those_helpers_work_on_a_gpu(upgrade_and_build, tmp_path, recent_gpu):
    upgrade_and_build(WITH_SAMPLES)
    run(tmp_path / "app", *ARGUMENTS, "-gpu")


def test_thrust_in_a_cxx_file_that_nvcc_gets(upgrade_and_build):
    code = "#include <thrust/host_vector.h>\nint size() { return thrust::host_vector<int>(3).size(); }\n"
    makefile = "app: main.cu a.cpp\n\tnvcc -arch=sm_90 -o $@ $^\n"
    assert upgrade_and_build({"Makefile": makefile, "a.cpp": code}) == ["a.cpp"]
