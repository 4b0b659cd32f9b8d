"""Time the solvers and the grader, each beside its peer, as whole processes.

python benchmarks/speed.py [dogcat] [boggle] [grader] [peers] [watch]
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import other_graders
from measure import SECOND_RELEASE, checkout, machine, python, run

from searchlab.course import ROOT

PEERS = ROOT / "benchmarks" / "peers.py"
COST, WORDS = r"cost:([-\d.]+)", r"Found (\d+) words"
FAULTS = {
    "actions": ("letter != state[i] and ", ""),
    "path_cost": ("c + 1 + dictionary", "c + dictionary"),
    "h": ("dictionary[self.goal]", "dictionary[node.state]"),
}
AIMA = "aima==2024.9.28"


def compare(
    what: str, ours: list[object], peer_name: str, peer: list[object], answer: str, rounds: int
) -> None:
    """Take turns, since a shared machine's speed drifts. Both must give the same answers."""
    ratios = []
    for _ in range(rounds):
        before, theirs, after = python(*ours, repeats=3), python(*peer), python(*ours, repeats=3)
        found = re.findall(answer, before.output)
        if not found or found != re.findall(answer, theirs.output):
            sys.exit(f"{what}: {peer_name} gives other answers")
        seconds = (before.seconds + after.seconds) / 2
        ratios.append((theirs.seconds / seconds, seconds, theirs.seconds))
    ratio, seconds, their_seconds = sorted(ratios)[rounds // 2]
    print(f"{what}: {seconds:.3f} s; {peer_name} {their_seconds:.3f} s; {ratio:.1f} times as fast")


def dogcat(scratch: Path) -> None:
    ours: list[object] = [ROOT / "dctest.py"]
    compare("dctest.py", ours, "networkx", [PEERS, "networkx_ladders"], COST, rounds=5)

    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--ignore-requires-python"]
    subprocess.run([*install, "--target", scratch, AIMA], check=True, capture_output=True)
    for name in ("dc.py", "dcsolve.py", "dctest.py", "words34.txt.gz"):
        shutil.copy(ROOT / name, scratch)
    (scratch / "search.py").write_text("from aima.search import *\n")
    compare("dctest.py", ours, "aima", [scratch / "dctest.py"], COST, rounds=3)


def boggle(scratch: Path) -> None:
    for board in (ROOT / "boards" / "sample-4x4.txt", ROOT / "boards" / "sample-10x10.txt"):
        peer: list[object] = [PEERS, "textbook_boggle", board]
        compare(board.name, [ROOT / "boggle.py", board], "textbook", peer, WORDS, rounds=5)
    for size in (10, 30, 50, 100):
        python(ROOT / "genboard.py", size, scratch / "board.txt", "--seed", 1)
        timed = python(ROOT / "boggle.py", scratch / "board.txt", repeats=3)
        each = 1e6 * float(re.findall(r"moves in ([\d.]+)", timed.output)[0]) / size**2
        print(f"boggle.py {size}x{size}: {each:.0f} us a tile, {timed.megabytes:.0f} MB")


def grader(scratch: Path) -> None:
    """Ours and the last release's by turns, on the model solutions and on a student's way."""
    released = checkout(SECOND_RELEASE, scratch)
    plain = ROOT / "tests" / "internal" / "examples" / "bases"
    dogcat = ["--assignment", "dogcat"]
    for what, work, flags, rounds in [
        ("DOGCAT, the model", released, dogcat, 7),
        ("DOGCAT, a student's way", plain, dogcat, 5),
        ("both models", released, [], 5),
        ("--exhaustive", released, [*dogcat, "--exhaustive"], 1),
    ]:
        command = ["-m", "searchlab", "grade", str(work), *flags]
        pairs = [[python(*command, cwd=copy) for copy in (ROOT, released)] for _ in range(rounds)]
        pairs.sort(key=lambda pair: pair[0].seconds / pair[1].seconds)
        ours, theirs = pairs[rounds // 2]
        print(
            f"{what}: {ours.seconds:.1f} s, {ours.megabytes:.0f} MB; {SECOND_RELEASE} "
            f"{theirs.seconds:.1f} s; {ours.seconds / theirs.seconds:.2f} of the time",
            flush=True,
        )


def peers(scratch: Path) -> None:
    """All of DOGCAT, by turns with other graders that each check one trivial function."""
    ours = ["-m", "searchlab", "grade", str(ROOT), "--assignment", "dogcat"]
    for name, prepare in other_graders.ALL.items():
        (folder := scratch / name).mkdir()
        command, full_marks = prepare(folder)
        pairs = [(python(*ours, cwd=ROOT), run(command, folder)) for _ in range(5)]
        if not all(re.search(full_marks, theirs.output) for _, theirs in pairs):
            sys.exit(f"{name} did not give full marks:\n{pairs[0][1].output}")
        own, theirs = sorted(pairs, key=lambda pair: pair[0].seconds / pair[1].seconds)[2]
        ratio = own.seconds / theirs.seconds
        print(f"DOGCAT {own.seconds:.1f} s; {name} {theirs.seconds:.1f} s; {ratio:.2f} of the time")


def watch(scratch: Path) -> None:
    """From saving a fault to seeing it under --watch."""
    right = (ROOT / "tests" / "internal" / "examples" / "bases" / "dc.py").read_text("utf-8")
    (work := scratch / "watched").mkdir()
    (work / "dc.py").write_text(right, "utf-8")
    command = [sys.executable, "-m", "searchlab", "grade", "--watch", "--assignment", "dogcat"]
    with subprocess.Popen(command, cwd=work, stdout=subprocess.PIPE, text=True) as watcher:
        assert watcher.stdout
        for method, (old, new) in FAULTS.items():
            any(line.startswith("Waiting") for line in watcher.stdout)
            (work / "dc.py").write_text(right.replace(old, new), "utf-8")
            saved = time.perf_counter()
            if not any(line.startswith("At first sight") for line in watcher.stdout):
                sys.exit("--watch ended")
            print(f"--watch, a fault in {method}: {time.perf_counter() - saved:.2f} s")
        watcher.terminate()


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        for benchmark in (dogcat, boggle, grader, peers, watch):
            if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
                benchmark(Path(folder))
