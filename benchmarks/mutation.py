"""Grade every mutant that cosmic-ray makes of the model solutions, and list those with full marks.

pip install cosmic-ray && python benchmarks/mutation.py [dogcat|boggle]
"""

import ast
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from searchlab.course import ROOT, load_course
from searchlab.judge.checks import CACHE


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each different mutant of the lines between the markers, with the line that changed."""
    blanks = [m.span() for m in re.finditer("(?s)BEGIN SOLUTION.*?END SOLUTION", source)]
    seen = {ast.dump(ast.parse(source))}
    for name in operator_names():
        operator = get_operator(name)
        if operator.arguments():  # it needs settings of its own
            continue
        occurrence = 0
        while mutant := mutate_code(source, operator(), occurrence):
            occurrence += 1
            at = next((i for i, (a, b) in enumerate(zip(source, mutant)) if a != b), 0)
            try:
                tree = ast.dump(ast.parse(mutant))
            except SyntaxError:
                continue
            if tree not in seen and any(start < at < end for start, end in blanks):
                seen.add(tree)
                number = mutant.count("\n", 0, at)
                yield mutant, f"line {number + 1}: {mutant.splitlines()[number].strip()}"


def survivors(assignment: str, module: str, scratch: Path) -> None:
    def exit_status(mutant: str) -> int:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, module).write_text(mutant, encoding="utf-8")
            command = [
                sys.executable,
                "-m",
                "searchlab",
                "grade",
                folder,
                "--assignment",
                assignment,
            ]
            command += ["--course", str(scratch / "course.toml")]
            env = os.environ | {CACHE: str(scratch / "oracle")}
            return subprocess.run(command, env=env, capture_output=True).returncode

    sources, changes = zip(*mutants((ROOT / module).read_text(encoding="utf-8")))
    caught = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for change, status in zip(changes, pool.map(exit_status, sources)):
            caught += status == 1
            if status != 1:
                print("full marks" if status == 0 else "GRADER ERROR", module, change, flush=True)
    print(f"{module}: caught {caught} of {len(sources)} mutants")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = (ROOT / "course.toml").read_text(encoding="utf-8")
        settings = re.sub(r"call_seconds = \d+", "call_seconds = 4", settings)  # many mutants hang
        Path(folder, "course.toml").write_text(settings, encoding="utf-8")
        for name, assignment in load_course().choose(sys.argv[1:]).assignments.items():
            survivors(name, assignment.module, Path(folder))


if __name__ == "__main__":
    main()
