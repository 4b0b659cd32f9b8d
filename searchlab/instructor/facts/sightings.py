"""When a commit was handed in, by what collections have recorded. Its own date is only a claim."""

import hashlib
import re
from datetime import UTC, datetime
from functools import cached_property

from searchlab.instructor.facts.decisions import Collection, Push, Sighting
from searchlab.instructor.facts.record import Record

NOT_FOUND = "the last collection that did not find it"
FOUND = "the collection that found it"
PUSHED = "its push to GitHub"


class Collections:
    """When each repository was last read."""

    def __init__(self, record: Record) -> None:
        self._last: dict[str, datetime | None] = {}
        for look in sorted((entry.what for entry in record.history(Collection)), key=_time):
            self._last |= dict.fromkeys(look.repositories.split(), look.time)

    def last_look(self, url: str) -> datetime | None:
        return self._last.get(short_name(url)) if self._last and url else None


class Sightings:
    """What has been seen of one student's or group's commits."""

    def __init__(self, record: Record, owner: str) -> None:
        self.all = sorted((entry.what for entry in record.history(Sighting, owner)), key=_time)
        self._pushes = sorted((entry.what for entry in record.history(Push, owner)), key=_time)

    @cached_property
    def first(self) -> dict[str, Sighting]:
        """The sighting that found each commit."""
        return {id: seen for seen in reversed(self.all) for id in seen.commits}

    @cached_property
    def pushed(self) -> dict[str, datetime]:
        return {id: _time(push) for push in reversed(self._pushes) for id in push.commits}

    def heads(self, url: str) -> list[str]:
        """The commits that a repository's default branch has been seen at, oldest first."""
        return [seen.head for seen in self.all if seen.url == url and seen.head]

    def time_of(
        self, commit: str, claimed: datetime, last_look: datetime | None
    ) -> tuple[datetime, str]:
        """The time to go by, and how it is known if that is not from the commit's date."""
        if commit in self.pushed:
            return self.pushed[commit], PUSHED
        seen = self.first.get(commit)
        absent_at = seen.after if seen else last_look
        if absent_at and claimed < absent_at:
            return absent_at, NOT_FOUND
        if seen and seen.time and claimed > seen.time:
            return seen.time, FOUND
        return claimed, ""


def without_secrets(text: str) -> str:
    """The text less the user and password of any web address in it."""
    return re.sub(r"(?i)(https?://)[^\s/]*@", r"\1", text)


def short_name(url: str) -> str:
    return hashlib.sha256(without_secrets(url).encode()).hexdigest()[:10]


def _time(what: Collection | Sighting | Push) -> datetime:
    return what.time or datetime.min.replace(tzinfo=UTC)
