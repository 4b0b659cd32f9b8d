"""Sets up each of three other graders to check one trivial function, in a folder of its own.

Each function returns the command that grades, and a pattern that full marks print.
"""

import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from searchlab.files import write_tree

SOLUTION = "def double(n):\n    return 2 * n\n"
CHECK50 = """
import check50

@check50.check()
def doubles():
    "double(2) is 4"
    check50.run("python3 -c 'from work import *; print(double(2))'").stdout("4").exit(0)
"""
OTTER = """
from otter.test_files import test_case

OK_FORMAT = False
name = "q1"

@test_case(points=1)
def test_doubles(double):
    assert double(2) == 4
"""


def check50(folder: Path) -> tuple[list[str], str]:
    programs = _install(folder, "check50")
    files = {
        "work.py": SOLUTION,
        "checks/.cs50.yml": "check50: true",
        "checks/__init__.py": CHECK50,
    }
    write_tree(folder, {name: text.encode() for name, text in files.items()})
    return [str(programs / "check50"), "--dev", "checks", "-o", "ansi"], r":\) double"


def otter(folder: Path) -> tuple[list[str], str]:
    program = str(_install(folder, "otter-grader", "ipykernel") / "otter")
    write_tree(folder, {"work.py": SOLUTION.encode(), "tests/q1.py": OTTER.encode()})
    subprocess.run([program, "generate"], cwd=folder, check=True, capture_output=True)
    return [program, "run", "--no-logo", "-a", "autograder.zip", "work.py"], "100"


def nbgrader(folder: Path) -> tuple[list[str], str]:
    answer, test = new_code_cell(SOLUTION), new_code_cell("assert double(2) == 4")
    role = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "task": False}
    answer.metadata.nbgrader = role | {"grade_id": "answer", "solution": True}
    test.metadata.nbgrader = role | {"grade_id": "test", "grade": True, "points": 1}
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    notebook = new_notebook(cells=[answer, test], metadata={"kernelspec": kernel})
    places = ["source/hw/work.ipynb", "submitted/student01/hw/work.ipynb"]
    write_tree(folder, dict.fromkeys(places, nbformat.writes(notebook).encode()))
    program = [sys.executable, "-m", "nbgrader"]
    subprocess.run(
        [*program, "generate_assignment", "hw"], cwd=folder, check=True, capture_output=True
    )
    return [*program, "autograde", "hw", "--force"], "Setting destination file permissions"


def _install(folder: Path, *packages: str) -> Path:
    environment = folder.with_name(f"{folder.name}-venv")
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([environment / "bin" / "pip", "install", "--quiet", *packages], check=True)
    return environment / "bin"


ALL = {"check50": check50, "otter-grader": otter, "nbgrader": nbgrader}
