"""An output folder: who is in the class, what they handed in, the results and the record."""

from pathlib import Path

from searchlab.course import Course
from searchlab.instructor.classroom import exports, gradebook, listing, migration, pages, summary
from searchlab.instructor.classroom.extensions import Extensions
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.listing import Listing
from searchlab.instructor.classroom.marks import Marks
from searchlab.instructor.classroom.record import Record
from searchlab.instructor.classroom.results import Store
from searchlab.instructor.classroom.roster import Directory
from searchlab.instructor.classroom.totals import totals
from searchlab.instructor.classroom.views import View


class Term:
    def __init__(self, out: Path, course: Course) -> None:
        self.out, self.course = out, course
        self.people, self.store, self.record = Directory.load(out), Store(out), Record.load(out)
        self.listings, self.damaged = listing.load_all(out)
        self.is_migrating = migration.is_needed(out)
        if self.is_migrating:
            self.listings = migration.migrate(out, course, self.people, self.store)
        self.people.add_any_missing(
            work for found in self.listings.values() for work in found.works
        )
        self.notes: list[str] = []
        self.problems: list[str] = []

    def grades(self) -> list[Grade]:
        """Everyone's who is or was on a roster, or has a folder."""
        present = {
            id for found in self.listings.values() for work in found.works for id in work.members
        }
        people = [p for p in self.people.sorted() if p.details or p.id in present]
        return totals(people, self.listings.values(), self.store, self.record)

    def extensions(self, record: Record) -> Extensions:
        courses = [self.course, *(found.course for found in self.listings.values())]
        (sheet := Extensions(self.out, record, self.people, courses)).read()
        return sheet

    def publish(self, graded: list[Listing]) -> list[Grade]:
        """Take in what people have edited, store it, and then write all that follows from it."""
        last_shown = self.grades()
        self.listings |= {found.key: found for found in graded}
        self.record = Record.load(self.out)
        extensions = self.extensions(self.record)
        (marks := Marks(self.out, self.record, self.people, last_shown + self.grades())).read()
        sheets = [marks, extensions]
        with gradebook.opened(self.out, self.notes) as book:
            self.notes += book.read(self.record, marks.marked)
            for sheet in sheets if self.is_migrating else ():
                sheet.note_as_migrated()
            self._save()
            grades = [grade for grade in self.grades() if not grade.person.dropped]
            for sheet in sheets:
                _hold_back(grades, sheet)
            marks.write(marks.rows(grades))
            extensions.write(extensions.rows())
            book.write(grades, [p for p in self.people.sorted() if p.dropped], self.record)
        for sheet in sheets:
            self.notes += sheet.warnings
            self.problems += sheet.problems
        self._export(grades)
        return grades

    def _save(self) -> None:
        """The record goes first, and before any view of it is rewritten."""
        self.record.save(self.out)
        self.people.save(self.out)
        for found in self.listings.values():
            found.save(self.out)

    def _export(self, grades: list[Grade]) -> None:
        for key in set(self.damaged) - self.listings.keys():
            self.problems.append(f"What was kept of {key} is damaged. Grade it again.")
            for grade in grades:
                grade.counted = {}  # the term's totals would be short of it
        for grade in grades:
            if grade.version and grade.result and grade.person.id == grade.work.members[0]:
                self.store.put(grade.listing, grade.work, grade.version, grade.result)
        self.notes += exports.write(self.out, grades)
        pages.write(self.out, grades, self.record, self.problems + self.notes)
        self.notes += summary.moved(self.out, grades)


def _hold_back(grades: list[Grade], sheet: View) -> None:
    """A refused row meant to change something, so the total that it is about is not final."""
    about: dict[str, list[str]] = {}
    for subject, *_ in sheet.refused:
        if subject:
            about.setdefault(subject.student, []).append(subject.about)
    for grade in grades:
        ours = {"", grade.listing.name, grade.listing.key, *grade.lines}
        if any(ours.intersection(about.get(id, ())) for id in (grade.person.id, grade.work.owner)):
            grade.hold(f"A row of {sheet.name} was refused.")
