"""An output folder: who is in the class, what they handed in, the results and the record."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from searchlab.course import Course
from searchlab.errors import UsageError
from searchlab.feedback import printable
from searchlab.files import write_whole
from searchlab.instructor.classroom import exports, gradebook, listing, migration, pages, rubrics
from searchlab.instructor.classroom.extensions import Extensions
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.kept import Kept
from searchlab.instructor.classroom.listing import Listing
from searchlab.instructor.classroom.marks import Marks
from searchlab.instructor.classroom.pages.site import Site
from searchlab.instructor.classroom.record import Record
from searchlab.instructor.classroom.results import Store
from searchlab.instructor.classroom.roster import Directory, Person
from searchlab.instructor.classroom.totals import totals

NOTICES = "notices.json"


class Notices(Struct):
    """What the last runs left for a person to see to."""

    grading: list[str] = []
    sheets: list[str] = []
    refused: dict[str, list[tuple[str, str]]] = {}  # by student: the sheet, and what about

    @property
    def all(self) -> list[str]:
        return self.grading + self.sheets


class Term:
    def __init__(self, out: Path, course: Course) -> None:
        self.out, self.course, self.kept = out, course, Kept(out)
        self.people, self.store, self.record = Directory.load(out), Store(out), Record.load(out)
        self.listings, self.damaged = listing.load_all(out)
        self.is_migrating = migration.is_needed(out)
        if self.is_migrating:
            self.listings = migration.migrate(out, course, self.people, self.store)
        self.people.add_any_missing(
            work for found in self.listings.values() for work in found.works
        )
        self.notices = Notices()
        with suppress(OSError, msgspec.DecodeError):  # reading the sheets finds them again
            self.notices = msgspec.json.decode((out / NOTICES).read_bytes(), type=Notices)
        self.notes: list[str] = []
        self.problems: list[str] = []

    @classmethod
    def existing(cls, out: Path, course: Course) -> "Term":
        require_graded(out)
        return cls(out, course)

    def grades(self, people: Iterable[Person] | None = None) -> list[Grade]:
        """By default everyone's who is or was on a roster, or has a folder."""
        listings = self.listings.values()
        present = [
            person
            for person in (self.people.sorted() if people is None else people)
            if person.details or any(person.id in found.work_of for found in listings)
        ]
        grades = totals(present, listings, self.store, self.record)
        for grade in grades:
            self._hold_back(grade)
        return grades

    def site(self, grades: list[Grade]) -> Site:
        return Site(
            grades, self.record, self.store, self.kept, self.notices.all, self.course.show_hidden
        )

    def extensions(self, record: Record) -> Extensions:
        courses = [self.course, *(found.course for found in self.listings.values())]
        (sheet := Extensions(self.out, record, self.people, courses)).read()
        return sheet

    def publish(self, graded: Iterable[Listing] = ()) -> list[Grade]:
        """Take in what people have edited, store it, and then write all that follows from it."""
        grades = self.take_in_edits(graded)
        for grade in grades:
            if grade.version and grade.result and grade.person.id == grade.work.members[0]:
                self.store.put(grade.listing, grade.work, grade.version, grade.result)
        self.notes += exports.write(self.out, grades)
        pages.write(
            self.out, grades, self.record, self.notices.all, self.store, self.course.show_hidden
        )
        return grades

    def take_in_edits(self, graded: Iterable[Listing] = ()) -> list[Grade]:
        """Read the sheets and the gradebook into the record, and bring them up to date."""
        self.record.catch_up(self.out)
        shown = self.grades()
        if changed := {f.key: f for f in graded if f != self.listings.get(f.key)}:
            self.listings |= changed
            shown += self.grades()
        extensions = self.extensions(self.record)
        (marks := Marks(self.out, self.record, self.people, shown)).read()
        sheets = [marks, extensions]
        with gradebook.opened(self.out, self.notes) as book:
            self.notes += book.read(self.record, marks.marked)
            self.notices.refused = {}
            for sheet in sheets:
                if self.is_migrating:
                    sheet.note_as_migrated()
                for subject in filter(None, (subject for subject, *_ in sheet.refused)):
                    held = self.notices.refused.setdefault(subject.student, [])
                    held.append((sheet.name, subject.about))
            rubrics.bring_marks_up_to_date(self.record)
            self._save()
            grades = [grade for grade in self.grades() if not grade.person.dropped]
            marks.write(marks.rows(grades))
            extensions.write(extensions.rows())
            book.write(grades, [p for p in self.people.sorted() if p.dropped], self.record)
        problems = [problem for sheet in sheets for problem in sheet.problems]
        problems += [f"What was kept of {key} is damaged. Grade it again." for key in self._lost()]
        warnings = [warning for sheet in sheets for warning in sheet.warnings]
        self.problems += problems
        self.notes += warnings
        self.notices.sheets = problems + warnings
        write_whole(self.out / NOTICES, msgspec.json.encode(self.notices))
        if graded:
            (self.out / NOTICES).touch()  # which tells a marking server that results may differ
        return grades

    def report(self) -> None:
        for note in self.notes:
            print(printable(note, 100_000))
        for problem in self.problems:
            print(f"Problem: {printable(problem)}", file=sys.stderr)

    def _save(self) -> None:
        """The record goes first, and before any view of it is rewritten."""
        self.record.save(self.out)
        self.people.save(self.out)
        for found in self.listings.values():
            found.save(self.out)

    def _lost(self) -> list[str]:
        return [key for key in self.damaged if key not in self.listings]

    def _hold_back(self, grade: Grade) -> None:
        """A refused row meant to change something, so the total that it is about is not final."""
        ours = {"", grade.listing.name, grade.listing.key}
        theirs = (self.notices.refused.get(id, ()) for id in {grade.person.id, grade.work.owner})
        sheets = {s for held in theirs for s, about in held if about in ours | grade.lines.keys()}
        for sheet in sorted(sheets):
            grade.hold(f"A row of {sheet} was refused.")
        if self._lost():
            grade.counted = {}  # the term's totals would be short of it


def require_graded(out: Path) -> None:
    if not ((out / listing.FOLDER).is_dir() or migration.is_needed(out)):
        raise UsageError(f"{out} has no record yet. Run grade-class on it first.")
