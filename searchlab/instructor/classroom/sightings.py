"""When a commit was handed in, by what `collect` has recorded. Its own date is only a claim."""

import hashlib
import itertools
import re
from datetime import UTC, datetime
from typing import NamedTuple

from searchlab.instructor.classroom.record import Decision, Record

NOT_FOUND = "a collection that did not find it yet"
FOUND = "the collection that found it"
PUSHED = "its push to GitHub"


class Moment(NamedTuple):
    time: datetime
    clock: str = ""  # how that is known, if not from the commit's date


class Sightings:
    """Of one student's or group's commits."""

    def __init__(self, record: Record, owner: str, url: str) -> None:
        """`url` is the repository's, since one student may have several in a term."""
        entries = sorted(record.of_kind("seen", owner), key=lambda entry: _when(entry.what))
        pushes = sorted((entry.what for entry in record.of_kind("pushed", owner)), key=_when)
        self.first = {id: e.what for e in reversed(entries) for id in e.what.commits}
        self.pushed = {id: _when(push) for push in reversed(pushes) for id in push.commits}
        self.heads = [entry.what.commit for entry in entries]  # of the default branch, oldest first
        own = [entry.what for entry in entries if entry.subject.about == url]
        self.last_head = own[-1].commit if own else ""
        changes = [(a.commit, b.after) for a, b in itertools.pairwise(own) if a.commit != b.commit]
        # The head before that one, and when it was last known to be the head.
        self.last_change = changes[-1] if changes else ("", None)
        looks = (entry.what for entry in record.of_kind("collection", ""))
        name = short_name(url)
        self.last_look = max((_when(look) for look in looks if name in look.comment), default=None)

    def moment(self, commit: str, claimed: datetime) -> Moment:
        if commit in self.pushed:
            return Moment(self.pushed[commit], PUSHED)
        seen = self.first.get(commit, Decision(after=self.last_look))
        if seen.after and claimed < seen.after:
            return Moment(seen.after, NOT_FOUND)
        if seen.submitted and claimed > seen.submitted:
            return Moment(seen.submitted, FOUND)
        return Moment(claimed)


def without_secrets(text: str) -> str:
    """Less the user and password of any web address in it."""
    return re.sub(r"(?i)(https?://)[^\s/]*@", r"\1", text)


def short_name(url: str) -> str:
    return hashlib.sha256(without_secrets(url).encode()).hexdigest()[:10]


def _when(what: Decision) -> datetime:
    return what.submitted or datetime.min.replace(tzinfo=UTC)
