"""What grade-class says when it has finished."""

from contextlib import suppress
from pathlib import Path

import msgspec

from searchlab.files import write_whole
from searchlab.instructor.classroom import deadlines
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.roster import Person

SCORES_FILE = "scores.json"  # as last reported, to tell whose have moved
Scores = dict[str, dict[str, float | None]]


def moved(out: Path, grades: list[Grade]) -> list[str]:
    before: Scores = {}
    with suppress(OSError, msgspec.DecodeError):
        before = msgspec.json.decode((out / SCORES_FILE).read_bytes(), type=Scores)
    now: Scores = {
        f"{g.person.id} {g.listing.key}": {
            "automatic": g.automatic,
            "late penalty": g.penalty,
            "total": g.total,
        }
        for g in grades
    }
    write_whole(out / SCORES_FILE, msgspec.json.format(msgspec.json.encode(before | now), indent=1))
    lines = []
    for key, scores in now.items():
        moves = [
            f"{part} {_shown(before[key][part])} -> {_shown(score)}"
            for part, score in scores.items()
            if before.get(key, {}).get(part, score) != score
        ]
        lines += [f"Moved: {key}: {', '.join(moves)}"] if moves else []
    return lines or ["No score moved."] * bool(before)


def lines(out: Path, grades: list[Grade], people: list[Person]) -> list[str]:
    groups = {
        "No submission": [g for g in grades if not g.version],
        "Not on the roster, so left out of the LMS files": [
            g for g in grades if not g.person.enrolled
        ],
        "Late": [g for g in grades if g.lateness.days],
    }
    for grade in grades:
        for why in grade.attention:
            groups.setdefault(f"{'On hold' if grade.on_hold else 'Attention'}: {why}", []).append(
                grade
            )
    found = [
        f"{label.removesuffix('.')}: {', '.join(f'{g.person.id} ({g.listing.key})' for g in group)}"
        for label, group in groups.items()
        if group
    ]
    if dropped := [person.id for person in people if person.dropped]:
        found.append(f"Dropped, so kept in the record but not exported: {', '.join(dropped)}")
    if any(g.lateness.clock == deadlines.COMMIT_CLOCK for g in grades):
        found.append(
            f"Lateness is by the {deadlines.COMMIT_CLOCK}, unless extensions.csv says otherwise."
        )
    if unmarked := len({g.lines[id].subject for g in grades for id in g.unmarked}):
        found.append(
            f"Unmarked answers: {unmarked}. Those totals are blank. Mark them with "
            f"`searchlab mark {out}`, or fill in {out / 'marks.csv'} and run this again."
        )
    return [
        *found,
        f"Open {out / 'report.html'}. Import {out / 'canvas.csv'} or {out / 'moodle.csv'}.",
    ]


def _shown(score: float | None) -> str:
    return "none" if score is None else f"{score:g}"
