"""Time the solvers and the grader, each beside its peer, as whole processes.

python benchmarks/speed.py
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Run, machine, python

from searchlab.course import ROOT

PEERS = ROOT / "benchmarks" / "peers.py"
AIMA = "aima==2024.9.28"


def compare(what: str, ours: Run, peer_name: str, peer: Run, answer: str) -> None:
    """Print both times, having made sure that both gave the same answers."""
    if not re.findall(answer, ours.output) or re.findall(answer, ours.output) != re.findall(
        answer, peer.output
    ):
        sys.exit(f"{what}: {peer_name} gives other answers")
    ratio = peer.seconds / ours.seconds
    print(
        f"{what}: {ours.seconds:.3f} s; {peer_name} {peer.seconds:.3f} s; {ratio:.1f} times as fast"
    )


def dogcat(scratch: Path) -> None:
    ours = python(ROOT / "dctest.py", repeats=5)
    compare(
        "dctest.py",
        ours,
        "networkx",
        python(PEERS, "networkx_ladders", repeats=5),
        r"cost:([-\d.]+)",
    )

    install = ["-m", "pip", "install", "-q", "--no-deps", "--ignore-requires-python"]
    subprocess.run(
        [sys.executable, *install, "--target", scratch, AIMA], check=True, capture_output=True
    )
    for name in ("dc.py", "dcsolve.py", "dctest.py", "words34.txt.gz"):
        shutil.copy(ROOT / name, scratch)
    (scratch / "search.py").write_text("from aima.search import *\n")
    compare("dctest.py", ours, "aima", python(scratch / "dctest.py"), r"cost:([-\d.]+)")


def boggle(scratch: Path) -> None:
    for board in (ROOT / "boards" / "sample-4x4.txt", ROOT / "boards" / "sample-10x10.txt"):
        ours = python(ROOT / "boggle.py", board, repeats=5)
        textbook = python(PEERS, "textbook_boggle", board, repeats=5)
        compare(f"boggle.py {board.name}", ours, "textbook", textbook, r"Found (\d+) words")
    for size in (10, 30, 50, 100):
        python(ROOT / "genboard.py", size, scratch / "board.txt", "--seed", 1)
        run = python(ROOT / "boggle.py", scratch / "board.txt", repeats=3)
        microseconds = 1e6 * float(re.findall(r"moves in ([\d.]+)", run.output)[0])
        print(
            f"boggle.py {size}x{size}: {microseconds / size**2:.0f} us/tile, {run.megabytes:.0f} MB"
        )


def grader() -> None:
    grade = ["-m", "searchlab", "grade", str(ROOT)]
    for what, only in [("DOGCAT", ["--assignment", "dogcat"]), ("both assignments", [])]:
        run = python(*grade, *only, repeats=3)
        print(f"grading {what}: {run.seconds:.1f} s, {run.megabytes:.0f} MB")
    ours, bare = python(*grade, "--assignment", "dogcat", "--exhaustive"), python(PEERS, "bare_h")
    ratio = ours.seconds / bare.seconds
    print(f"--exhaustive: {ours.seconds:.1f} s; bare h {bare.seconds:.1f} s; ratio {ratio:.2f}")


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        dogcat(Path(folder))
        boggle(Path(folder))
    grader()
