"""`searchlab mark OUT --merge COPY`: brings back what somebody decided on a copy of the folder."""

import shutil
from pathlib import Path

from searchlab.course import Course
from searchlab.errors import UsageError
from searchlab.instructor.classroom import kept, record, results
from searchlab.instructor.classroom.lock import alone_in
from searchlab.instructor.classroom.term import Term, require_graded

NOT_NEEDED = shutil.ignore_patterns(
    ".*", kept.FOLDER, "answers", "students", "feedback", "repositories"
)


def merge(course: Course, out: Path, copy: Path) -> bool:
    """Whether all of the copy could be read. It is left as it is."""
    for folder in (out, copy):
        require_graded(folder)
    if _seed(out) != _seed(copy) or copy.resolve() == out.resolve():
        raise UsageError(f"{copy} is not a copy of {out}.")
    with alone_in(out) as staging:
        # Its sheets may hold edits that no run has read, and reading them rewrites them.
        theirs = Term(shutil.copytree(copy, staging, ignore=NOT_NEEDED), course)
        theirs.take_in_edits()
        known = record.Record.load(out).entries
        new = [entry for id, entry in theirs.record.entries.items() if id not in known]
        record.store(out, new)
        (term := Term(out, course)).publish()
    unread = [problem.replace(str(staging), str(copy)) for problem in theirs.problems]
    term.problems += unread
    term.notes.insert(0, f"Took in {len(new)} decisions from {copy}.")
    term.report()
    return not unread


def _seed(folder: Path) -> list[list[bytes]]:
    return [path.read_bytes().split() for path in folder.glob(results.SEED_FILE)]
