"""Time grade-class on 20 and 200 students, beside nbgrader on a trivial notebook.

python benchmarks/class_speed.py
"""

import shutil
import tempfile
from pathlib import Path

import nbformat
from measure import machine, python
from nbformat.v4 import new_code_cell, new_notebook

from searchlab.course import ROOT

NOTEBOOKS = 10


def searchlab(scratch: Path, count: int) -> float:
    clones, out = scratch / f"class{count}", scratch / f"grades{count}"
    python(ROOT / "scripts" / "sample_class.py", clones, count)
    first, again = (python("-m", "searchlab", "grade-class", clones, "--out", out) for _ in "12")
    print(
        f"{count} students: {first.seconds:.0f} s, {first.seconds / count:.2f} s each, "
        f"{first.megabytes:.0f} MB; a rerun {again.seconds:.1f} s"
    )
    return first.seconds / count


def nbgrader(course: Path) -> float:
    test = new_code_cell("assert 1 + 1 == 2")
    role = {"grade": True, "solution": False, "locked": True, "task": False}
    test.metadata.nbgrader = {"schema_version": 3, "grade_id": "sum", "points": 1, **role}
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    (course / "source" / "a").mkdir(parents=True)
    notebook = new_notebook(cells=[test], metadata={"kernelspec": kernel})
    nbformat.write(notebook, course / "source" / "a" / "a.ipynb")
    python("-m", "nbgrader", "generate_assignment", "a", cwd=course)
    for number in range(NOTEBOOKS):
        shutil.copytree(course / "release", course / "submitted" / f"student{number:02}")
    alone = python("-m", "nbgrader", "autograde", "a", "--student", "student00", cwd=course).seconds
    each = python("-m", "nbgrader", "autograde", "a", "--force", cwd=course).seconds / NOTEBOOKS
    print(f"nbgrader: {alone:.2f} s for one notebook alone, {each:.2f} s each in {NOTEBOOKS}")
    return each


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        peer = nbgrader(Path(folder, "nbgrader"))
        *_, ours = (searchlab(Path(folder), count) for count in (20, 200))
        print(f"A student takes {ours / peer:.2f} times as long as a trivial notebook in a batch.")
