"""`cudagen smoke` without a GPU: with the real nvcc and CMake, and with stand-ins for what only a GPU would say."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from machines import cmake_project, first_on_path, script, standin_driver, standin_nvcc, visual_studio_project
from tools import REPOSITORY, nvcc, run

NO_IMAGE = """echo 'driver: 13.0
device: 0, 9.0, 81079 MiB, NVIDIA H100
error: vector-add, 209, cudaErrorNoKernelImageForDevice, no kernel image is available
result: fail'; exit 1"""


@pytest.fixture
def real(tmp_path):
    """The real nvcc, no GPU, and a folder for temporary files that has to be empty afterwards."""
    (tmp_path / "tmp").mkdir()
    yield {**first_on_path(nvcc()), "CUDA_VISIBLE_DEVICES": "", "TMPDIR": str(tmp_path / "tmp")}
    assert not list((tmp_path / "tmp").iterdir())


def test_without_a_gpu_it_builds_and_does_not_pass(cudagen, real):
    report = cudagen.json("smoke", expect=77, env=real)
    assert report["result"] == "no-gpu"
    assert report["checks"] == [{"name": "build", "result": "pass"}]


def test_the_source_is_clean_in_the_oldest_dialect(tmp_path):
    warnings = ["-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Wshadow,-Werror", "-Wno-deprecated-gpu-targets"]
    run(nvcc(), "-std=c++03", *warnings, "-c", REPOSITORY / "kernels/smoke_test.cu", cwd=tmp_path)
    assert (tmp_path / "smoke_test.o").exists()


def test_it_takes_the_settings_and_nothing_that_acts_outside(cudagen, tmp_path, real):
    own_compiler = script(tmp_path / "app/g++", f"touch {tmp_path}/ran")
    options = f'-use_fast_math -ccbin={own_compiler} --keep --keep-dir={tmp_path}/app "-DX=`touch {tmp_path}/ran`"'
    cmake_project(tmp_path / "app", "86-real", f"target_compile_options(app PRIVATE {options})")
    report = cudagen.json("smoke", "app", "--build-only", expect=0, env=real)
    assert (report["result"], report["architectures"], report["project"]["built"]) == ("built", ["sm_86"], False)
    assert "-use_fast_math" in report["command"]
    assert all(word in " ".join(report["notes"]) for word in ("--keep-dir", "-DX=", str(own_compiler)))
    assert not (tmp_path / "ran").exists()
    assert sorted(os.listdir(tmp_path / "app")) == ["CMakeLists.txt", "g++", "kernel.cu"]


def test_a_failed_build_names_the_cause_and_the_line(cudagen, tmp_path, real):
    cmake_project(tmp_path / "app", "30")
    report = cudagen.json("smoke", "app", expect=1, env=real)
    assert (report["result"], report["cause"]) == ("fail", "build-failed")
    assert "compute_30" in report["output"]
    assert [(f["rule"], f["line"]) for f in report["findings"]] == [("arch-unsupported", 2)]


def test_full_builds_the_project_and_runs_its_own_test(cudagen, tmp_path, real):
    cudagen("new", "Demo", "--arch", "86", env=real)
    before = sorted((tmp_path / "Demo").rglob("*"))
    report = cudagen.json("smoke", "Demo", "--full", expect=77, env=real)
    assert report["project"]["built"]
    assert report["project"]["source"].endswith("smoke_test.cu")
    assert Path(report["command"][0]).name == "cmake"
    assert sorted((tmp_path / "Demo").rglob("*")) == before


@pytest.mark.slow
def test_a_project_gets_its_own_toolkit(cudagen, tmp_path, real):
    visual_studio_project(tmp_path / "app", "12.4", "<CodeGeneration>compute_52,sm_52</CodeGeneration>")
    both = {**real, "CUDA_PATH_V12_4": str(nvcc("12.4").parents[1])}
    report = cudagen.json("smoke", "app", "--build-only", expect=0, env=both)
    assert (report["toolkit"]["version"], report["architectures"]) == ("12.4", ["sm_52", "compute_52"])


