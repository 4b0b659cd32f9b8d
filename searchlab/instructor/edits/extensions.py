"""extensions.csv: a student's or a section's own deadline, and which work and time to go by."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from searchlab.course import in_zone
from searchlab.errors import Refused
from searchlab.instructor.dates import read_date
from searchlab.instructor.edits.sheet import Cells, Sheet, Typed
from searchlab.instructor.facts.decisions import Decision, Extension, SectionDeadline
from searchlab.instructor.facts.everything import RefusedRow
from searchlab.instructor.facts.people import People, folded, group_label
from searchlab.instructor.facts.rules import key_of
from searchlab.instructor.sheets import Row
from searchlab.instructor.totals.deadlines import is_possible


class Extensions(Sheet):
    columns = (
        *("student", "assignment", "due", "submitted", "commit", "part", "reason"),
        *("section", "group", "note", "entry"),
    )
    required = ("student",)
    editable = ("due", "submitted", "commit", "group", "reason")
    merges_rows = True

    def subject(self, row: Row) -> Decision:
        if row.first("section") and not row.first("student"):
            return SectionDeadline(folded(row.first("section")), self._about(row))
        return Extension(self.people.resolve(row.first("student")), self._about(row))

    def says_something(self, row: Row) -> bool:
        return not row.first("entry") or super().says_something(row)

    def missing_columns(self, present: list[str]) -> list[str]:
        return [] if "section" in present else super().missing_columns(present)

    def parse(self, typed: Typed, shown: Decision) -> Decision:
        assert isinstance(shown, Extension | SectionDeadline)
        if not any(typed[column] for column in self.editable if column != "reason"):
            if shown.is_blank:
                raise Refused("it has a reason, but no date.")
            return shown.blank()
        return from_fields(shown, typed, self.people, self.gate.rules[0].timezone)

    def show(self, what: Decision) -> Cells:
        assert isinstance(what, Extension | SectionDeadline)
        return dict(as_fields(what, self.gate.rules[0].timezone))

    def whom_it_holds(self, row: Row) -> RefusedRow:
        student = about = ""
        with suppress(Refused):
            about = self._about(row)
        if not row.first("student"):
            return RefusedRow(self.path.name, section=folded(row.first("section")), about=about)
        with suppress(Refused):
            student = self.people.resolve(row.first("student"))
        return RefusedRow(self.path.name, student, about=about)

    def rows(self) -> Iterator[tuple[Decision, Cells]]:
        for kind, column in ((SectionDeadline, "section"), (Extension, "student")):
            blanks: list[Decision] = list(self.record.in_force(kind))
            for blank in sorted(blanks, key=lambda blank: blank.subject):
                _, whom, about = blank.subject
                if about in self._scopes:
                    assignment, part = self._scopes[about]
                    yield blank, {column: whom, "assignment": assignment, "part": part}

    @cached_property
    def _scopes(self) -> dict[str, tuple[str, str]]:
        """What a row may be about, with its assignment and part."""
        scopes = {"": ("", "")}
        for rules in self.gate.rules:
            scopes[rules.assignment] = rules.assignment, ""
            scopes[rules.key] = rules.assignment, rules.part
        return scopes

    def _about(self, row: Row) -> str:
        asked = key_of(row.first("assignment"), row.first("part").removesuffix(".0"))
        for key in self._scopes:
            if key.lower() == asked.lower():
                return key
        part = f" with a part {row.first('part')}" if row.first("part") else ""
        raise Refused(f"there is no assignment {row.first('assignment')!r}{part}.")


def from_fields(
    about: Extension | SectionDeadline, typed: Typed, people: People, timezone: str
) -> Decision:
    """The decision that these cells, or these fields of a form, spell out."""
    due, reason = read_date(typed["due"], timezone), typed["reason"]
    if isinstance(about, SectionDeadline):
        if typed["submitted"] or typed["commit"] or typed["group"]:
            raise Refused("a section can have only a `due`.")
        return SectionDeadline(about.section, about.about, reason, due)
    group = typed["group"]
    if group:
        is_group = group_label(group) in people.groups
        group = group_label(group) if is_group else people.resolve(group)
    submitted = read_date(typed["submitted"], timezone)
    return Extension(
        about.student, about.about, reason, due, submitted, typed["commit"].lower(), group
    )


def as_fields(what: Extension | SectionDeadline, timezone: str) -> Typed:
    def spelled(moment: datetime | None) -> str:
        if moment and is_possible(moment):
            moment = in_zone(moment, timezone)
        return moment.isoformat(" ") if moment else ""

    if isinstance(what, SectionDeadline):
        what = Extension("", what.about, what.comment, what.due)
    return {
        "due": spelled(what.due),
        "submitted": spelled(what.submitted),
        "commit": what.commit,
        "group": what.group,
        "reason": what.comment,
    }
