"""What the views share: the desk, and the fields of the form that was sent."""

import re
from typing import TypeVar

from flask import abort, g, request

from searchlab.errors import Refused
from searchlab.instructor.classroom.record import Decision, Subject
from searchlab.instructor.web.desk import Desk

T = TypeVar("T")
LONGEST_TEXT = 10_000


class Unconfirmed(Refused):
    """It reaches many students, so the marker has to have seen how many."""

    def __init__(self, why: str, count: int) -> None:
        super().__init__(why)
        self.count = count


def desk() -> Desk:
    current: Desk = g.desk
    return current


def found(thing: T | None) -> T:
    return abort(404, "That is not in the class as it was last graded.") if thing is None else thing


def text(field: str) -> str:
    if len(typed := request.form.get(field, "").strip()) > LONGEST_TEXT:
        raise Refused(f"That is longer than {LONGEST_TEXT:,} characters.")
    return "\n".join(typed.splitlines())


def number(field: str, least: float, most: float) -> float | None:
    """None if it is blank."""
    if not (typed := text(field).replace(",", ".").replace("\N{MINUS SIGN}", "-")):
        return None
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", typed) or not least <= float(typed) <= most:
        raise Refused(f"{text(field)[:20]!r} is not a number from {least:g} to {most:g}.")
    return round(float(typed), 6) + 0.0


def require_current(subject: Subject, what: Decision) -> None:
    desk().require_current(subject, text("seen"), what)


def require_confirmed(count: int, why: str) -> None:
    if count and text("count") != str(count):
        raise Unconfirmed(why, count)
