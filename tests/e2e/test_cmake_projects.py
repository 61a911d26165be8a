"""Compares the compile commands and link lines of fixture projects with those of real CMake, old and current."""

import json
import re
import shlex
import shutil
from itertools import chain
from pathlib import Path

import pytest
import tools

PROJECTS = tools.REPOSITORY / "tests/oracles/cmake/projects"
GLOBBED = {"usage": ["kernels/one.cu", "kernels/two.cu", "kernels/unused.cu"]}
VERSIONS = ["3.18.4", "4.4.4"]
# CMake sometimes spells out the compilers' default.
DEFAULT_STANDARD = 17
# What CMake adds by itself, and what the fields that are compared stand for.
NOT_COMPARED = re.compile(
    r"-(D|I|isystem|std=|rdc=|-?generate-code|gencode|forward-unknown|Xcompiler=-fPIC|(c|dc|g|o|x|O3)$)"
)


def toolkit_version(nvcc):
    return re.search(r"release (\d+\.\d+)", tools.run(nvcc, "--version")).group(1)


def copy_project(name, folder):
    """The fixtures hold no sources, so empty ones are made for every file that they name."""
    shutil.copytree(PROJECTS / name, folder)
    for lists in list(folder.rglob("CMakeLists.txt")):
        for source in re.findall(r"\b\w+\.(?:cu|cpp|c)\b", lists.read_text()):
            (lists.parent / source).touch()
    tools.write_tree(folder, dict.fromkeys(GLOBBED.get(name, []), ""))
    return folder


def configure(version, source, build, build_type):
    nvcc = tools.nvcc()
    root = nvcc.resolve().parents[1]
    headers = next(chain(root.glob("targets/*/include"), [root / "include"]))
    tools.run(
        *(tools.cmake(version), "-S", source, "-B", build, "-G", "Unix Makefiles", f"-DCMAKE_BUILD_TYPE={build_type}"),
        *(f"-DCMAKE_CUDA_COMPILER={nvcc}", f"-DCUDAToolkit_INCLUDE_DIR={headers}", f"-DCUDA_TOOLKIT_ROOT_DIR={root}"),
        *(f"-DCUDA_TOOLKIT_INCLUDE={headers}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"),
    )


def our_targets(cudagen, source, build_type):
    shown = cudagen.json(
        *("show", "CMakeLists.txt", "--configuration", f"{build_type}|linux"),
        *("--toolkit", toolkit_version(tools.nvcc())),
        cwd=source,
        expect=0,
    )
    return {target["name"]: target for target in shown["projects"][0]["configurations"][0]["targets"]}


def words_of(line, folder):
    words = shlex.split(line)
    while "--options-file" in words:
        at = words.index("--options-file")
        words[at : at + 2] = shlex.split((folder / words[at + 1]).read_text())
    return words


def architectures_in(words):
    pairs = re.findall(r",code=\[?([\w,]+)", " ".join(words))
    numbers = re.findall(r"-arch=sm_(\d+)", " ".join(words))
    named = [f"{kind}_{number}" for number in numbers for kind in ("sm", "compute")]
    return {code for codes in pairs for code in codes.split(",")} | set(named)


def preprocessor_settings(words, source):
    """Only the project's own include folders count, since the toolkit's are symbolic in cudagen."""
    folders = [Path(word[2:]).resolve() for word in words if word.startswith("-I")]
    return {
        "defines": {word[2:] for word in words if word.startswith("-D")},
        "folders": [folder for folder in dict.fromkeys(folders) if folder.is_relative_to(source)],
    }


def our_preprocessor_settings(file, source):
    folders = [(source / folder).resolve() for folder in file["include_folders"] if "CUDA_PATH" not in folder]
    return {"defines": set(file["defines"]), "folders": folders}


def other_flags(words):
    return [word for word in words if word.startswith("-") and not NOT_COMPARED.match(word)]


