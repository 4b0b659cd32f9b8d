"""A token says which entries a row or a form was showing, to tell an edit from an old copy."""

import hashlib
import re
from functools import lru_cache
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from searchlab.instructor.facts.decisions import Decision, Mark, Override, Subject, Total
from searchlab.instructor.facts.record import Record

OF = re.compile(r"[0-9a-f]+x[0-9]{1,9}")


class Seen(NamedTuple):
    what: Decision  # blank if nothing stood, or if there was a conflict
    ids: tuple[str, ...]


def token(record: Record, about: Decision) -> str:
    of = about.of if isinstance(about, Mark) else ""
    return ".".join([_seal(about.subject[:3]), of, *(e.id for e in record.standing(about)), "z"])


def seen(record: Record, blank: Decision, token: str) -> Seen | None:
    """None if the token is missing, cut short, or copied from a row about something else."""
    match token.lower().split("."):
        case [seal, of, *ids, "z"] if seal == _seal(blank.subject[:3]):
            if isinstance(blank, Mark):
                if not OF.fullmatch(of):
                    return None
                blank = replace(blank, of=of)
            known = tuple(id for id in ids if id in record.entries)
            shown = [record.entries[id].what for id in known]
            is_agreed = shown and all(shown[0].agrees_with(other) for other in shown)
            return Seen(shown[0] if is_agreed else blank, known)
    return None


@lru_cache(2**16)
def _seal(subject: Subject) -> str:
    kind, *about = subject
    if kind == Total.kind:  # in sheets of format 2, a total was an override
        kind = Override.kind
    return f"r{hashlib.sha256(msgspec.json.encode([kind, *about])).hexdigest()[:4]}"
