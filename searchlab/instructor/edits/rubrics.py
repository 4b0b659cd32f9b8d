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
from searchlab.instructor.facts.decisions import Decision, Item, Mark, MembersMark, RubricItem
from searchlab.instructor.facts.record import Edit, Record

FILE = "marking.toml"
REMARKED = "the rubric changed"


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


def rubric(record: Record, question: str, out_of: int) -> list[Item]:
    """Of two edits in conflict the later is shown, and totals that use the item are held."""
    blanks = dict.fromkeys(entry.what.blank() for entry in record.history(RubricItem, question))
    if not blanks:
        return _starting(question, out_of)
    alive = ([item for item in record.rivals(blank) if item.says] for blank in blanks)
    return [Item(said[-1].item, said[-1].points or 0, said[-1].says) for said in alive if said]


def adoption(record: Record, question: str, out_of: int) -> list[Decision]:
    """What puts the starting rubric into the record, if it is not there yet."""
    items = [] if record.history(RubricItem, question) else _starting(question, out_of)
    return [RubricItem(question, item.id, item.points, item.says) for item in items]


def is_as_it_started(record: Record, item: RubricItem) -> bool:
    """Then a page that showed marking.toml's item is not out of date."""
    return all(entry.why == FILE for entry in record.history(RubricItem, item.question, item.item))


def version(items: list[Item]) -> str:
    return digest(msgspec.json.encode(items))


def earned(items: Iterable[Item], out_of: int) -> float | None:
    """With no item there is no mark, which is not 0."""
    points = [item.points for item in items]
    return float(max(0, min(round(sum(points), 6), out_of))) if points else None


def is_typed(mark: Mark) -> bool:
    return mark.typed or mark.points != earned(mark.items, mark.out_of)


def as_entered(mark: Mark, points: float | None, comment: str) -> Mark:
    """The mark after an edit in a sheet or the gradebook, which is for that one answer."""
    typed = mark.typed if points == mark.points else points is not None
    return replace(mark, points=points, comment=comment, typed=typed, batch="")


def remarked(record: Record, question: str, items: list[Item]) -> list[Mark]:
    """Each mark that this rubric changes. One that was typed in keeps its number."""
    changed = []
    for was in _marks_with_items(record, question):
        given = {item.id for item in was.items}
        now = tuple(item for item in items if item.id in given)
        if set(now) != set(was.items):
            points = was.points if is_typed(was) else earned(now, was.out_of)
            changed.append(replace(was, items=now, points=points))
    return changed


def marks_behind_their_rubric(record: Record) -> list[Edit]:
    """Edits that bring them up to date. Marks made on a copy may have met an older rubric."""
    questions = dict.fromkeys(entry.what.question for entry in record.history(RubricItem))
    marks = (m for id in questions for m in remarked(record, id, rubric(record, id, 0)))
    return [record.replacing(mark, REMARKED) for mark in marks]


def _marks_with_items(record: Record, question: str) -> Iterator[Mark]:
    kinds: list[type[Mark]] = [Mark, MembersMark]
    for entry in (entry for kind in kinds for entry in record.history(kind)):
        mark = entry.what
        is_wanted = mark.question == question and mark.items and record.stands(entry)
        if is_wanted and record.current(mark.blank()) is mark:
            yield mark


def _starting(question: str, out_of: int) -> list[Item]:
    """In proportion, if course.toml gives the question other points than the items add up to."""
    given = guides().get(question, Guide()).items
    whole = sum(points for points, _ in given.values() if points > 0) or 1
    items = [Item(id, round(n * out_of / whole, 2), says) for id, (n, says) in given.items()]
    if gains := [item for item in items if item.points > 0]:
        rest = round(out_of - sum(item.points for item in gains[1:]), 2)
        items[items.index(gains[0])] = replace(gains[0], points=float(rest))
    return items