def compare_compile_commands(targets, source, build):
    ours = {
        (name, (source / file["path"]).resolve()): file
        for name, target in targets.items()
        for file in target["sources"]
        if file["compiler"] in ("nvcc", "host")
    }
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = words_of(entry["command"], Path(entry["directory"]))
        target = re.search(r"CMakeFiles/(\w+)\.dir", entry["command"]).group(1)
        file = ours.pop((target, Path(entry["file"]).resolve()))
        where = f"{target}: {file['path']}"
        assert file["open"] == [], where
        assert our_preprocessor_settings(file, source) == preprocessor_settings(words, source), where
        assert (file["compiler"] == "nvcc") == words[0].endswith("nvcc"), where
        standards = [int(word[-2:]) for word in words if word.startswith("-std=")]
        assert (standards or [DEFAULT_STANDARD]) == [int(file.get("standard", DEFAULT_STANDARD))], where
        if file["compiler"] != "nvcc":
            continue
        assert set(file["architectures"]) == architectures_in(words), where
        assert file["relocatable"] == ("-dc" in words or "-rdc=true" in words), where
        assert other_flags(file["options"]) == other_flags(words), where
    return ours


def library_names(words):
    names = (re.fullmatch(r"-l(\w+)|CUDA::(\w+)|.*/lib(\w+)\.(?:a|so)|(\w+)", word) for word in words)
    return {next(filter(None, name.groups())) for name in names if name}


def compare_links(targets, build):
    for name, target in targets.items():
        folder = next(build.glob(f"**/CMakeFiles/{name}.dir"), None)
        assert target["device_link"] == bool(folder and (folder / "dlink.txt").exists()), name
        if target["kind"] not in ("executable", "shared_library"):
            continue
        words = shlex.split((folder / "link.txt").read_text())
        for word in [word for word in words if word.startswith("@")]:
            words += shlex.split((folder.parents[1] / word[1:]).read_text())
        theirs = library_names(word for word in words if word.startswith(("-l", "/"))) - set(targets)
        ours = library_names(target["libraries"])
        # The static runtime brings these with it.
        system = {"rt", "pthread", "dl"} if "cudart_static" in theirs else set()
        assert ours - system == theirs - system, name


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", ["usage", "device_link"])
def test_commands_and_links_are_those_of_cmake(cudagen, tmp_path, version, name):
    source = copy_project(name, tmp_path.resolve() / "source")
    for build_type in ("Debug", "Release"):
        configure(version, source, tmp_path / "build", build_type)
        targets = our_targets(cudagen, source, build_type)
        assert compare_compile_commands(targets, source, tmp_path / "build") == {}
        compare_links(targets, tmp_path / "build")


@pytest.mark.parametrize("version", VERSIONS)
def test_find_cuda_runs_nvcc_as_we_say(cudagen, tmp_path, version):
    source = copy_project("find_cuda", tmp_path.resolve() / "source")
    build = tmp_path / "build"
    configure(version, source, build, "Release")
    targets = our_targets(cudagen, source, "Release")
    left = compare_compile_commands(targets, source, build)
    assert sorted(path.name for _, path in left) == ["a.cu", "c.cu"]
    for (target, path), file in left.items():
        # The module's script prints the command that it would run, with echo in the place of nvcc.
        script = next(build.glob(f"**/{target}_generated_{path.name}.o.Release.cmake"))
        text = re.sub(r"set\(CUDA_NVCC_EXECUTABLE .*", "set(CUDA_NVCC_EXECUTABLE echo)", script.read_text())
        text = re.sub(r"cmake_policy\((PUSH|POP)\)", "", text)
        script.write_text(text[: text.index("# Generate the cmake readable dependency file")])
        printed = tools.run(tools.cmake(version), "-Dbuild_configuration=Release", "-Dgenerated_file=x", "-P", script)
        words = printed.replace(',"', " ").replace('"', " ").split()
        expected = preprocessor_settings(words, source)
        expected["defines"] -= {"__CUDACC__", "NVCC"}
        assert our_preprocessor_settings(file, source) == expected, target
        assert set(file["architectures"]) == architectures_in(words), target
    compare_links(targets, build)
