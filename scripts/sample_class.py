"""Make a class of DOGCAT submissions from the example ones, to try grade-class on.

python scripts/sample_class.py FOLDER COUNT
"""

import importlib
import itertools
import sys
from pathlib import Path

from searchlab.course import ROOT

# Of every 50 students, one has code that hangs and one has right code that is very slow.
RARE = {10: "loop-in-h", 30: "slow-h-and-slow-actions"}
LEFT_OUT = {"loop-at-one-word", "perfect-h-from-init", "no-file", *RARE.values()}


def main(folder: Path, count: int) -> None:
    sys.path.insert(0, str(ROOT / "tests" / "internal"))
    kinds = [importlib.import_module(f"examples.{kind}") for kind in ("right", "wrong", "breaking")]
    examples = {e.name: e for kind in kinds for e in kind.EXAMPLES if e.assignment == "dogcat"}
    usual = itertools.cycle(name for name in examples if name not in LEFT_OUT)
    roster = ["username,first_name,last_name,email,section"]
    for number in range(1, count + 1):
        student = f"student{number:02}"
        examples[RARE.get(number % 50) or next(usual)].write(folder / student)
        answers = "".join(f"## D{n}\n\n{student}'s answer to D{n}.\n\n" for n in range(1, 6))
        (folder / student / "questions.md").write_text(answers, encoding="utf-8")
        roster.append(f"{student},Student,{number:02},{student}@example.com,1")
    (folder / "roster.csv").write_text("\n".join(roster) + "\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3 or not sys.argv[2].isdigit() or Path(sys.argv[1]).exists():
        sys.exit("usage: python scripts/sample_class.py NEW_FOLDER COUNT")
    main(Path(sys.argv[1]), int(sys.argv[2]))
