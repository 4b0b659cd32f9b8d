"""Where a term is, and what to do next."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, get_args

from searchlab.feedback import printable
from searchlab.instructor.exports.spreadsheets import spreadsheets
from searchlab.instructor.facts.decisions import LmsDeadline
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.store.folder import lms_file
from searchlab.instructor.store.quizzes import has_quizzes
from searchlab.instructor.store.term import Term
from searchlab.instructor.totals.class_grades import ClassGrades
from searchlab.instructor.totals.grade import Grade, State
from searchlab.instructor.wording import counted, some_of, when

STATES: tuple[State, ...] = get_args(State)
FEW = 6  # students, who are then named
MOST_CAUSES = 4  # for one deliverable, so that it all fits on a screen


class Progress(NamedTuple):
    """How far one deliverable has got."""

    rules: Rules
    students: dict[State, list[str]]
    holds: dict[str, list[str]]  # the students, by the cause
    changes: dict[str, str]  # what would become of a returned total, by student
    arrived_late: list[str]  # with a commit that is dated on time, until it is returned
    is_under_way: bool


class Next(NamedTuple):
    command: str  # empty if there is nothing left to run
    why: str


class Status(NamedTuple):
    title: str
    students: int
    deliverables: list[Progress]
    notices: list[str]
    no_repository: list[str]
    left_out: dict[str, list[str]]  # the students, by the LMS file
    next: Next


def status_of(term: Term, grades: ClassGrades, from_here: bool = True) -> Status:
    """With `from_here`, the next command names the term's folder unless this is run inside it."""
    everything, under_way = grades.all(), grades.under_way()
    keys = {rules.key for rules in under_way}
    progress = [_progress(rules, everything, rules.key in keys) for rules in term.rules]
    files = spreadsheets(grades.shown(), under_way)
    left_out = {name: file.left_out for name, file in files.items() if file.left_out}
    no_repository = sorted({id for own in term.notices.no_repository.values() for id in own})
    notices = list(_notices(term, progress, no_repository, left_out))
    notices += [] if term.settings.canvas else _late_policy_warning(everything)
    is_synced = not any(grade.to_grade for grade in everything)
    step = _next(term, progress, is_synced, left_out, grades.now)
    if from_here and step.command and not Path.cwd().is_relative_to(term.folder.path.resolve()):
        step = step._replace(command=f"{step.command} {shlex.quote(term.folder.path.as_posix())}")
    return Status(
        term.course.title, len(grades.students), progress, notices, no_repository, left_out, step
    )


def as_text(status: Status) -> str:
    width = max(len(one.rules.title) for one in status.deliverables)
    states = [
        s for s in STATES if s != "excused" or any(one.students[s] for one in status.deliverables)
    ]
    lines = [f"{status.title or 'This term'}: {counted(status.students, 'student')}", ""]
    lines.append(f"{'':{width}}  {'deadline':16}  {'  '.join(states)}")
    for one in status.deliverables:
        due = f"{one.rules.due:%Y-%m-%d %H:%M}" if one.rules.due else "none"
        counts = (f"{len(one.students[state]) or '-':>{len(state)}}" for state in states)
        lines.append(f"{one.rules.title:{width}}  {due:16}  {'  '.join(counts)}")
    details = [
        f"{one.rules.title}, {detail}" for one in status.deliverables for detail in details_of(one)
    ]
    for paragraph in (details, status.notices):
        if paragraph:
            lines += ["", *paragraph]
    step = status.next
    lines += ["", f"Next: {step.command}\n      {step.why}" if step.command else step.why]
    return "\n".join(printable(line, 600) for line in lines)


def as_json(status: Status) -> str:
    deliverables = [
        {
            "id": one.rules.key,
            "title": one.rules.title,
            "due": one.rules.due.isoformat() if one.rules.due else None,
            "out_of": one.rules.out_of,
            **{state: len(students) for state, students in one.students.items()},
            "students": one.students,
            "holds": one.holds,
            "changes": one.changes,
            "arrived_late": one.arrived_late,
        }
        for one in status.deliverables
    ]
    whole = status._asdict() | {"deliverables": deliverables, "next": status.next.command}
    return json.dumps(whole | {"why": status.next.why}, indent=2)


def details_of(one: Progress) -> Iterator[str]:
    """Who is in each unfinished state, where they are few, and what is holding whom."""
    if not one.is_under_way:
        return
    for state in ("missing", "open", "stale", "unmarked", "excused"):
        students = one.students[state]
        if 0 < len(students) <= FEW:
            yield f"{state}: {', '.join(students)}"
    if one.arrived_late:
        yield (
            f"dated on time but pushed late: {some_of(one.arrived_late, FEW)}. "
            "To trust the date, enter it as `submitted` in extensions.csv."
        )
    for why, students in list(one.holds.items())[:MOST_CAUSES]:
        yield f"held: {some_of(students, FEW)}. {why}"
    if len(one.holds) > MOST_CAUSES:
        yield f"held for {counted(len(one.holds) - MOST_CAUSES, 'more cause')}: see grades.csv"
    changes = defaultdict(list)
    for student, change in one.changes.items():
        changes[change].append(student)
    for change, students in list(changes.items())[:MOST_CAUSES]:
        yield f"returned to {some_of(students, FEW)}: {change}"
    if len(changes) > MOST_CAUSES:
        yield f"{counted(len(changes) - MOST_CAUSES, 'more change')}: see grades.csv"


