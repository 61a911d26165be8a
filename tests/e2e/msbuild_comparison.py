"""Compares cudagen's evaluation of projects with real MSBuild's.

As a script, it compares the CUDA settings of every .vcxproj under some folders:

    python3 tests/e2e/msbuild_comparison.py build/release/cudagen FOLDER...
"""

import collections
import functools
import re
import sys
from pathlib import Path

import msbuild
from tools import run


def evaluate_with_cudagen(program, projects, solutions=None):
    return msbuild.run_on_list(functools.partial(run, Path(program).with_name("msbuild_evaluate")), projects, solutions)


def flatten(result):
    """Maps (kind, owner, name) to values. Names ignore case, and MSBuild on Linux rewrites slashes."""
    values = {("property", "", name): value for name, value in result["properties"].items()}
    for owner, metadata in result["definitions"].items():
        values |= {("definition", owner, name): value for name, value in metadata.items()}
    seen = collections.Counter()
    for item in result["items"]:
        owner = f"{item['type']} {item['include']}".replace("\\", "/").lower()
        seen[owner] += 1
        owner += f" #{seen[owner]}"
        doubt = item.get("doubt") and {"unknown": item["doubt"]}
        values |= {("item", owner, name): doubt or value for name, value in (item["metadata"] | {"": "listed"}).items()}
    return {
        (kind, owner.lower(), name.lower()): re.sub(r"[\\/]+", "/", value) if isinstance(value, str) else value
        for (kind, owner, name), value in values.items()
    }


def by_configuration(results):
    return {(result["file"], result.get("configuration")): result for result in results}


def differences(real, ours):
    """Every value in which two results differ, as {key: (MSBuild's, cudagen's)}."""
    real, ours = flatten(real), flatten(ours)
    return {key: (real.get(key), ours.get(key)) for key in real | ours if real.get(key) != ours.get(key)}


def is_cuda_setting(key):
    kind, owner, name = key
    if kind == "property":
        return name.startswith("cudatoolkit") or name in ("platformtoolset", "configurationtype")
    linked = owner == "link" and name in ("additionaldependencies", "additionallibrarydirectories", "targetmachine")
    return owner.startswith(("cudacompile", "cudalink")) or linked or (owner, name) == ("clcompile", "runtimelibrary")


def nearest_solution(project):
    for folder in project.parents:
        for solution in sorted(folder.glob("*.sln")):
            if project.name.lower().encode() in solution.read_bytes().lower():
                return solution
    return ""


def cuda_settings(result, toolkit):
    return {key: value for key, value in flatten(result).items() if is_cuda_setting(key)} | {("toolkit",): toolkit}


def classify(real, ours):
    if real == ours:
        return "agree"
    if isinstance(ours, dict) and re.fullmatch(r"\w+|the installed toolkit.*", ours["unknown"]):
        return "unknown, from the environment"
    if isinstance(ours, dict) and ours["unknown"] == "the release of the toolkit":
        # cudagen does not know whether CUDA 10.1 and 10.2 add the runtime, and the stand-ins only guess.
        entries = [entry.strip() for entry in (real or "").split(";") if entry.strip()]
        if entries == ours.get("entries"):
            return "agree, but for the default runtime of 10.1 and 10.2"
    return "disagree"


def compare_folders(program, folders):
    projects = sorted(path for folder in folders for path in Path(folder).absolute().rglob("*.vcxproj"))
    solutions = {project: nearest_solution(project) for project in projects}
    ours = by_configuration(evaluate_with_cudagen(program, projects, solutions))
    counts = collections.Counter()
    for key, real in by_configuration(
        msbuild.evaluate(*projects, solutions=solutions, skip_missing_imports=True)
    ).items():
        if "error" in real:
            counts["projects that MSBuild refuses"] += 1
            print(*key, real["error"], sep="\t")
            continue
        imported = [match[1] for name in real["imports"] if (match := re.fullmatch(r"CUDA (.*)\.props", name))]
        if not imported and not any(item["type"] == "CudaCompile" for item in real["items"]):
            continue
        counts["configurations with CUDA"] += 1
        expected = cuda_settings(real, imported[-1] if imported else None)
        found = cuda_settings(ours[key], ours[key]["toolkit"]) if key in ours else {}
        for setting in expected | found:
            verdict = classify(expected.get(setting), found.get(setting))
            counts[verdict] += 1
            if verdict == "disagree":
                print(*key, setting, expected.get(setting), found.get(setting), sep="\t")
    print(f"{len(projects)} projects:", dict(counts))


if __name__ == "__main__":
    compare_folders(Path(sys.argv[1]).absolute(), sys.argv[2:])
