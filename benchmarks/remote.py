"""Time collect, update and return on 200 repositories, each beside plain git run in parallel.

python benchmarks/remote.py [STUDENTS]
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import machine, python

from searchlab.course import ROOT

COUNT = int(sys.argv[1]) if sys.argv[1:] else 200
STUDENTS = [f"student{number:03}" for number in range(COUNT)]
AT_ONCE = 8


def git(folder: Path, *commands: str) -> None:
    identity = ["-c", "user.name=student01", "-c", "user.email=student01@example.com"]
    for command in commands:
        subprocess.run(
            ["git", *identity, *command.split()], cwd=folder, capture_output=True, check=True
        )


def compare(what: str, plain: Callable[[str], None], *ours: object) -> None:
    started = time.perf_counter()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(plain, STUDENTS))
    theirs, seconds = time.perf_counter() - started, python("-m", "searchlab", *ours).seconds
    print(
        f"{what}: {seconds:.1f} s; git {theirs:.1f} s; {seconds / theirs:.2f} of its time",
        flush=True,
    )


def run(home: Path) -> None:
    """Each side has repositories of its own, so that each has the same to push."""
    template, second, clones, out = (
        home / name for name in ("template", "second", "clones", "out")
    )
    python("-m", "searchlab", "release", template, "--part", "1")
    audit = python("-m", "searchlab", "release", second, "--part", "2").seconds
    print(f"A release, with the audit that update runs too: {audit:.1f} s")
    shutil.copy(ROOT / "boggle.py", template)
    git(template, "init -b main", "add -A", "commit -m Work", "gc")
    for name in (f"{side}/{student}.git" for side in ("host", "peer") for student in STUDENTS):
        git(home, f"clone --bare template {name}")
    (home / "roster.csv").write_text("\n".join(["username", *STUDENTS]))
    collect = ["collect", clones, "--out", out, "--roster", home / "roster.csv"]
    collect += ["--url", f"{home.as_uri()}/host/{{username}}.git"]

    def update(student: str) -> None:
        git(clone := home / "plain" / student, "pull")
        shutil.copytree(
            second, clone, ignore=shutil.ignore_patterns("boggle.py"), dirs_exist_ok=True
        )
        git(clone, "add -A", "commit -m Update", "push")

    def hand_back(student: str) -> None:
        git(clone := home / "plain" / student, "fetch", "switch -c feedback")
        (clone / "feedback.txt").write_text(student)
        git(clone, "add feedback.txt", "commit -m Feedback", "push origin feedback")

    compare(
        "collect, at first",
        lambda s: git(home, f"clone {home.as_uri()}/peer/{s}.git plain/{s}"),
        *collect,
    )
    compare("collect, again", lambda s: git(home / "plain" / s, "pull"), *collect)
    compare("update, with its audit", update, "update", clones, "--part", "2", "--push")
    python("-m", "searchlab", "grade-class", clones, "--out", out, "--part", "1")
    compare("return", hand_back, "return", out, "--to", clones, "--push")


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder))
