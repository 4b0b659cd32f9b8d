"""`searchlab grade --watch`: grades again each time that the work is saved."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from searchlab.course import Course
from searchlab.snapshot import Folder
from searchlab.submission import collect

PAUSE_SECONDS = 0.4


def watch(course: Course, folder: Path, grade: Callable[[Course], int]) -> int:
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
            status = grade(course.choose([name for name in now if now[name] != graded[name]]))
            graded = now
    return status
