"""`cudagen doctor` and `native` with real toolkits. The tests cannot know what else the machine has installed."""

import os
import shutil
import subprocess

import pytest
from machines import NO_CUDA_VARIABLES, cmake_project, first_on_path, script, standin_driver, visual_studio_project
from tools import nvcc, unavailable, write_tree


def problems(report, severity="error"):
    return [problem["id"] for problem in report["problems"] if problem["severity"] == severity]


@pytest.mark.slow
def test_several_toolkits_side_by_side(cudagen, tmp_path):
    old, middle, new = nvcc("12.4"), nvcc("12.9"), nvcc("13.2")
    write_tree(tmp_path, {".conda/environments.txt": f"{middle.parents[1]}\n"})
    env = {
        **first_on_path(new),
        **standin_driver(tmp_path / "driver", "61", cuda=12060),
        "CUDA_PATH": str(old.parents[1]),
        "HOME": str(tmp_path),
    }
    report = cudagen.json("doctor", expect=1, env=env)
    found = {
        toolkit["nvcc"]: (toolkit["version"], toolkit["found_by"], toolkit["default"]) for toolkit in report["toolkits"]
    }
    assert found[str(new.resolve())] == ("13.2", ["PATH"], True)
    assert found[str(old.resolve())] == ("12.4", ["CUDA_PATH"], False)
    assert found[str(middle.resolve())] == ("12.9", ["conda"], False)
    assert problems(report) == ["driver-too-old", "gpu-too-old"]
    assert problems(report, "warning") == ["toolkits-disagree"]
    assert report["problems"][1]["help"] == "use CUDA 12.4, which is installed"

    assert (
        cudagen.json("doctor", expect=0, env={**env, "PATH": first_on_path(old)["PATH"]})["toolkits"][0]["version"]
        == "12.4"
    )

    # Each project is judged with the toolkit that would build it.
    visual_studio_project(tmp_path / "app/pinned", "12.4", "<CodeGeneration>compute_61,sm_61</CodeGeneration>")
    cmake_project(tmp_path / "app/free", "61")
    errors = [f for f in cudagen.json("doctor", "app", env=env)["findings"] if f["severity"] == "error"]
    assert [(f["rule"], f["file"]) for f in errors] == [("arch-unsupported", "app/free/CMakeLists.txt")]


def test_a_machine_with_no_toolkit(cudagen):
    # The usual folders are hidden from this one process.
    hide = 'mount -t tmpfs none /usr/local && mount -t tmpfs none /opt && exec "$@"'
    prefix = [shutil.which("unshare") or "unshare", "--map-root-user", "--mount", "sh", "-c", hide, "sh"]
    env = {**NO_CUDA_VARIABLES, "PATH": "/usr/bin:/bin", "HOME": "/nonexistent"}
    if not any(cudagen.json("doctor", env=env)["toolkits"]):
        prefix = []
    elif subprocess.run([*prefix, "true"], check=False).returncode != 0 or os.path.exists("/usr/bin/nvcc"):
        unavailable("the toolkits of this machine cannot be hidden")
    for arguments, code, words in [
        (["doctor"], 1, "error[no-toolkit]"),
        (["smoke"], 2, "no working nvcc"),
        (["lint", "--toolkit", "native"], 2, "no working CUDA toolkit"),
    ]:
        done = subprocess.run(
            [*prefix, cudagen.program, *arguments], env=env, capture_output=True, text=True, check=False
        )
        assert (done.returncode, words in done.stdout + done.stderr) == (code, True), done


def test_nvcc_itself_is_asked_about_the_compiler(cudagen, tmp_path):
    assert "compiler-too-new" not in problems(cudagen.json("doctor", env=first_on_path(nvcc())))
    future = script(tmp_path / "bin/gcc", f'exec {shutil.which("gcc")} -U__GNUC__ -D__GNUC__=99 "$@"')
    report = cudagen.json("doctor", expect=1, env=first_on_path(future, nvcc()))
    assert "compiler-too-new" in problems(report)


def test_a_failed_probe_is_a_row_and_the_rest_still_report(cudagen, tmp_path):
    broken = script(tmp_path / "bin/nvcc", "kill -SEGV $$")
    script(tmp_path / "bin/cmake", "printf '\\033[2J'; exit 3")
    env = {**first_on_path(broken, nvcc()), **standin_driver(tmp_path / "driver", "", status=803)}
    text = cudagen("doctor", expect=1, env=env).stdout
    for words in (
        "nvcc crashed with signal 11",
        "cmake ended with exit code 3",
        "error[driver-broken]",
        "the default;",
    ):
        assert words in text
    assert "\x1b" not in text


def test_native_is_this_machine(cudagen, tmp_path):
    cmake_project(tmp_path, "86-real")
    env = {**first_on_path(nvcc()), **standin_driver(tmp_path / "driver", "86,90")}
    for command in (["lint", "--toolkit", "native", "--arch", "native"], ["doctor", "."]):
        errors = [f for f in cudagen.json(*command, expect=1, env=env)["findings"] if f["severity"] == "error"]
        assert [(f["rule"], "Stand-in 1" in f["message"]) for f in errors] == [("arch-misses-gpu", True)]
    assert "no GPU" in cudagen("lint", "--arch", "native", expect=2, env={**env, "STANDIN_GPUS": ""}).stderr
