"""What only a real GPU can show. These tests skip without one."""

import shutil
import subprocess

import pytest
from machines import cmake_project, visual_studio_project
from tools import REPOSITORY, nvcc, run

CHECKS = ["build", "vector-add", "matrix-copy", "host-to-device", "device-to-host", "device-to-device", "copy-kernel"]


@pytest.fixture(autouse=True)
def machine(cudagen):
    report = cudagen.json("doctor")
    if not report["gpus"]:
        pytest.skip("there is no GPU")
    return report


@pytest.fixture
def hopper(machine):
    if {gpu["capability"] for gpu in machine["gpus"]} != {"9.0"} or machine["toolkits"][0]["version"] < "12.8":
        pytest.skip("these outcomes are for a GPU of capability 9.0 and CUDA 12.8 or later")


def test_a_new_project_passes_smoke_and_its_own_ctest(cudagen, tmp_path):
    cudagen("new", "Demo")
    report = cudagen.json("smoke", "Demo", "--device", 0, expect=0)
    assert [(check["name"], check["result"]) for check in report["checks"]] == [(name, "pass") for name in CHECKS]
    assert cudagen.json("smoke", "Demo", "--full", expect=0)["project"]["built"]
    run("cmake", "-S", "Demo", "-B", "build", cwd=tmp_path)
    run("cmake", "--build", "build", "--parallel", cwd=tmp_path)
    tested = run("ctest", "--test-dir", "build", "--no-tests=error", cwd=tmp_path)
    assert "100% tests passed" in tested
    assert "Skipped" not in tested


def test_code_for_a_later_gpu_fails_and_says_why(cudagen, hopper):
    report = cudagen.json("smoke", "--arch", 100, expect=1)
    assert report["cuda_error"] == "cudaErrorNoKernelImageForDevice"
    assert "is 9.0; the command line asks only for sm_100 and compute_100" in report["message"]


def flags(text):
    return lambda folder: cmake_project(folder, "OFF", f"target_compile_options(app PRIVATE {text})")


def gencode(arch, code):
    return flags(f"-gencode arch=compute_{arch},code={code}")


BUILDS = {
    "no flag": (flags("-O2"), True),
    **{f"-arch={arch}": (flags(f"-arch={arch}"), True) for arch in ("sm_75", "native", "all-major")},
    **{f"-arch={arch}": (flags(f"-arch={arch}"), False) for arch in ("sm_100", "sm_120")},
    **{
        f"{arch},{code}": (gencode(arch, code), True)
        for arch, code in [(75, "compute_75"), (75, "sm_90"), (90, "sm_90"), ("90a", "sm_90a"), ("90a", "compute_90a")]
    },
    **{f"{arch},sm_{arch}": (gencode(arch, f"sm_{arch}"), False) for arch in (75, 80, 89)},
    **{
        f"CMake {entry}": (lambda folder, entry=entry: cmake_project(folder, entry), runs)
        for entry, runs in [("75", True), ("75-virtual", True), ("75-real", False), ("100", False)]
    },
}


@pytest.mark.parametrize(("write_project", "runs"), BUILDS.values(), ids=BUILDS.keys())
def test_lint_predicts_what_smoke_finds(cudagen, tmp_path, hopper, write_project, runs):
    write_project(tmp_path)
    findings = cudagen.json("lint", "--toolkit", "native", "--arch", "native")["findings"]
    errors = [finding["rule"] for finding in findings if finding["severity"] == "error"]
    assert errors == ([] if runs else ["arch-misses-gpu"])
    report = cudagen.json("smoke", ".", expect=0 if runs else 1)
    assert report["cuda_error"] == (None if runs else "cudaErrorNoKernelImageForDevice")


def test_visual_studios_pairs_carry_ptx(cudagen, tmp_path, machine, hopper):
    toolkit = machine["toolkits"][0]["version"]
    visual_studio_project(tmp_path, toolkit, "<CodeGeneration>compute_75,sm_75</CodeGeneration>")
    assert cudagen.json("smoke", "App.vcxproj", expect=0)["architectures"] == ["sm_75", "compute_75"]


def test_hidden_gpus_are_no_pass(cudagen):
    assert cudagen.json("smoke", expect=77, env={"CUDA_VISIBLE_DEVICES": ""})["cause"] == "no-device"


def test_it_passes_under_the_sanitizer(cudagen):
    if not shutil.which("compute-sanitizer"):
        pytest.skip("compute-sanitizer is not installed")
    assert cudagen.json("smoke", "--sanitize", expect=0)["result"] == "pass"


@pytest.mark.parametrize(
    ("right", "wrong", "check"),
    [
        ("if (i < count) sum[i]", "if (i < count - 1) sum[i]", "vector-add"),
        ("row < size && column < size", "row < size", "matrix-copy"),
        ("if (i < count) to[i]", "if (i < count - 1) to[i]", "copy-kernel"),
    ],
)
def test_a_planted_fault_is_caught(tmp_path, right, wrong, check):
    (tmp_path / "test.cu").write_text((REPOSITORY / "kernels/smoke_test.cu").read_text().replace(right, wrong))
    run(nvcc(), "test.cu", "-o", "test", cwd=tmp_path)
    done = subprocess.run([tmp_path / "test"], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert f"wrong: {check}," in done.stdout
