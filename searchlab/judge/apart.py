"""Runs `searchlab grade` in a process of its own, which may be another copy's grader."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from searchlab.course import PACKAGE
from searchlab.errors import GraderError
from searchlab.result import Result


def grade_apart(folder: Path, *arguments: str, grader: Path = PACKAGE.parent) -> Result:
    """`grader` is the folder whose searchlab package should do the grading."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "result.json")
        command = [sys.executable, "-m", "searchlab", "grade", str(folder.resolve()), *arguments]
        done = subprocess.run(
            [*command, "--json", str(output)],
            cwd=grader,
            env=os.environ | {"PYTHONSAFEPATH": ""},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if not output.exists():
            raise GraderError(f"Grading ended with status {done.returncode}.\n{done.stderr}")
        return Result.load(output)