def test_another_toolkit_is_announced(cudagen, tmp_path):
    visual_studio_project(tmp_path / "app", "10.2", "<CodeGeneration>compute_52,sm_52</CodeGeneration>")
    report = cudagen.json("smoke", "app", "--build-only", expect=0, env=first_on_path(standin_nvcc(tmp_path / "cuda")))
    assert report["architectures"] == ["compute_75"]
    assert "asks for CUDA 10.2" in report["notes"][0]
    assert "sm_52 was left out and compute_52 became compute_75" in report["notes"][1]


def test_a_refused_launch_points_at_the_line(cudagen, tmp_path):
    env = {**first_on_path(standin_nvcc(tmp_path / "cuda", NO_IMAGE)), **standin_driver(tmp_path / "driver", "90")}
    cmake_project(tmp_path, "75-real")
    text = cudagen("smoke", ".", expect=1, env=env).stdout
    assert "this NVIDIA H100 is 9.0; CMakeLists.txt:2 builds only 75-real" in text
    assert "the project itself was not built" in text
    visual_studio_project(tmp_path, "13.0", "<CodeGeneration>compute_100,sm_100</CodeGeneration>")
    report = cudagen.json("smoke", "App.vcxproj", expect=1, env=env)
    assert report["cuda_error"] == "cudaErrorNoKernelImageForDevice"
    assert report["message"].endswith("App.vcxproj:11 builds only compute_100,sm_100")
    assert [(f["rule"], f["line"]) for f in report["findings"]] == [("arch-misses-gpu", 11)]


def test_it_builds_for_the_gpus_that_it_tests(cudagen, tmp_path):
    program = standin_nvcc(tmp_path / "cuda", f'echo "$@" > {tmp_path}/arguments')
    env = {**first_on_path(program), **standin_driver(tmp_path / "driver", "86,90")}
    assert cudagen.json("smoke", env=env)["architectures"] == ["sm_86", "compute_86", "sm_90", "compute_90"]
    assert cudagen.json("smoke", "--device", 1, env=env)["architectures"] == ["sm_90", "compute_90"]
    assert (tmp_path / "arguments").read_text() == "--device 1\n"
    assert "sees 2 GPUs" in cudagen("smoke", "--device", 2, expect=2, env=env).stderr


def test_a_test_that_hangs_is_stopped(cudagen, tmp_path):
    env = first_on_path(standin_nvcc(tmp_path / "cuda", "sleep 600"))
    assert cudagen.json("smoke", "--timeout", 2, expect=1, env=env)["cause"] == "time-out"


def test_ctrl_c_leaves_no_file_and_no_process(cudagen, tmp_path, real):
    os.mkfifo(tmp_path / "alive")
    program = standin_nvcc(tmp_path / "cuda", build=f'touch "$TMPDIR/part"; sleep 600 > {tmp_path}/alive & wait')
    with subprocess.Popen(
        [cudagen.program, "smoke"],
        env={**os.environ, **real, **first_on_path(program)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as smoke:
        with (tmp_path / "alive").open() as alive:
            smoke.send_signal(signal.SIGINT)
            assert alive.read() == "", "ends only when the sleep, which holds the other end, has gone"
        assert smoke.wait() == -signal.SIGINT


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--full"], "name one"),
        (["--toolkit", "9.2"], "CUDA 9.2 is not installed"),
        (["--configuration", "Debug"], "need a project"),
        (["--sanitize", "--build-only"], "--build-only"),
        (["plain"], "nothing there is compiled by nvcc"),
        (["broken"], "broken/CMakeLists.txt:2: "),
        (["vs", "--full"], "MSBuild"),
    ],
)
def test_what_cannot_be_tried_is_refused(cudagen, tmp_path, arguments, words):
    script(tmp_path / "plain/CMakeLists.txt", "project(Plain CXX)")
    script(tmp_path / "broken/CMakeLists.txt", "project(Broken CUDA")
    visual_studio_project(tmp_path / "vs", "13.0", "")
    assert words in cudagen("smoke", *arguments, expect=2, env=first_on_path(standin_nvcc(tmp_path / "cuda"))).stderr
