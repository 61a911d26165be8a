"""Runs seeded random scripts in cudagen and in real CMake, and compares every variable after every command."""

import itertools
import os

import pytest
import tools
from cmake_scripts import random_script

SCRIPTS = int(os.environ.get("CUDAGEN_CMAKE_SCRIPTS", "40"))

LIST_ENDINGS = ["", ";", ";;a", "\\;a", ";[a;;b];c", ";PARENT_SCOPE", ";CACHE;STRING;text"]

WITH_CMAKE = """cmake_minimum_required(VERSION 3.18)
include(case.cmake)
get_property(recorded GLOBAL PROPERTY recorded)
file(WRITE recorded.txt "${recorded}")
"""
# The states come out as the definitions of a file, numbered, since CMake drops repeated definitions.
WITH_CUDAGEN = """cmake_minimum_required(VERSION 3.18)
project(case CXX)
include(case.cmake)
get_property(recorded GLOBAL PROPERTY recorded)
add_executable(case main.cpp)
set(number 0)
foreach(state IN LISTS recorded)
  math(EXPR number "${number} + 1")
  target_compile_definitions(case PRIVATE "STATE${number}=${state}")
endforeach()
"""


def readable(state):
    label, *values = state.replace("_unset", "_x756e736574").split("_x")
    return label, [bytes.fromhex(value) for value in values]


def assert_same_states(cudagen, cmake, folder, script, label):
    tools.write_tree(folder, {"case.cmake": script, "run.cmake": WITH_CMAKE, "CMakeLists.txt": WITH_CUDAGEN})
    tools.run(cmake, "-P", "run.cmake", cwd=folder)
    expected = (folder / "recorded.txt").read_text().split(";")

    shown = cudagen.json("show", "CMakeLists.txt", "--configuration", "Debug|linux", expect=0)
    source = shown["projects"][0]["configurations"][0]["targets"][0]["sources"][0]
    actual = [define.partition("=")[2] for define in source["defines"]]
    for ours, theirs in zip(actual, expected, strict=False):
        assert readable(ours) == readable(theirs), label
    assert len(actual) == len(expected), f"{label}: the state {expected[len(actual) :][:1]} is unknown"


@pytest.mark.parametrize("version", ["3.18.4", "4.4.4"])
def test_random_scripts_give_what_cmake_gives(cudagen, tmp_path, version):
    cmake = tools.cmake(version)
    is_old = version.startswith("3.")
    for seed in range(is_old, 2 * SCRIPTS, 2):
        assert_same_states(cudagen, cmake, tmp_path, random_script(seed, has_block=not is_old), f"seed {seed}")


def test_long_lists_are_set_as_cmake_sets_them(cudagen, tmp_path):
    """The reader hands a long list to set() whole where that makes no difference, and random lists are short."""
    entries = ";".join(f"entry{number}" for number in range(40))
    lists = [f"{before}{entries}{after}" for before in ["", ";"] for after in LIST_ENDINGS]
    script = ""
    for number, (value, rest) in enumerate(itertools.product(lists, ["", "more", "PARENT_SCOPE", 'CACHE INTERNAL ""'])):
        script += f"""
function(assign)
  set(V{number} ${{LIST}} {rest})
  string(HEX "${{V{number}}}" inner)
  set(inner ${{inner}} PARENT_SCOPE)
endfunction()
set(LIST [==[{value}]==])
assign()
string(HEX "${{V{number}}}" outer)
set_property(GLOBAL APPEND PROPERTY recorded case{number}_x${{inner}}_x${{outer}})
"""
    assert_same_states(cudagen, tools.cmake("4.4.4"), tmp_path, script, "long lists")
