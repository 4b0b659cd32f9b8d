"""Each question's rubric: marking.toml's until somebody uses it, and from then on the record's."""

import tomllib
from collections.abc import Iterable, Iterator
from functools import cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from searchlab.course import ROOT
from searchlab.errors import UsageError
from searchlab.files import digest
from searchlab.instructor.classroom.record import Decision, Item, Record, Subject

FILE = "marking.toml"
REMARKED = "the rubric changed"
Changes = dict[Subject, Decision]


class Guide(Struct, frozen=True, forbid_unknown_fields=True):
    """What a marker of one question starts with."""

    items: dict[str, tuple[float, str]] = {}  # points and a sentence, by id
    functions: list[str] = []  # of the student's, to show beside the answer
    checks: list[str] = []
    tables: list[str] = []  # captions in the assignment's evidence.py


@cache
def guides() -> dict[str, Guide]:
    try:
        text = (ROOT / FILE).read_text(encoding="utf-8-sig") if (ROOT / FILE).exists() else ""
        table = msgspec.convert(tomllib.loads(text), dict[str, dict[str, object]])
    except ValueError as error:
        raise UsageError(f"{ROOT / FILE}: {error}") from None
    found = {}
    for name, questions in table.items():
        for key, guide in questions.items():
            try:
                found[f"{name}/{key}"] = msgspec.convert(guide, Guide)
            except ValueError as error:
                raise UsageError(f"{ROOT / FILE}: {name}.{key}: {error}") from None
    return found


def subject_of(question: str, item: str) -> Subject:
    """An item is about no student, so its question stands in that place."""
    return Subject("rubric item", question, item)


def rubric(record: Record, question: str, out_of: int) -> list[Item]:
    """Of two edits in conflict the later is shown, and totals that use the item are held."""
    ids = dict.fromkeys(entry.subject.about for entry in record.about(question))
    if not ids:
        return _starting(question, out_of)
    standing = {id: record.decisions(subject_of(question, id)) for id in ids}
    alive = {id: [what for what in said if what.comment] for id, said in standing.items()}
    return [Item(id, said[-1].points or 0, said[-1].comment) for id, said in alive.items() if said]


def adoption(record: Record, question: str, out_of: int) -> Changes:
    """What puts the starting rubric into the record, if it is not there yet."""
    items = [] if record.about(question) else _starting(question, out_of)
    return {subject_of(question, item.id): Decision(item.points, item.says) for item in items}


def is_as_it_started(record: Record, item: Subject) -> bool:
    """Then a page that showed marking.toml's item is not out of date."""
    return all(entry.why == FILE for entry in record.history(item))


def version(items: list[Item]) -> str:
    return digest(msgspec.json.encode(items))


def is_in_conflict(record: Record, question: str, item: Item) -> bool:
    return len(record.decisions(subject_of(question, item.id))) > 1


def earned(items: Iterable[Item], out_of: int) -> float | None:
    """With no item there is no mark, which is not 0."""
    points = [item.points for item in items]
    return float(max(0, min(round(sum(points), 6), out_of))) if points else None


def remarked(record: Record, question: str, items: list[Item]) -> Changes:
    """Each mark that this rubric changes. One that was typed in keeps its number."""
    changes = {}
    for subject, was in _marks_with_items(record, question):
        given, out_of = {item.id for item in was.items}, int(subject.of.rpartition("x")[2])
        now = tuple(item for item in items if item.id in given)
        if set(now) != set(was.items):
            is_typed = was.points != earned(was.items, out_of)
            changes[subject] = replace(
                was, items=now, points=was.points if is_typed else earned(now, out_of)
            )
    return changes


def bring_marks_up_to_date(record: Record) -> None:
    """Marks made on a copy may have met an older rubric."""
    for question in dict.fromkeys(subject.student for subject in record.subjects("rubric item")):
        for subject, what in remarked(record, question, rubric(record, question, 0)).items():
            replaces = [entry.id for entry in record.standing(subject)]
            record.add(subject, what, replaces, REMARKED)


def _marks_with_items(record: Record, question: str) -> Iterator[tuple[Subject, Decision]]:
    for subject in record.subjects("mark"):
        if subject.about == question and (what := record.decision(subject)).items:
            yield subject, what


def _starting(question: str, out_of: int) -> list[Item]:
    """In proportion, if course.toml gives the question other points than the items add up to."""
    given = guides().get(question, Guide()).items
    whole = sum(points for points, _ in given.values() if points > 0) or 1
    items = [Item(id, round(n * out_of / whole, 2), says) for id, (n, says) in given.items()]
    if gains := [item for item in items if item.points > 0]:
        rest = round(out_of - sum(item.points for item in gains[1:]), 2)
        items[items.index(gains[0])] = replace(gains[0], points=float(rest))
    return items
