"""What a step has to tell the instructor."""

import sys
from dataclasses import dataclass, field

from searchlab.feedback import printable


@dataclass
class Report:
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # with any of these, the command exits with 2

    def __add__(self, other: "Report") -> "Report":
        return Report(self.notes + other.notes, self.problems + other.problems)

    def show(self, all_as_errors: bool = False) -> bool:
        """Print it, and return whether all went well."""
        problems = dict.fromkeys(self.problems)
        for note in (
            note for note in self.notes if not any(note in why.split("\n") for why in problems)
        ):
            print(printable(note, 100_000), file=sys.stderr if all_as_errors else sys.stdout)
        sys.stdout.flush()
        for problem in problems:
            print(f"Problem: {printable(problem)}", file=sys.stderr)
        return not self.problems
