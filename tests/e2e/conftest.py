"""Fixtures for the tests that run the built program, often beside a real MSBuild, CMake or nvcc."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from tools import REPOSITORY


class Cudagen:
    """Runs the program in a scratch folder."""

    def __init__(self, folder):
        self.program = Path(os.environ.get("CUDAGEN", REPOSITORY / "build/release/cudagen")).resolve()
        self.folder = folder

    def __call__(self, *arguments, expect=0, cwd=None, env=None, stdin=None):
        """`expect` is the exit code, or None for any. `env` is laid over the environment."""
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            cwd=cwd or self.folder,
            env={**os.environ, **(env or {})},
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            check=False,
        )
        assert expect is None or done.returncode == expect, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def json(self, *arguments, expect=None, **options):
        done = self(*arguments, "--format", "json", expect=expect, **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)


@pytest.fixture
def cudagen(tmp_path):
    return Cudagen(tmp_path)
