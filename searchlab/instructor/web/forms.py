"""What the views share: the session, and the fields of the form that was sent."""

import re
from typing import TypeVar

from flask import abort, g, request

from searchlab.errors import Refused
from searchlab.instructor.facts.decisions import Decision
from searchlab.instructor.web.session import MarkingSession

Reply = dict[str, object]
T = TypeVar("T")
LONGEST_TEXT = 10_000


class Unconfirmed(Refused):
    """It reaches past the page in view, so the marker has to have seen what it will do."""

    def __init__(self, why: str, count: str) -> None:
        super().__init__(why)
        self.count = count


def session() -> MarkingSession:
    current: MarkingSession = g.session
    return current


def found(thing: T | None) -> T:
    return abort(404, "That is not in the class as it was last graded.") if thing is None else thing


def text(field: str) -> str:
    if len(typed := request.form.get(field, "").strip()) > LONGEST_TEXT:
        raise Refused(f"That is longer than {LONGEST_TEXT:,} characters.")
    return "\n".join(typed.splitlines())


def number(field: str) -> float | None:
    """None if it is blank. Whether it is in range is for the gate to say."""
    typed = text(field).replace(",", ".").replace("\N{MINUS SIGN}", "-")
    if typed and not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", typed):
        raise Refused(f"{text(field)[:20]!r} is not a number.")
    return round(float(typed), 6) + 0.0 if typed else None


def require_current(what: Decision) -> None:
    session().require_current(what, text("seen"))


def require_confirmed(why: str, count: str) -> None:
    """`count` stands for what will be done, so that agreeing to one thing allows no other."""
    if why and text("count") != count:
        raise Unconfirmed(why, count)
