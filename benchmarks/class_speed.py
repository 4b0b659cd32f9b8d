"""Time grade-class beside the first release on one class, and its reruns up to 2,000 students.

python benchmarks/class_speed.py [STUDENTS]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from measure import FIRST_RELEASE, Run, first_release, machine, python

from searchlab.course import ROOT


def grade(clones: Path, out: Path, copy: Path = ROOT) -> Run:
    return python("-m", "searchlab", "grade-class", clones, "--out", out, cwd=copy)


def paired(scratch: Path, count: int) -> None:
    """Both grade the first release's sample class by turns, since a machine's speed drifts."""
    first, clones = first_release(scratch), scratch / "class"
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


def reruns(scratch: Path) -> None:
    """Larger classes are copies of that one, results and all, so nothing has to be graded."""
    originals = sorted((scratch / "class").glob("student*"))
    for count in (200, 2000):
        clones, out = scratch / f"class{count}", scratch / f"out{count}"
        (results := out / "results" / "dogcat").mkdir(parents=True)
        shutil.copy(scratch / "ours-out" / "seed.txt", out)
        for number in range(count):
            original = originals[number % len(originals)]
            shutil.copytree(original, clones / f"student{number:04}")
            result = scratch / "ours-out" / "results" / "dogcat" / f"{original.name}.json"
            shutil.copy(result, results / f"student{number:04}.json")
        grade(clones, out)
        sheet = out / "marks.csv"
        sheet.write_bytes(sheet.read_bytes().replace(b",4,,", b",4,3,", 1))
        run = grade(clones, out)
        print(f"A rerun for {count} after one mark: {run.seconds:.1f} s, {run.megabytes:.0f} MB")


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        paired(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 200)
        reruns(Path(folder))
