"""Time a term with nothing new to grade: status, a rerun after one mark, and the app's start.

python benchmarks/term_speed.py [STUDENTS ...]
"""

import csv
import io
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from large_class import FLAGS, graded_term, make_class
from measure import SECOND_RELEASE, Run, checkout, machine, python

ROUNDS = 3
# As large_class.REPLAY, for that release.
REPLAY = """
import sys
from searchlab import cli
from searchlab.instructor.classroom import batch
real, known = batch._grade, {}
def replay(jobs, options, at_once):
    for job in jobs:
        code = job.intake.snapshots[job.key[1:]].content(job.intake.deliverable.assignment.module)
        kind = b" is self.goal" in code
        if kind not in known:
            known[kind] = list(real([job], options, 1))[0][1]
        yield job, known[kind]
batch._grade = replay
sys.exit(cli.main(sys.argv[1:]))
"""


def mark(out: Path, most: int | None, points: int) -> None:
    """Give the first so many answers these points, in marks.csv."""
    sheet = out / "marks.csv"
    header, *rows = csv.reader(io.StringIO(sheet.read_text("utf-8-sig")))
    for row in rows[:most]:
        row[header.index("mark")] = str(points)
    with sheet.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def app_start(out: Path) -> tuple[float, float]:
    """The seconds until it prints its link, and until it has served the class's page."""
    command = [sys.executable, "-m", "searchlab", "mark", str(out), "--port=0", "--no-browser"]
    browser = urllib.request.build_opener(
        urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({})
    )
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            links = (re.search(r"http\S+", line) for line in server.stdout or ())
            link, is_up = next(filter(None, links))[0], time.perf_counter()
            browser.open(link).read()
            return is_up - started, time.perf_counter() - started
        finally:
            server.kill()


def measure(scratch: Path, count: int, release: Path) -> None:
    home = make_class(scratch, count)
    ours, theirs = graded_term(home), home / "theirs"
    grade = ["grade-class", home / "class", "--out", theirs, "--course", home / "course.toml"]
    for flags in FLAGS:
        python("-c", REPLAY, *grade, *flags, cwd=release)

    def rerun(most: int | None, points: int) -> tuple[Run, Run]:
        mark(ours, most, points)
        mark(theirs, most, points)
        own = python("-m", "searchlab", "sync", ours)
        return own, python("-m", "searchlab", *grade, *FLAGS[-1], cwd=release)

    rerun(None, 4)
    pairs = [rerun(1, points) for points in range(ROUNDS)]
    own, other = sorted(pairs, key=lambda pair: pair[0].seconds / pair[1].seconds)[ROUNDS // 2]
    status = python("-m", "searchlab", "status", ours, repeats=5)
    link, page = map(statistics.median, zip(*(app_start(ours) for _ in range(ROUNDS))))
    print(f"{count} students:")
    print(f"  status: {status.seconds:.2f} s, {status.megabytes:.0f} MB")
    print(
        f"  a rerun after one mark: {own.seconds:.1f} s, {own.megabytes:.0f} MB; {SECOND_RELEASE} "
        f"{other.seconds:.1f} s, {other.megabytes:.0f} MB; {own.seconds / other.seconds:.2f} of it"
    )
    print(f"  the app: up in {link:.1f} s, and its first page served by {page:.1f} s", flush=True)


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        earlier = checkout(SECOND_RELEASE, Path(folder))
        for students in map(int, sys.argv[1:] or ["200", "2000"]):
            measure(Path(folder), students, earlier)
