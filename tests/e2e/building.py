"""Builds projects with real CMake and nvcc."""

import subprocess

import tools

NO_GPU = 77


def cmake_build(source, *options, nvcc=None, cmake=None):
    """Configures and builds into source/build, and returns that folder and the build's output."""
    program, build = tools.cmake(cmake), source / "build"
    compiler = f"-DCMAKE_CUDA_COMPILER={tools.nvcc(nvcc)}"
    tools.run(program, "-S", source, "-B", build, "-G", "Ninja", compiler, *options)
    return build, tools.run(program, "--build", build, "-j", "2")


def run_program(*command):
    """Runs a program that passes on a GPU and says so without one. Returns whether it found one."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode in (0, NO_GPU), done.stdout + done.stderr
    return done.returncode == 0
