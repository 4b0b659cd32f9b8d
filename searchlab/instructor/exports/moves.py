"""Whose scores have moved since a run last said."""

from contextlib import suppress
from pathlib import Path

import msgspec

from searchlab.files import write_whole
from searchlab.instructor.totals.grade import Grade

Figures = dict[str, dict[str, float | None]]  # by student and deliverable


def moves(last_report: Path, grades: list[Grade]) -> list[str]:
    """A sentence on each, after which these grades are the last report."""
    before: Figures = {}
    with suppress(OSError, msgspec.DecodeError):
        before = msgspec.json.decode(last_report.read_bytes(), type=Figures)
    now: Figures = {
        f"{grade.person.id} {grade.rules.key}": {
            "automatic": grade.automatic,
            "late penalty": grade.penalty,
            "total": grade.total,
        }
        for grade in grades
    }
    write_whole(last_report, msgspec.json.encode(before | now))
    sentences = []
    for whose, figures in now.items():
        earlier = before.get(whose, figures)
        moved = [
            f"{name} {_shown(earlier.get(name))} -> {_shown(figure)}"
            for name, figure in figures.items()
            if earlier.get(name) != figure
        ]
        if moved:
            sentences.append(f"Moved: {whose}: {', '.join(moved)}")
    if before and not sentences and now.keys() <= before.keys():
        return ["No score moved."]
    return sentences


def _shown(score: float | None) -> str:
    return "none" if score is None else f"{score:g}"
