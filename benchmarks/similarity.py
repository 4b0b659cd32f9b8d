"""Do planted copies rank above honest pairs? For ours, copydetect alone and compare50 alone.

python benchmarks/similarity.py [PYTHON THAT HAS COMPARE50]
"""

import csv
import itertools
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from copies import DISGUISES, disguised, solutions
from copydetect import CodeFingerprint, compare_files
from measure import machine, python

from searchlab.files import write_tree

Scores = dict[frozenset[str], float]
MODULES = {"dogcat": "dc.py", "boggle": "boggle.py"}
PLANS = [*([one] for one in DISGUISES), DISGUISES, DISGUISES]
COMPARE50 = """
import json, sys, compare50
from compare50 import passes
from pathlib import Path
module, *folders = sys.argv[1:]
prepare = compare50._data.Preprocessor(passes.structure.preprocessors)
starter, *own = (compare50.Submission(Path(f), [module], preprocessor=prepare) for f in folders)
scores = compare50.rank(own, [], set(starter.files), passes.structure, n=10**6)
print(json.dumps([[s.sub_a.path.name, s.sub_b.path.name, float(s.score)] for s in scores]))
"""


def plant(folder: Path, module: str, rng: random.Random) -> None:
    """A third of the solutions get a copy, and at least one gets each kind of disguise."""
    texts = solutions(module)
    write_tree(folder.parent / "starter", {module: texts.pop("starter").encode()})
    copied = rng.sample(sorted(texts), max(len(PLANS), len(texts) // 3))
    for id, plan in zip(copied, itertools.cycle(PLANS)):
        texts[f"{id}-copy"] = disguised(texts[id], plan, rng)
    write_tree(folder, {f"{id}/{module}": text.encode() for id, text in texts.items()})


def ours(folder: Path, out: Path, assignment: str) -> Scores:
    python("-m", "searchlab", "similar", folder, "--out", out, "--assignment", assignment)
    with (out / "similar.csv").open(encoding="utf-8-sig") as file:
        return {
            frozenset([r["first"], r["second"]]): float(r["score"]) for r in csv.DictReader(file)
        }


def copydetect(starter: Path, files: list[Path]) -> Scores:
    """With its own defaults."""
    given = list(CodeFingerprint(str(starter), 25, 1).hashes)
    prints = {path.parent.name: CodeFingerprint(str(path), 25, 1, given) for path in files}
    pairs = itertools.combinations(prints, 2)
    return {frozenset([a, b]): min(compare_files(prints[a], prints[b])[1]) for a, b in pairs}


def compare50(starter: Path, files: list[Path]) -> Scores:
    command = [
        sys.argv[1],
        "-c",
        COMPARE50,
        starter.name,
        *(str(f.parent) for f in [starter, *files]),
    ]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1]
    return {frozenset([a, b]): score for a, b, score in json.loads(printed)}


def judge(name: str, scores: Scores, files: list[Path]) -> None:
    ids = [path.parent.name for path in files]
    planted = [scores.get(frozenset([id, id[:-5]]), 0) for id in ids if id.endswith("-copy")]
    honest = max(
        s for pair, s in scores.items() if len({id.removesuffix("-copy") for id in pair}) == 2
    )
    above = sum(score > honest for score in planted)
    margin = f"lowest {min(planted):.2f}, honest {honest:.2f}"
    print(f"  {name}: {above} of {len(planted)} above every honest pair; {margin}", flush=True)


def speed(scratch: Path) -> None:
    rng = random.Random(0)
    for module in MODULES.values():
        texts = [text for id, text in solutions(module).items() if id != "starter"]
        many = (disguised(text, DISGUISES, rng) for text in itertools.cycle(texts))
        write_tree(
            scratch / "large", {f"student{n}/{module}": next(many).encode() for n in range(200)}
        )
    run = python("-m", "searchlab", "similar", scratch / "large", "--out", scratch / "out")
    print(f"200 students, both assignments: {run.seconds:.1f} s, {run.megabytes:.0f} MB")


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as temporary:
        for assignment, module in MODULES.items():
            folder, out = (Path(temporary, assignment, name) for name in ("class", "out"))
            plant(folder, module, random.Random(1))
            files, starter = sorted(folder.glob("*/*.py")), folder.parent / "starter" / module
            print(f"{module}, {len(files)} files:")
            judge("copydetect", copydetect(starter, files), files)
            if sys.argv[1:]:
                judge("compare50", compare50(starter, files), files)
            judge("ours, on the code alone", ours(folder, out, assignment), files)
            python("-m", "searchlab", "grade-class", folder, "--out", out)
            judge("ours, with the wrong answers", ours(folder, out, assignment), files)
        speed(Path(temporary))
