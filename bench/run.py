"""Times cudagen beside MSBuild's engine and a CMake configure, and shows how it grows with its input."""

import argparse
import dataclasses
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from trees import Shape, write_tree

sys.path.append(str(Path(__file__).parents[1] / "tests/e2e"))
import msbuild  # noqa: E402
import tools  # noqa: E402

# Large enough that start-up does not hide how the work grows.
GROWTH = {
    "projects": Shape(projects=200),
    "items": Shape(items=500),
    "configurations": Shape(configurations=50, items=10),
    "lines": Shape(lines=10_000),
}


@dataclasses.dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def median_seconds(job: Callable[[], object], runs: int) -> float:
    """The first run only warms the caches."""
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def lint_cost(program: Path, path: Path, runs: int) -> Cost:
    command = [str(program), "lint", str(path), "--fail-on", "never"]
    seconds = median_seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True), runs)
    # A child of Python would start out with Python's own peak.
    measured = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True, check=True)
    return Cost(seconds, int(measured.stderr.split()[-1]) / 1024)


def print_comparison(what: str, ours: Cost, peer: str, theirs: float) -> None:
    print(
        f"{what:<22}{ours.seconds * 1000:8.1f} ms {ours.megabytes:5.0f} MB"
        f"   {peer} {theirs * 1000:.0f} ms, {theirs / ours.seconds:.1f} times as long"
    )


def compare_with_msbuild(program: Path, folder: Path, runs: int) -> None:
    projects = sorted(folder.rglob("*.vcxproj"), key=lambda project: (project.stat().st_size, project))
    if not projects:
        sys.exit(f"{folder} holds no .vcxproj")
    middle = projects[len(projects) // 2]
    all_time = median_seconds(lambda: msbuild.count_evaluations(*projects), runs)
    print_comparison(f"{len(projects)} projects", lint_cost(program, folder, runs), "MSBuild", all_time)
    one_time = median_seconds(lambda: msbuild.count_evaluations(middle), runs)
    print_comparison("the median project", lint_cost(program, middle, runs), "MSBuild", one_time)


def compare_with_cmake(program: Path, scratch: Path, runs: int) -> None:
    tools.run(program, "new", "Demo", "--build-system", "cmake", "--arch", "86", "--output", scratch)

    def configure() -> None:
        shutil.rmtree(scratch / "build", ignore_errors=True)
        compiler = f"-DCMAKE_CUDA_COMPILER={tools.nvcc()}"
        tools.run("cmake", "-S", scratch / "Demo", "-B", scratch / "build", "-G", "Ninja", compiler)

    ours = lint_cost(program, scratch / "Demo", runs)
    print_comparison("a new CMake project", ours, "CMake", median_seconds(configure, runs))


def show_growth(program: Path, scratch: Path, runs: int) -> None:
    for axis, shape in GROWTH.items():
        size = getattr(shape, axis)
        larger = dataclasses.replace(shape, **{axis: 10 * size})
        small = lint_cost(program, write_tree(scratch / f"few-{axis}", shape), runs)
        large = lint_cost(program, write_tree(scratch / f"many-{axis}", larger), runs)
        print(
            f"{size} to {10 * size} {axis}: {large.seconds / small.seconds:.1f} times the time"
            f" ({large.seconds * 1000:.0f} ms), {large.megabytes / small.megabytes:.1f} times the memory"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="Visual Studio projects (default: 570 generated ones)")
    parser.add_argument("--program", type=Path, default=tools.REPOSITORY / "build/release/cudagen")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder = arguments.folder or write_tree(scratch / "projects", Shape(projects=570))
        compare_with_msbuild(arguments.program, folder, arguments.runs)
        compare_with_cmake(arguments.program, scratch, arguments.runs)
        show_growth(arguments.program, scratch, arguments.runs)


if __name__ == "__main__":
    main()
