"""Where everything is in a term's folder, and one run at a time in it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from searchlab.errors import UsageError
from searchlab.files import DRAFT

SETTINGS = "term.toml"
MARKS, EXTENSIONS, GRADEBOOK = "marks.csv", "extensions.csv", "gradebook.db"
GRADES, TERM_TOTALS, SCORES = "grades.csv", "term.csv", "scores.csv"
CLASS_PAGE, PAIRS_PAGE, PAIRS = "report.html", "similar.html", "similar.csv"
NBGRADER_CONFIG = "nbgrader_config.py"
FILES = "state/files"
# A person may begin the sheets and the seed before the first run. All of these are ours alone.
OURS_ALONE = [
    *(GRADES, TERM_TOTALS, SCORES, GRADEBOOK, CLASS_PAGE, PAIRS_PAGE, PAIRS),
    *("canvas.csv", "moodle.csv", "state", "backups"),
]

Stamp = tuple[int, int] | None


class Busy(Exception):
    """Another run has the folder."""


class TermFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings = path / SETTINGS
        self.record, self.seed, self.backups = (
            path / "record.db",
            path / "seed.txt",
            path / "backups",
        )
        self.marks, self.extensions = path / MARKS, path / EXTENSIONS
        self.gradebook = path / GRADEBOOK
        self.files = path / FILES

        self.state = state = path / "state"
        self.people, self.submissions = state / "people.json", state / "submissions.json"
        self.results, self.notices = state / "results.db", state / "notices.json"
        self.outputs, self.reported = state / "outputs.json", state / "reported.json"
        self.last_course, self.last_roster = state / "course.toml", state / "roster.csv"
        self.clones, self.repositories = state / "clones", state / "repositories"
        self.quizzes, self.uploads = state / "quizzes", state / "uploads"

    def __str__(self) -> str:
        return str(self.path)

    @property
    def exists(self) -> bool:
        """Whether it is a term of today's format."""
        return self.settings.exists()

    def refuse_if_in_use(self) -> None:
        """A new term must not be written over anybody's files."""
        if self.path.exists() and not self.path.is_dir():
            raise UsageError(f"{self} is a file, not a folder.")
        if self.people.exists() and self.record.exists():
            raise UsageError(f"{self.settings} is missing. Copy it back from {self.backups}.")
        taken = [name for name in OURS_ALONE if (self.path / name).exists()]
        if taken:
            raise UsageError(
                f"{self} is not a term's folder, and has {', '.join(taken)} already. "
                "Nothing was changed. Choose a new or an empty folder."
            )

    @contextmanager
    def alone(self, wait: bool = True) -> Iterator[Path]:
        """Keep other runs out of this folder, and lend a place to unpack things."""
        import filelock  # slow to import, and `status` takes no lock

        self.path.mkdir(parents=True, exist_ok=True)
        lock, scratch = filelock.FileLock(self.path / ".lock"), self.path / ".unpacked"
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            if not wait:
                raise Busy from None
            print(f"Another run is using {self}. Waiting for it to finish.", flush=True)
            lock.acquire()
        try:
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir(exist_ok=True)
            for draft in [*self.path.glob(f"{DRAFT}*"), *self.path.glob(f"*/{DRAFT}*")]:
                shutil.rmtree(draft, ignore_errors=True)
                with suppress(OSError):
                    draft.unlink()
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            lock.release()

    def sheet_stamps(self) -> dict[str, Stamp]:
        return {path.name: stamp(path) for path in (self.marks, self.extensions, self.gradebook)}


def stamp(path: Path) -> Stamp:
    """A value that differs once the file has changed."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def file_name(id: str) -> str:
    """An id as a file name that is safe anywhere."""
    name = quote(id, safe="@")
    return f"%2E{name[1:]}" if name.startswith(".") else name


def student_page(id: str) -> str:
    return f"students/{file_name(id)}.html"


def question_page(question: str) -> str:
    return f"answers/{question.replace('/', '-')}.html"


def feedback_file(id: str) -> str:
    return f"feedback/{file_name(id)}.txt"


def quiz_file(assignment: str, kind: str) -> str:
    return f"quiz/{assignment}-{kind}.pdf"


def lms_file(lms: str, deliverable: str = "") -> str:
    return f"lms/{lms}-{deliverable}.csv" if deliverable else f"{lms}.csv"


def feedback_zip(deliverable: str) -> str:
    return f"lms/feedback-{deliverable}.zip"
