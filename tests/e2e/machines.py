"""Small projects and made-up machines for the tests of smoke, doctor and the logs."""

import os
from pathlib import Path

from tools import run, write_tree

STANDINS = Path(__file__).parent / "standins"
KERNEL = "__global__ void kernel() {}\nint main() { return 0; }\n"

# Empty counts as not set.
NO_CUDA_VARIABLES = dict.fromkeys(["CUDACXX", "CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT", "CONDA_PREFIX"], "")


def cmake_project(folder, architectures, extra=""):
    """The architectures are set on line 2."""
    text = (
        "cmake_minimum_required(VERSION 3.24)\n"
        f'set(CMAKE_CUDA_ARCHITECTURES "{architectures}")\n'
        "project(App LANGUAGES CXX CUDA)\n"
        f"add_executable(app kernel.cu)\n{extra}\n"
    )
    return write_tree(folder, {"CMakeLists.txt": text, "kernel.cu": KERNEL})


def visual_studio_project(folder, toolkit, settings):
    """The CudaCompile settings are on line 11."""
    text = rf"""<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <ItemGroup Label="ProjectConfigurations">
    <ProjectConfiguration Include="Release|x64"><Configuration>Release</Configuration><Platform>x64</Platform>
    </ProjectConfiguration>
  </ItemGroup>
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.Default.props" />
  <PropertyGroup><PlatformToolset>v143</PlatformToolset><ConfigurationType>Application</ConfigurationType></PropertyGroup>
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.props" />
  <Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA {toolkit}.props" />
  <ItemDefinitionGroup>
    <CudaCompile>{settings}</CudaCompile>
    <Link><AdditionalDependencies>cudart_static.lib;%(AdditionalDependencies)</AdditionalDependencies></Link>
  </ItemDefinitionGroup>
  <ItemGroup><CudaCompile Include="kernel.cu" /><ClCompile Include="host.cpp" /></ItemGroup>
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.targets" />
  <Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA {toolkit}.targets" />
</Project>
"""
    return write_tree(folder, {"App.vcxproj": text, "kernel.cu": KERNEL, "host.cpp": "int host;\n"})


def script(path, text):
    write_tree(path.parent, {path.name: f"#!/bin/sh\n{text}\n"})
    path.chmod(0o755)
    return path


def first_on_path(*programs):
    return {**NO_CUDA_VARIABLES, "PATH": os.pathsep.join([*(str(p.parent) for p in programs), os.environ["PATH"]])}


def standin_driver(folder, gpus, cuda=13000, status=0):
    """The variables that make cudagen see these GPUs."""
    folder.mkdir(exist_ok=True)
    run("gcc", "-shared", "-fPIC", STANDINS / "driver.c", "-o", folder / "libcuda.so.1")
    return {
        "LD_LIBRARY_PATH": str(folder),
        "STANDIN_GPUS": gpus,
        "STANDIN_CUDA": str(cuda),
        "STANDIN_STATUS": str(status),
    }


def standin_nvcc(folder, test_program="", build=""):
    """An nvcc 13.0 that runs the shell lines `build`, and makes a test program of the lines `test_program`."""
    program = script(folder / "made", test_program)
    write_tree(folder, {"bin/nvcc.profile": ""})
    text = f'[ "$1" = --version ] && echo "release 13.0, V13.0.88" && exit\n{build}\ncp "{program}" smoke_test'
    return script(folder / "bin/nvcc", text)
