"""The record in memory: every decision ever made, and which of them stand."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from searchlab.instructor.facts.decisions import ABOUT_A_STUDENT, Decision, Subject

D = TypeVar("D", bound=Decision)
IN_BROWSER = "entered in the browser"


class Entry(NamedTuple, Generic[D]):
    id: str
    made: datetime
    who: str
    why: str
    what: D
    replaces: tuple[str, ...]  # the entries that its author was looking at


class Edit(NamedTuple):
    """A decision that somebody wants to make, in place of the entries that they were shown."""

    what: Decision
    replaces: tuple[str, ...]
    why: str

    def entry(self, who: str, now: datetime) -> Entry[Decision]:
        """The id comes from the content, so reading the same edit twice adds it once."""
        replaces = tuple(sorted(self.replaces))
        content = msgspec.json.encode((self.what.kind, self.what, replaces))
        id = hashlib.sha256(content).hexdigest()[:12]
        return Entry(id, now, who, self.why, self.what, replaces)


class Record:
    """A lookup names its subject by a blank decision, as in `current(Flag(id, question))`."""

    def __init__(self, entries: Iterable[Entry[Decision]] = ()) -> None:
        self.entries: dict[str, Entry[Decision]] = {}
        self._filed: dict[Subject, list[Entry[Any]]] = {}  # under the starts of their subjects
        self._replaced: set[str] = set()
        self.add(entries)

    def add(self, entries: Iterable[Entry[Decision]]) -> list[Entry[Decision]]:
        """Take these in, and return those that are new."""
        new = []
        for entry in entries:
            if entry.id not in self.entries:
                self.entries[entry.id] = entry
                self._replaced.update(entry.replaces)
                subject = entry.what.subject
                for start in {subject[:1], subject[:2], subject[:3]}:
                    self._filed.setdefault(start, []).append(entry)
                new.append(entry)
        return new

    def history(self, kind: type[D], *about: str) -> list[Entry[D]]:
        """Every entry of a kind, oldest first, narrowed by up to two of its first fields."""
        return self._filed.get((kind.kind, *about), [])

    def stands(self, entry: Entry[Any]) -> bool:
        return entry.id not in self._replaced

    def standing(self, blank: D) -> list[Entry[D]]:
        """The entries on this subject that none has replaced."""
        subject = blank.subject
        entries = self._filed.get(subject[:3], [])
        return [e for e in entries if e.id not in self._replaced and e.what.subject == subject]

    def rivals(self, blank: D) -> list[D]:
        """The different decisions that stand. More than one is a conflict."""
        found: list[D] = []
        for entry in self.standing(blank):
            if not any(entry.what.agrees_with(other) for other in found):
                found.append(entry.what)
        return found

    def current(self, blank: D) -> D:
        """What stands on this subject. It is blank if nothing does, or if there is a conflict."""
        rivals = self.rivals(blank)
        return rivals[0] if len(rivals) == 1 else blank

    def in_force(self, kind: type[D], *about: str) -> list[D]:
        """The blank of each subject on which something other than a withdrawal stands."""
        entries = (entry for entry in self.history(kind, *about) if self.stands(entry))
        return list(dict.fromkeys(e.what.blank() for e in entries if not e.what.is_blank))

    def about(self, *students: str) -> list[Entry[Any]]:
        """Everything decided about these students or groups, oldest first."""
        entries = [
            entry
            for student in dict.fromkeys(students)
            for kind in ABOUT_A_STUDENT
            for entry in self._filed.get((kind.kind, student), ())
        ]
        return sorted(entries, key=lambda entry: entry.made)

    def replacing(self, what: Decision, why: str) -> Edit:
        """An edit that takes the place of all that now stands on its subject."""
        return Edit(what, tuple(entry.id for entry in self.standing(what)), why)

    def has(self, edit: Edit) -> bool:
        """Whether this very edit was taken in before, perhaps under an earlier format's id."""
        earlier = self._filed.get(edit.what.subject[:3], [])
        alike = (
            e
            for e in earlier
            if e.what.subject == edit.what.subject and e.what.agrees_with(edit.what)
        )
        return any(set(entry.replaces) == set(edit.replaces) for entry in alike)
