"""When a commit was handed in, by what collections have recorded. Its own date is only a claim."""

import hashlib
import re
from datetime import UTC, datetime
from functools import cached_property
from typing import TypeVar

from searchlab.instructor.facts.decisions import Collection, Push, Sighting
from searchlab.instructor.facts.record import Entry, Record

Timed = TypeVar("Timed", Collection, Sighting, Push)

# How a commit's time is known, when its own date is not believed. Returned totals store these.
NOT_FOUND = "the last collection that did not find it"
FOUND = "the collection that found it"
PUSHED = "its push to GitHub"


class Collections:
    """When each repository was last read."""

    def __init__(self, record: Record) -> None:
        self._last_looks: dict[str, datetime | None] = {}  # by the repository's short name
        for collection in _in_order(record.history(Collection)):
            for repository in collection.repositories.split():
                self._last_looks[repository] = collection.time

    def last_look(self, url: str) -> datetime | None:
        """When this repository was last read, or None if it never was."""
        if not self._last_looks or not url:
            return None
        return self._last_looks.get(short_name(url))


class Sightings:
    """What has been seen of one student's or group's commits."""

    def __init__(self, record: Record, owner: str) -> None:
        self.all = _in_order(record.history(Sighting, owner))
        self._pushes = _in_order(record.history(Push, owner))

    @cached_property
    def first(self) -> dict[str, Sighting]:
        """The sighting that first found each commit."""
        first: dict[str, Sighting] = {}
        for sighting in self.all:
            for commit in sighting.commits:
                first.setdefault(commit, sighting)
        return first

    @cached_property
    def pushed(self) -> dict[str, datetime]:
        """When each commit was first pushed, where GitHub has said."""
        pushed: dict[str, datetime] = {}
        for push in self._pushes:
            for commit in push.commits:
                pushed.setdefault(commit, _time(push))
        return pushed

    def heads(self, url: str) -> list[str]:
        """The commits that a repository's default branch has been seen at, oldest first."""
        return [seen.head for seen in self.all if seen.url == url and seen.head]

    def latest_possible_push(self, commit: str) -> datetime | None:
        """When a commit was found, if GitHub has yet to say when it was pushed."""
        for sighting in self.all:
            if sighting.lacks_pushes and commit in sighting.commits and commit not in self.pushed:
                return sighting.time
        return None

    def time_of(
        self, commit: str, claimed: datetime, last_look: datetime | None
    ) -> tuple[datetime, str]:
        """The time to go by, and how it is known if that is not from the commit's date.

        The date that a commit claims is believed if it lies between the last look that did not
        find the commit and the first that did.
        """
        if commit in self.pushed:
            return self.pushed[commit], PUSHED
        sighting = self.first.get(commit)
        absent_at = sighting.after if sighting else last_look
        if absent_at and claimed < absent_at:
            return absent_at, NOT_FOUND
        if sighting and sighting.time and claimed > sighting.time:
            return sighting.time, FOUND
        return claimed, ""


def without_secrets(text: str) -> str:
    """The text less the user and password of any web address in it."""
    return re.sub(r"(?i)(https?://)[^\s/]*@", r"\1", text)


def short_name(url: str) -> str:
    """A repository's name in the record: ten characters, from a hash of its address."""
    return hashlib.sha256(without_secrets(url).encode()).hexdigest()[:10]


def _in_order(entries: list[Entry[Timed]]) -> list[Timed]:
    return sorted((entry.what for entry in entries), key=_time)


def _time(what: Collection | Sighting | Push) -> datetime:
    return what.time or datetime.min.replace(tzinfo=UTC)
