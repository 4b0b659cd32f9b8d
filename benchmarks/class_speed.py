"""Time grade-class beside the first release on one class.

python benchmarks/class_speed.py [STUDENTS]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from measure import FIRST_RELEASE, Run, checkout, machine, python

from searchlab.course import ROOT


def grade(clones: Path, out: Path, copy: Path = ROOT) -> Run:
    return python("-m", "searchlab", "grade-class", clones, "--out", out, cwd=copy)


def paired(scratch: Path, count: int) -> None:
    """Both grade the first release's sample class by turns, since a machine's speed drifts."""
    first, clones = checkout(FIRST_RELEASE, scratch), scratch / "class"
    make = "import runpy; runpy.run_path('scripts/sample_class.py', run_name='__main__')"
    python("-c", make, clones, 50, cwd=first)
    runs: dict[str, list[Run]] = {"ours": [], FIRST_RELEASE: []}
    for turn in range(count // 50):
        for name, copy in [("ours", ROOT), (FIRST_RELEASE, first)][:: -1 if turn % 2 else 1]:
            shutil.rmtree(out := scratch / f"{name}-out", ignore_errors=True)
            out.mkdir()
            (out / "seed.txt").write_text("1\n")
            runs[name].append(run := grade(clones, out, copy))
            print(f"{name}, 50 students: {run.seconds:.0f} s, {run.megabytes:.0f} MB", flush=True)
    ours, theirs = (sum(run.seconds for run in own) for own in runs.values())
    print(f"For {count} students, ours takes {ours / theirs:.2f} of the time.")


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        paired(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 200)
