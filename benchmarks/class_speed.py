"""Time grade-class beside the last release on DOGCAT for one class.

python benchmarks/class_speed.py [STUDENTS]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from measure import SECOND_RELEASE, Run, checkout, machine, python

from searchlab.course import ROOT


def grade(clones: Path, out: Path, copy: Path = ROOT) -> Run:
    command = ["grade-class", clones, "--out", out, "--assignment", "dogcat"]
    return python("-m", "searchlab", *command, cwd=copy)


def make_each_different(clones: Path) -> None:
    """The sample's students share a few programs, and we would grade each of those only once."""
    for number, module in enumerate(sorted(clones.glob("*/dc.py"))):
        with module.open("a", encoding="utf-8") as file:
            file.write(f"\nSTUDENT = {number}\n")
        if (module.parent / ".git").exists():
            git = ["git", "-c", "user.name=student", "-c", "user.email=student@example.com"]
            subprocess.run(
                [*git, "commit", "-qa", "--amend", "--no-edit"], cwd=module.parent, check=True
            )


def paired(scratch: Path, count: int) -> None:
    """Both grade the last release's sample class."""
    released, clones = checkout(SECOND_RELEASE, scratch), scratch / "class"
    make = "import runpy; runpy.run_path('scripts/sample_class.py', run_name='__main__')"
    python("-c", make, clones, count, cwd=released)
    make_each_different(clones)
    seconds = []
    for name, copy in [("ours", ROOT), (SECOND_RELEASE, released)]:
        (out := scratch / f"{name}-out").mkdir()
        (out / "seed.txt").write_text("1\n")
        run = grade(clones, out, copy)
        seconds.append(run.seconds)
        print(f"{name}, {count} students: {run.seconds:.0f} s, {run.megabytes:.0f} MB", flush=True)
    print(f"Ours takes {seconds[0] / seconds[1]:.2f} of the time.")


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        paired(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 200)
