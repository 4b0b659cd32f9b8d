"""How the class did on one deliverable, and what in it needs a person."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from searchlab.instructor.classroom.grades import Grade
from searchlab.result import Check

BANDS = 10
MOST_FAILURES_SHOWN = 8  # the rest are folded away


class Failed(NamedTuple):
    check: Check
    grade: Grade


class Summary(NamedTuple):
    title: str
    scores: list[float]  # the automatic ones
    out_of: int
    tenths: list[int]  # how many scores fall in each tenth of the range
    failures: list[tuple[int, Check]]  # how many failed, and a typical failure; commonest first
    median: float


class Concern(NamedTuple):
    why: str
    holds: bool  # it keeps a total from the LMS
    grades: list[Grade]


def summary(own: list[Grade]) -> Summary:
    scores = [grade.automatic for grade in own if grade.automatic is not None]
    bands = Counter(map(band, own))
    commonest = sorted(who_failed(own).values(), key=len, reverse=True)
    return Summary(
        own[0].listing.title,
        scores,
        sum(own[0].listing.checks.values()),
        [bands[number] for number in range(BANDS)],
        [(len(cases), typical([case.check for case in cases])) for cases in commonest],
        float(statistics.median(scores or [0])),
    )


def who_failed(own: list[Grade]) -> dict[str, list[Failed]]:
    """By the id of the check."""
    found: defaultdict[str, list[Failed]] = defaultdict(list)
    for grade in own:
        for check in failures(grade):
            found[check.id].append(Failed(check, grade))
    return found


def ranking(own: list[Grade]) -> tuple[list[str], list[tuple[Grade, dict[str, float]]]]:
    """The names of what the checks measured, and everyone who has a figure, best first."""
    rows = [
        (grade, {name: n for check in grade.result.checks for name, n in check.figures.items()})
        for grade in own
        if grade.result
    ]
    rows.sort(key=lambda row: (-len(row[1]), sum(row[1].values())))
    rows = [(grade, figures) for grade, figures in rows if figures]
    return list(dict.fromkeys(name for _, figures in rows for name in figures)), rows


def band(grade: Grade) -> int | None:
    if (score := grade.automatic) is None:
        return None
    return max(0, min(BANDS - 1, int(BANDS * score / (sum(grade.listing.checks.values()) or 1))))


def failures(grade: Grade) -> list[Check]:
    return [c for c in grade.result.checks if c.status == "failed"] if grade.result else []


def failures_first(grade: Grade) -> tuple[list[Check], list[Check]]:
    """The checks that failed or were overridden, and the others."""
    checks = grade.result.checks if grade.result else []
    first = [c for c in checks if c.status == "failed" or grade.lines[c.id].points != c.score]
    return first, [c for c in checks if c not in first and (c.max_score or c.message)]


def tags(grade: Grade) -> list[str]:
    """What the table of students can be filtered by."""
    key = grade.listing.key
    holds = {
        "open": grade.total is None,
        "held": grade.on_hold,
        "late": grade.lateness.days,
        "untimed": grade.is_untimed,
        "absent": not grade.version,
        "remark": grade.attention,
    }
    own = [f"work:{key}", f"{key}:{band(grade)}", *(f"{key}:{c.id}" for c in failures(grade))]
    return own + [tag for tag, is_so in holds.items() if is_so]


def arithmetic(grade: Grade) -> Iterator[tuple[str, float | None, int | None]]:
    """Each line of the sum: its label, its points, and what they are out of."""
    if grade.result:
        yield "Checks", grade.result.score, grade.result.max_score
    for id, line in grade.checks.items():
        if change := (line.points or 0) - (line.automatic or 0):
            yield f"Override of {id.partition('/')[2]}", change, None
    for id, line in grade.marks.items():
        yield id.partition("/")[2], line.points, line.out_of
    if extra := sum(line.extra for line in grade.lines.values()):
        yield "Extra credit", extra, None
    if (late := grade.lateness).days and grade.result:
        slipped = f", less {late.slip_days} slip days" * bool(late.slip_days)
        yield f"Days late: {late.days}{slipped}, so {late.percent:g}%", -(grade.penalty or 0), None
    yield "Total", grade.total, grade.out_of
    if (counted := sum(grade.counted.values())) not in (0, grade.out_of):
        yield "Toward the term, less what an earlier part paid for", grade.term_total, counted


def concerns(grades: list[Grade]) -> list[Concern]:
    """Those that hold a total come first."""
    found: defaultdict[tuple[str, bool], list[Grade]] = defaultdict(list)
    for grade in grades:
        if not grade.version and grade.total is None:
            found["Nothing was handed in, and no total has been given.", True].append(grade)
        elif grade.version and not grade.result:
            found["It has no result yet. Run grade-class again.", True].append(grade)
        if not grade.person.enrolled:
            found["Not on the roster, so left out of the LMS files.", True].append(grade)
        for why in grade.attention:
            found[why, why in grade.held_for].append(grade)
    listed = [Concern(why, holds, own) for (why, holds), own in found.items()]
    return sorted(listed, key=lambda concern: not concern.holds)


def typical(failures: list[Check]) -> Check:
    """The commonest message with the commonest hint: examples vary, but a hint names the fault."""

    def hint(check: Check) -> str:
        return check.feedback.hint or check.message

    hints, messages = Counter(map(hint, failures)), Counter(check.message for check in failures)
    return max(failures, key=lambda check: (hints[hint(check)], messages[check.message]))
