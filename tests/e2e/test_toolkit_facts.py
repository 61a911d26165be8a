"""Holds the toolkit table against real nvcc, through what lint accepts and refuses."""

import re
import subprocess

import pytest
import tools

NUMBERS = [35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121]
TARGETS = [*map(str, NUMBERS), "90a", "100a", "100f", "103f", "110a", "120f", "121a"]
VERSIONS = [None, *(pytest.param(version, marks=pytest.mark.slow) for version in ("12.1", "12.9", "13.2"))]


def project(folder, version, flags, toolset="v143"):
    text = f"""<Project>
  <ItemGroup><ProjectConfiguration Include="Release|x64" /></ItemGroup>
  <PropertyGroup><PlatformToolset>{toolset}</PlatformToolset></PropertyGroup>
  <Import Project="$(VCTargetsPath)\\Microsoft.Cpp.props" />
  <Import Project="$(VCTargetsPath)\\BuildCustomizations\\CUDA {version}.props" />
  <ItemGroup>
    <CudaCompile Include="k.cu"><CodeGeneration /><AdditionalOptions>{flags}</AdditionalOptions></CudaCompile>
  </ItemGroup>
  <Import Project="$(VCTargetsPath)\\BuildCustomizations\\CUDA {version}.targets" />
</Project>"""
    return tools.write_tree(folder, {"App.vcxproj": text, "k.cu": ""})


def dry_run(nvcc, folder, flags):
    return subprocess.run([nvcc, "--dryrun", *flags.split(), "-c", "k.cu"], cwd=folder, capture_output=True, text=True)


@pytest.fixture(params=VERSIONS)
def toolkit(request):
    nvcc = tools.nvcc(request.param)
    return nvcc, re.search(r"release (\d+\.\d+)", tools.run(nvcc, "--version"))[1]


def test_lint_refuses_exactly_the_flags_that_nvcc_refuses(cudagen, tmp_path, toolkit):
    nvcc, version = toolkit
    pairs = [("86", "80"), ("75", "89"), ("90", "90a"), ("90a", "90"), ("100f", "103"), ("100f", "120")]
    lines = [f"-arch=sm_{target}" for target in TARGETS]
    lines += [f"-gencode arch=compute_{arch},code=sm_{code}" for arch, code in pairs]
    lines += ["-arch=86", "-Wall", "-Os", "-Werror", "-Werror reorder", "/W4", "-Xcompiler -Wall", "-std=gnu++17"]
    for flags in lines:
        project(tmp_path, version, flags)
        errors = [finding for finding in cudagen.json("lint")["findings"] if finding["severity"] == "error"]
        assert bool(errors) == (dry_run(nvcc, tmp_path, flags).returncode != 0), flags


@pytest.mark.parametrize("flags", ["", "-arch=all", "-arch=all-major"])
def test_show_gives_the_machine_code_that_nvcc_builds(cudagen, tmp_path, toolkit, flags):
    nvcc, version = toolkit
    project(tmp_path, version, flags)
    built = set(re.findall(r"ptxas .*?-arch=(sm_\d+)", dry_run(nvcc, tmp_path, flags).stderr))
    source = cudagen.json("show")["projects"][0]["configurations"][0]["targets"][0]["sources"][0]
    assert {code for code in source["architectures"] if code.startswith("sm_")} == built


def test_toolsets_agree_with_the_header_that_checks_them(cudagen, tmp_path, toolkit):
    nvcc, version = toolkit
    header = next(
        path
        for folder in ("include", "targets/*/include")
        for path in nvcc.parents[1].glob(f"{folder}/crt/host_config.h")
    )
    first_refused = int(re.search(r"_MSC_VER < \d+ \|\| _MSC_VER >= (\d+)", header.read_text())[1])
    for toolset, newest_update in {"v142": 1929, "v143": 1944, "v145": 1950}.items():
        project(tmp_path, version, "", toolset)
        rules = {finding["rule"] for finding in cudagen.json("lint")["findings"]}
        assert ("host-compiler-unsupported" in rules) == (newest_update >= first_refused), toolset
