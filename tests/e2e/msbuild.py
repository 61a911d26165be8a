"""Real MSBuild, from the .NET SDK, with stand-ins for the imports of Visual C++ and of every CUDA release."""

import fcntl
import functools
import hashlib
import json
import shutil
import tempfile
from pathlib import Path

from tools import REPOSITORY, TOOLS, conda_environment, run

ORACLE = REPOSITORY / "tests/oracles/msbuild"
RELEASES = [f"{major}.{minor}" for major in range(3, 15) for minor in range(10)]


@functools.cache
def _root():
    return conda_environment("dotnet", "dotnet-sdk", "dotnet") / "lib/dotnet"


def _sdk():
    return next((_root() / "sdk").iterdir())


def dotnet(*arguments, cwd=None):
    """Runs a dotnet command that has to succeed. The toolkit variables hold cudagen's symbolic roots."""
    quiet = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1"}
    settings = {"DOTNET_ROOT": str(_root()), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "CUDA_PATH": "<CUDA_PATH>"}
    toolkits = {name: f"<{name}>" for name in (f"CUDA_PATH_V{release.replace('.', '_')}" for release in RELEASES)}
    return run(_root() / "dotnet", *arguments, cwd=cwd, env=quiet | settings | toolkits)


def _build_oracle(folder):
    shutil.rmtree(folder, ignore_errors=True)
    customizations = shutil.copytree(ORACLE / "standins", folder / "standins") / "BuildCustomizations"
    customizations.mkdir()
    for release in RELEASES:
        shutil.copy(ORACLE / "standins/CUDA.props", customizations / f"CUDA {release}.props")
        (customizations / f"CUDA {release}.targets").write_text("<Project />\n")
    libraries = [*_root().glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")]
    libraries += [_sdk() / "Microsoft.Build.dll", _sdk() / "Microsoft.Build.Framework.dll"]
    references = [f"-r:{library}" for library in libraries]
    output = f"-out:{folder / 'Evaluate.dll'}"
    dotnet(_sdk() / "Roslyn/bincore/csc.dll", "-nologo", *references, output, ORACLE / "Evaluate.cs")
    runtime = next((_root() / "shared/Microsoft.NETCore.App").iterdir()).name
    options = {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": runtime}}}
    (folder / "Evaluate.runtimeconfig.json").write_text(json.dumps(options))


@functools.cache
def _oracle():
    """The folder with the compiled evaluator and the stand-ins, made once for each state of their sources."""
    sources = [ORACLE / "Evaluate.cs", *sorted((ORACLE / "standins").iterdir())]
    digest = hashlib.sha256(str(_sdk()).encode() + b"".join(path.read_bytes() for path in sources)).hexdigest()
    folder = TOOLS / f"msbuild-oracle-{digest[:12]}"
    with (TOOLS / "msbuild-oracle.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "Evaluate.runtimeconfig.json").exists():
            _build_oracle(folder)
    return folder


def _evaluator(mode):
    return functools.partial(dotnet, _oracle() / "Evaluate.dll", _sdk(), _oracle() / "standins", mode)


def run_on_list(command, projects, solutions=None):
    """Runs an evaluator on a list of projects. `solutions` maps a project to the one that gives its SolutionDir."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".txt") as listing:
        listing.writelines(f"{Path(path).absolute()}\t{(solutions or {}).get(path, '')}\n" for path in projects)
        listing.flush()
        return json.loads(command(listing.name))


def evaluate(*projects, solutions=None, skip_missing_imports=False):
    """Evaluates every configuration of the projects.

    Each result has `file`, `configuration`, `imports`, `properties`, `definitions` and `items` (`type`, `include`,
    `metadata`), with the values that the project's own files set. One for a refused project has `file` and `error`.
    """
    return run_on_list(_evaluator("lenient" if skip_missing_imports else "strict"), projects, solutions)


def count_evaluations(*projects):
    """Evaluates every configuration as fast as MSBuild can, for timing, and gives only their number."""
    return run_on_list(_evaluator("quiet"), projects)


def load(*projects, solutions=None):
    """As evaluate(), but every project has to load, with all its imports."""
    results = evaluate(*projects, solutions=solutions)
    assert not [result["error"] for result in results if "error" in result]
    return results


def solution_projects(solution):
    """The paths of the projects that a .sln or .slnx lists, as it writes them but with forward slashes."""
    return [line.replace("\\", "/") for line in dotnet("sln", solution, "list").splitlines()[2:]]


def build_solution(solution, configuration):
    """Builds "Debug|x64" with the stand-ins' empty Build target, so every mapped project has to load."""
    name, platform = configuration.split("|")
    properties = [f"-p:Configuration={name}", f"-p:Platform={platform}", f"-p:VCTargetsPath={_oracle()}/standins/"]
    return dotnet("msbuild", solution, "-nodeReuse:false", "-warnAsError", *properties)