def _progress(rules: Rules, grades: list[Grade], is_under_way: bool) -> Progress:
    found = Progress(rules, {state: [] for state in STATES}, {}, {}, [], is_under_way)
    for grade in grades:
        if grade.rules.key == rules.key:
            found.students[grade.state].append(grade.person.id)
            for why in grade.holds if grade.state == "held" else ():
                found.holds.setdefault(why, []).append(grade.person.id)
            if grade.arrived_late and not grade.returned:
                found.arrived_late.append(grade.person.id)
            if grade.change:
                found.changes[grade.person.id] = grade.change
    return found


def _notices(
    term: Term, progress: list[Progress], no_repository: list[str], left_out: dict[str, list[str]]
) -> Iterator[str]:
    dated_by_lms = {blank.deliverable for blank in term.record.in_force(LmsDeadline)}
    undated = [one.title for one in term.rules if not (one.due or one.key in dated_by_lms)]
    if undated:
        which = "" if len(undated) == len(term.rules) else f" for {' or '.join(undated)}"
        yield f"There are no due dates{which}, so no work is late. Set `due` in course.toml."
    if no_repository:
        yield f"No repository yet: {some_of(no_repository)}"
    people = term.people.sorted()
    dropped = [person.id for person in people if person.dropped]
    if dropped:
        yield f"Dropped, so kept in the record but not exported: {some_of(dropped)}"
    strangers = [person.id for person in people if not (person.enrolled or person.dropped)]
    if strangers:
        yield f"Not on the roster, so left out of the LMS files: {some_of(strangers)}"
    has_totals = any(one.students["final"] or one.students["returned"] for one in progress)
    if has_totals and not term.settings.canvas:
        yield from _who_is_left_out(left_out)
    yield from term.notices.all[:8]


def _late_policy_warning(grades: list[Grade]) -> list[str]:
    """Canvas takes its own penalty off whatever is imported for work that it holds to be late."""
    late = [
        grade.person.id
        for grade in grades
        if grade.is_final
        and grade.submitted
        and grade.rules.days_late(grade.rules.due, grade.submitted)
        if not ("participant" in grade.person.details or "id_number" in grade.person.details)
    ]
    if not late:
        return []
    return [
        "Before you import into Canvas, turn off its own late policy, or it will take a second "
        f"penalty off the late work of {some_of(list(dict.fromkeys(late)), FEW)}."
    ]


def _who_is_left_out(left_out: dict[str, list[str]]) -> Iterator[str]:
    canvas, moodle = (left_out.get(lms_file(lms), []) for lms in ("canvas", "moodle"))
    if canvas:
        yield f"Left out of canvas.csv and moodle.csv, for a total not yet final: {some_of(canvas)}"
    excused = [student for student in moodle if student not in set(canvas)]
    if excused:
        yield f"Left out of moodle.csv, which cannot excuse them: {some_of(excused)}"
    if moodle:
        yield "Every final total is in lms/, which has a file to import for each deliverable."


def _next(
    term: Term,
    progress: list[Progress],
    is_synced: bool,
    left_out: dict[str, list[str]],
    now: datetime,
) -> Next:
    if term.notices.sheet_stamps != term.folder.sheet_stamps():
        why = "to take in your edits" if term.notices.sheet_stamps else "to collect and grade"
        return Next("searchlab sync", why)
    if term.has_new_roster():
        return Next("searchlab sync", "to read the roster again")
    if term.notices.sheets:
        return Next("searchlab sync", "once you have mended what was refused")
    if not is_synced or any(one.students["stale"] for one in progress):
        return Next("searchlab sync", "to collect and grade what is stale")
    under_way = [one for one in progress if one.is_under_way]
    for one in under_way:
        title, students = one.rules.title, one.students
        if students["unmarked"] and one.rules.quiz:
            if not has_quizzes(term.folder, one.rules.assignment):
                return Next("searchlab quiz", f"to make the quiz for {title}, which has points")
            return Next("searchlab mark", f"to mark the answers and the quiz for {title}")
        if students["unmarked"]:
            return Next("searchlab mark", f"to mark the answers for {title}")
        if students["final"] and term.settings.canvas:
            return Next("searchlab return --canvas --push", f"to send the grades for {title}")
        if students["final"]:
            why = f"to send the feedback for {title}. Then import the grades into your LMS."
            return Next(
                "searchlab return --push" if _has_repositories(term) else "searchlab return", why
            )
    for one in under_way:
        title, students = one.rules.title, one.students
        if one.changes:
            return Next("searchlab accept", "to let the returned totals change, as listed")
        if students["held"]:
            return Next("searchlab mark", f"to settle what is held for {title}")
        if students["missing"]:
            return Next("searchlab mark", f"to give a total or an excusal where {title} is missing")
    coming = [
        rules for rules in term.rules if rules.due and rules.late.end_of_grace(rules.due) > now
    ]
    if coming and coming[0].due:
        return Next("searchlab sync", f"after {coming[0].title} is due, {when(coming[0].due)}")
    if len(under_way) < len(progress) or any(one.students["open"] for one in progress):
        return Next("searchlab sync", "when more work has come in")
    if term.settings.canvas:
        return Next("", "Every total has been returned. `return --canvas` checks them in Canvas.")
    files = "the files in lms/" if lms_file("moodle") in left_out else "canvas.csv or moodle.csv"
    return Next("", f"Every total has been returned. Import {files} into your LMS.")


def _has_repositories(term: Term) -> bool:
    works = (work for own in term.submissions.values() for work in own.works.values())
    return any(place.url for work in works for place in work.places.values())
