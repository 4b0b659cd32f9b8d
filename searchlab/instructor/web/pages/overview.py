"""How the class did on one deliverable, and what in it needs a person."""

import statistics
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from searchlab.instructor.facts.people import Person
from searchlab.instructor.totals.grade import Grade
from searchlab.result import Check, Result

BANDS = 10
MOST_FAILURES_SHOWN = 8  # the rest are folded away
SAMPLE = 25  # of those who failed a check, from whom a typical failure is picked


class Failed(NamedTuple):
    check: Check  # a typical failure of it
    grades: list[Grade]


class Spread(NamedTuple):
    """Of the automatic scores."""

    scores: list[float]
    out_of: int
    tenths: list[int]  # how many scores fall in each tenth of the range
    median: float


class Concern(NamedTuple):
    why: str
    kind: str  # held, missing, or to note

    @property
    def tag(self) -> str:
        return f"why:{zlib.crc32(ascii(self).encode())}"


class Standing(NamedTuple):
    """One student's points over the term so far. Work that is missing counts as 0."""

    person: Person
    grades: dict[str, Grade]
    points: float
    out_of: int
    is_final: bool

    @property
    def percent(self) -> float | None:
        return round(100 * self.points / self.out_of, 1) if self.out_of else None


class Loss(NamedTuple):
    """A check that lost points or was overridden, with those that could not run because of it."""

    check: Check
    blocked: list[Check]


def standing(grades: list[Grade]) -> Standing:
    counting = [grade for grade in grades if grade.state not in ("open", "stale", "excused")]
    return Standing(
        grades[0].person,
        {grade.rules.key: grade for grade in grades},
        round(sum(grade.so_far or 0 for grade in counting), 2),
        sum(grade.out_of for grade in counting),
        all(grade.is_final for grade in counting),
    )


def spread(grades: list[Grade]) -> Spread:
    scores = [score for score in (grade.automatic for grade in grades) if score is not None]
    out_of = sum(grades[0].rules.checks.values())
    bands = Counter(_band(score, out_of) for score in scores)
    tenths = [bands[number] for number in range(BANDS)]
    return Spread(scores, out_of, tenths, float(statistics.median(scores or [0])))


def most_failed(grades: list[Grade], result_of: Callable[[Grade], Result | None]) -> list[Failed]:
    """Each check that anybody failed, the commonest first."""
    by_check = defaultdict(list)
    for grade in grades:
        for id in _failed(grade):
            by_check[id].append(grade)
    found = []
    for id, own in sorted(by_check.items(), key=lambda item: -len(item[1])):
        results = filter(None, map(result_of, own[:SAMPLE]))
        examples = [check for result in results for check in result.checks if check.id == id]
        if examples:
            found.append(Failed(typical(examples), own))
    return found


def typical(failures: list[Check]) -> Check:
    """The commonest message with the commonest hint: examples vary, but a hint names the fault."""

    def hint(check: Check) -> str:
        return check.feedback.hint or check.message

    hints, messages = Counter(map(hint, failures)), Counter(check.message for check in failures)
    return max(failures, key=lambda check: (hints[hint(check)], messages[check.message]))


def ranking(grades: list[Grade]) -> tuple[list[str], list[tuple[Grade, dict[str, float]]]]:
    """The names of what the checks measured, and everyone who has a figure, best first."""
    rows = [
        (grade, grade.attempt.scores.figures)
        for grade in grades
        if grade.attempt and grade.attempt.scores and grade.attempt.scores.figures
    ]
    rows.sort(key=lambda row: (-len(row[1]), sum(row[1].values())))
    return list(dict.fromkeys(name for _, figures in rows for name in figures)), rows


def losses(grade: Grade, result: Result) -> tuple[list[Loss], list[Check]]:
    """Where the points went, and the other checks."""
    failed = {check.title for check in result.checks if check.status == "failed"}
    blocked, found, others = defaultdict(list), [], []
    for check in result.checks:
        if (
            check.feedback.waits_for in failed
            and check.max_score
            and check.id not in grade.overrides
        ):
            blocked[check.feedback.waits_for].append(check)
        elif (
            check.status == "failed" or check.score < check.max_score or check.id in grade.overrides
        ):
            found.append(check)
        elif check.max_score or check.message:
            others.append(check)
    return [Loss(check, blocked.pop(check.title, [])) for check in found], others


def figures(grade: Grade) -> list[tuple[str, float | None, int]]:
    """The numbers in a row of the table, each with what it is out of."""
    return [
        ("Automatic", grade.automatic, sum(grade.rules.checks.values())),
        ("Written", grade.written if grade.answers else None, sum(grade.rules.questions.values())),
        ("Penalty", grade.penalty or None, 0),
        ("Total", grade.total, grade.out_of),
    ]


def tags(grade: Grade) -> list[str]:
    """What the table of students can be filtered by."""
    key, score = grade.rules.key, grade.automatic
    is_so = {
        "unfinished": not grade.is_final and grade.state != "excused",
        "late": grade.days_late,
        "untimed": grade.attempt and not grade.attempt.time,
        "change": grade.change,
        "remark": grade.holds or grade.remarks,
    }
    found = [f"work:{key}", grade.state, f"{key}:{grade.state}"]
    found += [f"{key}:{id}" for id in _failed(grade)]
    found += [concern.tag for concern in _concerns_about(grade)]
    if score is not None:
        found.append(f"{key}:{_band(score, sum(grade.rules.checks.values()))}")
    return found + [tag for tag, applies in is_so.items() if applies]


def concerns(grades: list[Grade]) -> dict[Concern, list[Grade]]:
    """Each with the grades that it is about. Those that hold a total come first."""
    found = defaultdict(list)
    for grade in grades:
        for concern in _concerns_about(grade):
            found[concern].append(grade)
    return dict(sorted(found.items(), key=lambda item: item[0].kind))


def _concerns_about(grade: Grade) -> Iterator[Concern]:
    if grade.state == "missing":
        yield Concern("Nothing was handed in. Give a total, or excuse them.", "missing")
    for why in grade.holds:
        yield Concern(why, "held" if grade.state == "held" else "to note")
    for why in grade.remarks:
        yield Concern(why, "to note")


def _band(score: float, out_of: int) -> int:
    return max(0, min(BANDS - 1, int(BANDS * score / (out_of or 1))))


def _failed(grade: Grade) -> list[str]:
    scores = grade.attempt.scores if grade.attempt else None
    return [id for id in scores.failed if id in grade.rules.checks] if scores else []
