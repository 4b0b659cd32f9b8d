"""A returned total: what it rested on, how it stands now, and what newer facts would do to it."""

from datetime import datetime

from msgspec.structs import replace

from searchlab.instructor.facts.decisions import Decision, LmsDeadline, Returned, RulesUsed
from searchlab.instructor.facts.everything import Facts
from searchlab.instructor.facts.submissions import Scores, Submissions, Version
from searchlab.instructor.totals import candidates, deadlines, ownership
from searchlab.instructor.totals.attempts import Case
from searchlab.instructor.totals.grade import Grade
from searchlab.instructor.totals.ownership import Share
from searchlab.instructor.totals.weighing import Weighing


def on_returning(grade: Grade) -> list[Decision]:
    """What to record when this final grade has gone to its student."""
    rules, attempt = grade.rules, grade.attempt
    points = attempt.scores.points if attempt and attempt.scores else {}
    returned = Returned(
        student=grade.person.id,
        deliverable=rules.key,
        total=grade.total,
        rules=rules.fingerprint,
        section=grade.section,
        owner=grade.owner,
        members=grade.share.members,
        hand_ins=grade.share.hand_ins,
        version=attempt.version.id if attempt else "",
        scores=tuple(points[id] for id in rules.checks if points),
        slip_days=grade.slip_days,
        in_the_lms=grade.deadline.in_the_lms,
    )
    return [RulesUsed(rules.fingerprint, rules), returned]


def as_returned(live: Grade, facts: Facts, now: datetime) -> Grade:
    """The grade on the work and settings that were returned, with every decision made since."""
    standing = facts.record.standing(Returned(live.person.id, live.rules.key))
    if not standing or standing[-1].what.is_blank:
        return live
    returned = standing[-1].what
    if live.deadline.group not in ("", returned.owner):  # a person has said whose work is theirs
        return live
    grade = _weigh_again(returned, live, facts).grade(returned.slip_days, now, is_as_returned=True)
    return replace(
        grade,
        state="returned" if grade.is_final and grade.total == returned.total else grade.state,
        returned=returned,
        change=_change(grade, live),
        remarks=live.remarks if live.version is grade.version else grade.remarks,
        to_grade=(*grade.to_grade, *live.to_grade),
    )


def _weigh_again(returned: Returned, live: Grade, facts: Facts) -> Weighing:
    person, record = live.person, facts.record
    rules = record.history(RulesUsed, returned.rules)[0].what.rules
    assert rules
    works = (facts.submissions.get(rules.assignment) or Submissions()).works
    work = works.get(returned.owner) or ownership.nothing_from(person.id)

    def scores_of(version: Version) -> Scores | None:
        """Work that a later extension brings in is graded by today's checks."""
        known = (facts.scores.get((r.grader, version.program)) for r in (rules, live.rules))
        usable = (s for s in known if s and not s.errors and rules.checks.keys() <= s.points.keys())
        found = next(usable, None)
        if version.id == returned.version and returned.scores:
            points = dict(zip(rules.checks, returned.scores))
            return replace(found or Scores({}), points=points)
        return found

    share = Share(work, returned.members, returned.hand_ins)
    names, no_date = [work.owner, person.id], LmsDeadline(person.id, rules.key)
    deadline = deadlines.for_student(
        rules, returned.section, names, record, returned.in_the_lms or no_date
    )
    case = Case(person.id, rules, share, deadline, record, scores_of)
    return Weighing(person, returned.section, case, facts)


def _change(shown: Grade, live: Grade) -> str:
    """What accepting would do, or '' if that is nothing."""
    if not shown.is_final or (live.total, live.out_of) == (shown.total, shown.out_of):
        return ""
    cause = _cause(shown, live)
    before = f"{shown.total:g}/{shown.out_of}"
    if live.total is not None:
        return f"{cause} would make {before} into {live.total:g}/{live.out_of}."
    if live.state == "unmarked" and live.attempt:
        most = candidates.prospect(live.attempt, live.rules, live.slip_days)
        return f"{cause} could make {before} up to {most:g}/{live.out_of}, once it is marked."
    if live.state == "stale":
        return f"{cause} may change {before}, once it is graded."
    return " ".join([f"{cause} would leave it {live.status}, not {before}.", *live.holds])


def _cause(shown: Grade, live: Grade) -> str:
    if live.share.hand_ins != shown.share.hand_ins:
        return "newer work"
    if live.rules.fingerprint != shown.rules.fingerprint or live.section != shown.section:
        return "a change of settings or checks"
    if live.deadline.in_the_lms != shown.deadline.in_the_lms:
        return "a new due date in the LMS"
    if live.slip_days != shown.slip_days:
        return "a better use of slip days"
    return "what has been found since"
