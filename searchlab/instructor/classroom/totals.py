"""Listings + results + the record -> grades. Nothing here reads or writes a file."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime

from searchlab.instructor.classroom import deadlines, rubrics
from searchlab.instructor.classroom.deadlines import Lateness, Terms
from searchlab.instructor.classroom.grades import Grade, Line
from searchlab.instructor.classroom.listing import Listing, Version, Work, marked_as
from searchlab.instructor.classroom.record import Record, Subject
from searchlab.instructor.classroom.roster import Person
from searchlab.result import Result

Results = Callable[[Listing, Work, Version], Result | None]  # None if it has not been graded


def totals(
    people: list[Person], listings: Iterable[Listing], results: Results, record: Record
) -> list[Grade]:
    """A grade for each student and deliverable, by student and then by due date."""
    grades: dict[str, list[Grade]] = {person.id: [] for person in people}
    slipped: Counter[str] = Counter()
    paid: set[str] = set()
    for listing in sorted(listings, key=_order):
        counted = {
            id: n for id, n in (listing.checks | listing.questions).items() if id not in paid
        }
        paid |= counted.keys()
        works = listing.work_of
        for person in people:
            if person.id in works or person.enrolled:
                work = works.get(person.id) or Work(person.id, [person.id])
                slip_days = max(0, listing.course.late.slip_days - slipped[person.id])
                grade = _choose(person, listing, work, results, record, slip_days)
                grade.counted = counted
                slipped[person.id] += grade.lateness.slip_days
                grades[person.id].append(grade)
    return [grade for own in grades.values() for grade in own]


def candidates(
    listing: Listing, work: Work, terms: Terms, results: Results, only_sure: bool = False
) -> list[Version]:
    """The versions that could count, oldest first.

    With `only_sure`, it leaves out those that an earlier one's result may yet rule out.
    """
    policy, versions = listing.course.late, work.versions
    if terms.commit:
        return [work.pinned[terms.commit]] if terms.commit in work.pinned else versions[-1:]
    if terms.submitted or policy.choose == "latest" or not versions:
        return versions[-1:]
    days = [deadlines.lateness(listing.course, terms, version.time).days for version in versions]
    on_time = [version for version, late in zip(versions, days) if not late][-1:]
    if policy.choose == "deadline":
        return on_time
    last_each_day = dict(zip(days, versions))
    found = on_time + [version for late, version in last_each_day.items() if late]
    first, *later = found
    result = results(listing, work, first)
    if not result and only_sure:
        later = []
    elif result and result.score == result.max_score:  # only other answers could improve on it
        later = [version for version in later if version.answers != first.answers]
    if policy.choose:
        return [first, *later]
    # With no policy the newest counts, and the others are graded only to see what that costs.
    return [version for version in [first, *later] if version is not versions[-1]] + versions[-1:]


def _choose(
    person: Person, listing: Listing, work: Work, results: Results, record: Record, slip_days: int
) -> Grade:
    terms = deadlines.terms(listing, [work.owner, person.id], record)
    options = [
        _weigh(Grade(person, listing, work, version, results(listing, work, version)), record)
        for version in candidates(listing, work, terms, results)
    ]
    for option in options:
        assert option.version
        time, clock = option.version.time, option.version.clock
        option.lateness = deadlines.lateness(listing.course, terms, time, slip_days, clock)
    if not options:
        grade = Grade(person, listing, work, lateness=Lateness(terms.due, terms.extended))
        grade.given = record.decision(Subject("override", person.id, listing.key)).points
    elif ungraded := [option for option in options if not option.result]:
        grade = ungraded[-1]
    else:
        best = max(options, key=lambda option: option.promise)
        grade = best if listing.course.late.choose else options[-1]
        if (lost := best.promise - grade.promise) > 0:
            grade.attention.append(
                f"Taking the latest commit costs up to {lost:g} marks. "
                'Under [late] in course.toml, choose = "best" would not.'
            )
    _look_over(grade, terms, record)
    return grade


def _weigh(grade: Grade, record: Record) -> Grade:
    """Fill in the lines, from the result and the record."""
    assert grade.version
    owner, person = grade.work.owner, grade.person.id
    for check in grade.result.checks if grade.result else ():
        own, shared = (Subject("override", student, check.id) for student in (person, owner))
        subject = shared if record.history(shared) and record.decision(own).points is None else own
        said = record.decision(subject)
        points = check.score if said.points is None else said.points
        grade.lines[check.id] = Line(subject, check.max_score, points, said.comment, check.score)
    for id, out_of in grade.listing.questions.items():
        answer = grade.version.answers.get(id, "")
        said = record.decision(subject := Subject("mark", owner, id, marked_as(answer, out_of)))
        grade.lines[id] = Line(
            subject, out_of, said.points, said.comment, answer=answer, items=said.items
        )
    for id, line in grade.lines.items():
        line.extra = record.decision(Subject("extra credit", person, id)).points or 0
    return grade


def _look_over(grade: Grade, terms: Terms, record: Record) -> None:
    """Name whatever a person should see, and hold the total if it cannot be trusted yet."""
    work, version, policy = grade.work, grade.version, grade.listing.course.late
    grade.attention[:0] = work.attention
    for id, line in grade.lines.items():
        for subject in (line.subject, Subject("extra credit", grade.person.id, id)):
            if record.history(subject) and len(record.decisions(subject)) > 1:
                grade.hold(f"Two edits to {id} conflict.")
        if line.subject.kind == "mark" and is_flagged(record, line.subject):
            grade.hold(f"{id} is flagged for a second opinion.")
        if any(rubrics.is_in_conflict(record, id, item) for item in line.items):
            grade.hold(f"Two edits to the rubric of {id} conflict.")
        if line.subject.kind == "override" and line.points != line.automatic:
            grade.attention.append(f"{id} is overridden: {line.points:g}, not {line.automatic}.")
    if terms.in_conflict:
        grade.hold("Two edits to an extension conflict.")
    if terms.commit and terms.commit not in work.pinned:
        grade.hold(f"The pinned commit {terms.commit} was not found when this was last graded.")
    elif work.deadlines and terms.due not in work.deadlines and _is_newest_late(grade, terms):
        grade.hold("The deadline has moved since this was graded. Grade it again.")
    if policy.choose == "deadline" and not terms.commit and work.versions:
        newest = work.versions[-1]
        if newest is not version and newest.time:
            when = grade.listing.course.localize(newest.time)
            grade.attention.append(
                f"Later work was not graded: {newest.commit[:7]}, {when:%Y-%m-%d %H:%M}."
            )
    if not version or terms.submitted:
        return
    is_in_doubt = not version.time or grade.lateness.days
    if work.may_be_late and is_in_doubt and terms.due and policy.percent_per_day:
        grade.hold(f"{work.may_be_late} Enter the time as `submitted` in extensions.csv.")
    elif not version.time:
        grade.attention.append("The time is unknown, so it is taken as on time.")
    if version.uncommitted:
        grade.attention.append("It has uncommitted changes, whose time is unknown.")


def _is_newest_late(grade: Grade, terms: Terms) -> bool:
    """If it is not, it is the only candidate, whatever else the history holds."""
    times = [version.time for version in grade.work.versions[-1:] if not terms.submitted]
    return any(deadlines.lateness(grade.listing.course, terms, time).days for time in times)


def flag_on(mark: Subject) -> Subject:
    return Subject("flag", *mark[1:])


def is_flagged(record: Record, mark: Subject) -> bool:
    return any(entry.what.comment for entry in record.standing(flag_on(mark)))


def _order(listing: Listing) -> tuple[float, bool, str]:
    """By due date; of two that are due together, a part comes before the whole."""
    due: datetime | None = listing.course.due(listing.name)
    return due.timestamp() if due else math.inf, not listing.part, listing.key
