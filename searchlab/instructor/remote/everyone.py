"""Does one thing for each student, side by side, and goes on past any failure."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from tqdm import tqdm

from searchlab.errors import Fault, Refused, UsageError
from searchlab.feedback import printable
from searchlab.instructor.facts.sightings import without_secrets

T = TypeVar("T")
R = TypeVar("R")


class Everyone:
    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self.failures: dict[str, str] = {}
        self.outcomes: defaultdict[str, list[str]] = defaultdict(list)  # who, by what happened

    def each(
        self, label: str, task: Callable[[T], R], cases: Mapping[str, T]
    ) -> Iterator[tuple[str, R]]:
        """Each student for whom the task succeeded, with what it returned."""
        if not shutil.which("git"):
            raise UsageError("This needs git, which is not installed.")
        pool = ThreadPoolExecutor(self.jobs)
        try:
            futures = {pool.submit(task, case): who for who, case in cases.items()}
            for future in tqdm(as_completed(futures), label, len(futures), disable=None):
                try:
                    outcome = future.result()
                except (Refused, Fault) as why:
                    self.failures[futures[future]] = printable(without_secrets(str(why)), 600)
                except Exception as error:  # anything may be wrong with a student's repository
                    said = without_secrets(f"{type(error).__name__}: {error}")
                    self.failures[futures[future]] = printable(said, 600)
                else:
                    yield futures[future], outcome
        finally:
            pool.shutdown(cancel_futures=True)

    def report(self) -> bool:
        """Whether nobody failed."""
        for what, everyone in sorted(self.outcomes.items()):
            print(printable(f"{what}: {', '.join(sorted(everyone))}", 100_000), flush=True)
        for who, why in sorted(self.failures.items()):
            print(printable(f"Failed: {who}: {without_secrets(why)}", 600), file=sys.stderr)
        return not self.failures
