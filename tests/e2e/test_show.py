"""show, and the pages that are made from the rules."""

import json
import re

from tools import REPOSITORY

CASE = REPOSITORY / "tests/cases/msbuild-crt-per-file/bad"


def line_of(origin):
    return (CASE / origin["file"]).read_text().splitlines()[origin["line"] - 1]


def test_json_gives_each_value_with_its_origin(cudagen):
    (project,) = cudagen.json("show", "--configuration", "Release|x64", cwd=CASE, expect=0)["projects"]
    (configuration,) = project["configurations"]
    assert f"CUDA {configuration['toolkit']}.props" in line_of(configuration["origins"]["toolkit"])
    (target,) = configuration["targets"]
    assert target["kind"] == "executable"
    assert "cudart_static" in target["libraries"]
    source = next(source for source in target["sources"] if source["path"].endswith("gain.cu"))
    assert (source["compiler"], source["runtime"], source["relocatable"], source["open"]) == ("nvcc", "MT", False, [])
    assert ">MT</Runtime>" in line_of(source["origins"]["runtime"])
    assert "<CodeGeneration>" in line_of(source["origins"]["architectures"][0])
    assert source["command"][0] == "nvcc"
    assert "-Xcompiler=/MT" in source["command"]
    assert {word.rpartition("=")[2] for word in source["command"] if "-gencode" in word} == set(source["architectures"])


def test_text_names_the_line_that_set_a_value(cudagen):
    text = cudagen("show", "--configuration", "Release", cwd=CASE).stdout
    assert re.search(r"runtime +MT +\[Filters\.vcxproj:78\]", text)
    assert "Debug|x64" not in text


def test_compile_commands_are_clangs(cudagen):
    database = json.loads(cudagen("show", "--format", "compile-commands", cwd=CASE).stdout)
    arguments = {entry["file"].rpartition("/")[2]: entry["arguments"] for entry in database}
    assert "-xcuda" in arguments["gain.cu"]
    assert "-xcuda" not in arguments["main.cpp"]
    assert "-D_DEBUG" in arguments["main.cpp"]


def test_the_rule_reference_is_current(cudagen):
    reference = cudagen("explain", "--format", "markdown").stdout
    assert (REPOSITORY / "docs/rules.md").read_text() == reference, "run ./dev docs"
