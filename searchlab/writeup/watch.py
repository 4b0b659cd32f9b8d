"""`searchlab grade --watch`: grades again each time that the work is saved."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from searchlab.course import Course
from searchlab.judge.grade import grade_folder
from searchlab.options import Options
from searchlab.snapshot import Folder
from searchlab.submission import collect
from searchlab.writers import text

PAUSE_SECONDS = 0.05


def watch(course: Course, folder: Path, options: Options, grade: Callable[[Course], int]) -> int:
    """Grade each assignment whose files change, until Ctrl-C. Return the last status."""

    def look() -> dict[str, object]:
        files = Folder(folder)
        found = {name: collect(files, a, course.limits) for name, a in course.assignments.items()}
        return {name: submission.as_handed_in() for name, submission in found.items()}

    graded, status = look(), grade(course)
    with suppress(KeyboardInterrupt):
        while True:
            print("\nWaiting for you to save. Ctrl-C stops.", flush=True)
            now = before = graded
            while now == graded or now != before:  # an editor may write a file in several goes
                time.sleep(PAUSE_SECONDS)
                before, now = now, look()
            print(f"\n{time.strftime(' %H:%M:%S '):=^79}\n", flush=True)
            changed = course.choose([name for name in now if now[name] != graded[name]])
            if not options.only:
                _show_first_failure(changed, folder, options.seed)
            status, graded = grade(changed), now
    return status


def _show_first_failure(course: Course, folder: Path, seed: int) -> None:
    """Each check's fewest cases show most faults, in a fraction of the time of a whole grading."""
    result = grade_folder(course, folder, Options(seed, at_a_glance=True))
    for check in result.checks:
        if check.status == "failed" and check.max_score and not check.hidden:
            print(f"At first sight: {check.title}\n{text.indent(check.message)}\n")
            break
    print("Grading in full...\n", flush=True)
