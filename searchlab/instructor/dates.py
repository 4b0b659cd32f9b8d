"""Dates as people type them."""

import re
from datetime import datetime

from dateutil import parser

from searchlab.course import in_zone
from searchlab.errors import Refused
from searchlab.instructor.totals.deadlines import EARLIEST, LATEST


def read_date(text: str, timezone: str) -> datetime | None:
    """A date however it is spelled, unless it could be two. With no time, the end of the day."""
    if not text:
        return None
    # dateutil reads UTC-5 as POSIX does, five hours ahead. Nobody means that.
    plain = re.sub(r"(?i)\b(UTC|GMT) ?(?=[+-]\d)", "", text.replace("\u2212", "-"))
    try:
        # Two sets of defaults show up a missing part, and two orders an ambiguous one.
        readings = [
            parser.parse(
                plain, default=default, dayfirst=not text[:4].isdigit() and flip, tzinfos=_offset
            )
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 23))
            for flip in (False, True)
        ]
    except (ValueError, OverflowError):
        readings = []
    is_clear = len({reading.date() for reading in readings}) == 1
    if not is_clear or (plain != text and not readings[0].tzinfo):
        raise Refused(f"{text!r} is not one clear date. Write it like 2027-03-06 23:59.")
    if not EARLIEST.year < readings[0].year < LATEST.year - 1:
        raise Refused(f"{text!r} is in no term. Is the year right?")
    has_time = readings[0].hour == readings[-1].hour
    return in_zone(
        readings[0] if has_time else readings[-1].replace(minute=59, second=59), timezone
    )


def _offset(name: str | None, offset: int | None) -> int | None:
    """An offset such as -05:00 is clear. A name such as CST is not."""
    if name and offset is None:
        raise ValueError(name)
    return offset
