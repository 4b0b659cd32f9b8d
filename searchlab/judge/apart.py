"""Runs `searchlab grade` in a process of its own, which may be another copy's grader."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from searchlab.course import PACKAGE
from searchlab.errors import GraderError
from searchlab.result import Result


def grade_apart(folder: Path, *arguments: str, grader: Path = PACKAGE.parent) -> Result:
    """`grader` is the folder whose searchlab package should do the grading."""

    def run(command: list[str]) -> str:
        done = subprocess.run(
            [sys.executable, "-m", "searchlab", *command],
            cwd=grader,
            env=os.environ | {"PYTHONSAFEPATH": ""},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        return f"Grading ended with status {done.returncode}.\n{done.stderr}"

    return grade_with(run, folder, *arguments)


def grade_with(run: Callable[[list[str]], str], folder: Path, *arguments: str) -> Result:
    """`run` carries out a searchlab command, and returns what to say if it left no result."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "result.json")
        log = run(["grade", str(folder.resolve()), *arguments, "--json", str(output)])
        if not output.exists():
            raise GraderError(log)
        return Result.load(output)
