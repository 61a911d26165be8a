"""The templates build with real CMake and nvcc. On a machine with a GPU their programs have to pass too."""

import sys
from pathlib import Path

import pytest
import tools
from building import cmake_build, run_program
from tools import run, write_tree

TEMPLATES = ["vector", "hello", "thrust", "matrix", "library", "dll"]
OLDEST_CMAKE, NEWEST_CMAKE = "3.21", "4.4.4"


def new(cudagen, template, *options, toolkit="13.0"):
    cudagen("new", template, "--template", template, "--toolkit", toolkit, "--arch", "75", *options)
    return cudagen.folder / template


def test_the_commands_of_the_readme_work_in_a_folder_with_an_awkward_name(cudagen, tmp_path):
    cudagen("new", "My Größe", "--output", "a b", "--toolkit", "13.0", "--arch", "75", "--rdc", "--verbose-ptxas")
    project = tmp_path / "a b/My Größe"
    commands = (project / "README.md").read_text().split("```sh\n")[1].split("```")[0].splitlines()
    outputs = [run(*command.split(), cwd=project, env={"CUDACXX": str(tools.nvcc())}) for command in commands]
    assert "0 tests failed out of 2" in outputs[-1]
    # Without a GPU nothing may count as passed.
    assert ("Passed" in outputs[-1]) == run_program(project / "build/release/My_Gr_e")


@pytest.mark.slow
@pytest.mark.parametrize(("nvcc", "cmake"), [("12.1", OLDEST_CMAKE), ("12.9", NEWEST_CMAKE), ("13.2", None)])
def test_every_template_builds_without_a_warning(cudagen, tmp_path, nvcc, cmake):
    for template in TEMPLATES:
        lists = (new(cudagen, template, toolkit=nvcc) / "CMakeLists.txt").read_text()
        assert lists.startswith(f"cmake_minimum_required(VERSION {OLDEST_CMAKE})")
    # One configure for all, since CMake's compiler checks cost more than the builds; and one of the equal smoke tests.
    top = ["cmake_minimum_required(VERSION 3.21)", "project(All LANGUAGES CXX CUDA)"]
    top += [f"add_subdirectory({template})" for template in TEMPLATES]
    top += [f"set_property(TARGET {name}_smoke_test PROPERTY EXCLUDE_FROM_ALL ON)" for name in TEMPLATES[1:]]
    write_tree(tmp_path, {"CMakeLists.txt": "\n".join(top)})

    build, output = cmake_build(tmp_path, "-DCMAKE_CUDA_ARCHITECTURES=75", nvcc=nvcc, cmake=cmake)

    assert "warning" not in output
    programs = [f"{name}/{name}" for name in TEMPLATES[:4]] + ["library/library_tests", "dll/dll_example"]
    assert len({run_program(build / program) for program in programs}) == 1


@pytest.mark.slow
def test_a_project_without_cuda_uses_the_installed_library(cudagen, tmp_path):
    project = new(cudagen, "library")
    build, _ = cmake_build(project)
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    lists = """cmake_minimum_required(VERSION 3.21)
        project(User LANGUAGES CXX)
        find_package(library 0.1 REQUIRED)
        add_executable(user main.cpp)
        target_link_libraries(user PRIVATE library::library)"""
    user = write_tree(tmp_path / "user", {"CMakeLists.txt": lists, "main.cpp": (project / "app/main.cpp").read_text()})
    found = [f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}", f"-DCUDAToolkit_ROOT={tools.nvcc().parents[1]}"]
    run_program(cmake_build(user, *found)[0] / "user")


def without_msvc_options(command):
    return [word for word in command if not word.startswith(("-Xcompiler=/", "--use-local-env"))]


def build_from_shown_commands(cudagen, project):
    """Compiles each .cu of the Visual Studio projects as `show` says, and links them as MSBuild would."""
    shown = cudagen.json("show", f"{project.name}.sln", "--configuration", "Release|x64", cwd=project, expect=0)
    targets = [target for each in shown["projects"] for target in each["configurations"][0]["targets"]]
    inputs, includes = [], [f"-I{project / 'include'}"]
    for target in targets:
        if target["name"].endswith(("_smoke_test", "_tests")):
            continue
        for source in target["sources"]:
            if source["compiler"] == "nvcc":
                command = without_msvc_options(source["command"][1:])
                assert "-std=c++17" in command
                inputs.append(f"{Path(source['path']).name}.o")
                if "-o" in command:
                    del command[command.index("-o") : command.index("-o") + 2]
                run(tools.nvcc(), *command, "-o", inputs[-1], cwd=project)
            elif source["compiler"] == "host":
                inputs.append(source["path"])
    run(tools.nvcc(), "-arch=sm_75", *includes, *inputs, "-o", "program", cwd=project)
    return project / "program"


@pytest.mark.slow
@pytest.mark.parametrize("template", TEMPLATES)
def test_the_visual_studio_form_builds_from_its_nvcc_commands(cudagen, template):
    run_program(build_from_shown_commands(cudagen, new(cudagen, template, "--build-system", "vs")))


@pytest.mark.slow
def test_c_and_python_can_call_the_shared_library(cudagen):
    project = new(cudagen, "dll")
    build, _ = cmake_build(project)
    run("cc", "-std=c89", "-pedantic-errors", "-fsyntax-only", "-x", "c", project / "include/dll_api.h")
    example = [sys.executable, project / "examples/saxpy.py", build / "libdll.so"]
    if run_program(build / "dll_example"):
        assert run(*example) == "[12.0, 24.0, 36.0]\n"
    else:
        with pytest.raises(AssertionError, match="No CUDA GPU was found"):
            run(*example)


@pytest.mark.slow
@pytest.mark.parametrize("template", ["vector", "hello"])
def test_the_code_for_old_toolkits_is_cxx03(cudagen, template):
    cudagen("new", "Old", "--template", template, "--toolkit", "4.2")
    sources = sorted((cudagen.folder / "Old/src").glob("*.c*"))
    run(tools.nvcc("12.1"), "-std=c++03", *sources, "-o", cudagen.folder / "old")
    run_program(cudagen.folder / "old")
