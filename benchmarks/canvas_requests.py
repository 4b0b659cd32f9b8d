"""How many requests a term makes of Canvas, as the class grows.

python benchmarks/canvas_requests.py

It uses the tests' loopback server, with pages of 100. Students' code is not run.
"""

import importlib
import os
import sys
import tempfile
from pathlib import Path

import pytest

from searchlab.course import ROOT
from searchlab.instructor.grading import batch

sys.path.insert(0, str(ROOT / "tests"))
schools, servers = (importlib.import_module(f"internal.{n}") for n in ("school", "canvas_server"))


def measure(students: int, home: Path) -> None:
    school, canvas = schools.School(home), servers.CanvasServer(page=100)
    for n in range(1, students + 1):
        canvas.enrol(n)
        canvas.hand_in(n, schools.work(who=f"student{n:02}"), "2021-03-04T17:00:00Z")
    school.init("--canvas", canvas.url)

    def count(label: str, *command: str) -> None:
        requests, files = len(canvas.log), len(canvas.elsewhere)
        school.do(*command)
        requests, files = len(canvas.log) - requests, len(canvas.elsewhere) - files
        print(f"{students} students, {label}: {requests} requests, {files} files", flush=True)

    count("the first sync", "sync")
    school.fill_in()
    count("a sync with nothing new", "sync")
    count("the first push", "return", "--canvas", "--push")
    count("a push with nothing new", "return", "--canvas", "--push")
    assert all(canvas.shown(n)["score"] == 100 for n in canvas.students)
    canvas.close()


if __name__ == "__main__":
    os.environ |= {"CANVAS_TOKEN": servers.TOKEN, "NO_PROXY": "127.0.0.1"}
    pytest.MonkeyPatch().setattr(batch, "grade_all", schools.pretend_to_grade)
    for size in (50, 200):
        with tempfile.TemporaryDirectory() as folder:
            measure(size, Path(folder))
