"""How the class did on one deliverable, and what in it needs a person."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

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
    holds: bool  # it keeps a total from the LMS
    grades: list[Grade]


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


def failures_first(grade: Grade, result: Result | None) -> tuple[list[Check], list[Check]]:
    """The checks that failed or were overridden, and the others."""
    checks = result.checks if result else []
    first = [check for check in checks if check.status == "failed" or check.id in grade.overrides]
    return first, [c for c in checks if c not in first and (c.max_score or c.message)]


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
    if score is not None:
        found.append(f"{key}:{_band(score, sum(grade.rules.checks.values()))}")
    return found + [tag for tag, applies in is_so.items() if applies]


def concerns(grades: list[Grade]) -> list[Concern]:
    """Those that hold a total come first."""
    found: defaultdict[tuple[str, bool], list[Grade]] = defaultdict(list)
    for grade in grades:
        if grade.state == "missing":
            found["Nothing was handed in. Give a total, or excuse them.", False].append(grade)
        for why in grade.holds:
            found[why, grade.state == "held"].append(grade)
        for why in grade.remarks:
            found[why, False].append(grade)
    listed = [Concern(why, holds, own) for (why, holds), own in found.items()]
    return sorted(listed, key=lambda concern: not concern.holds)


def _band(score: float, out_of: int) -> int:
    return max(0, min(BANDS - 1, int(BANDS * score / (out_of or 1))))


def _failed(grade: Grade) -> list[str]:
    scores = grade.attempt.scores if grade.attempt else None
    return [id for id in scores.failed if id in grade.rules.checks] if scores else []
