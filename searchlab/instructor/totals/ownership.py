"""Which work is a student's on one deliverable, and when each version of it was handed in."""

from msgspec import Struct

from searchlab.instructor.facts.decisions import HandIn
from searchlab.instructor.facts.everything import Facts
from searchlab.instructor.facts.people import Person
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.facts.sightings import Sightings
from searchlab.instructor.facts.submissions import Submissions, Team, Version, Work
from searchlab.instructor.totals.deadlines import Deadline


class Share(Struct, frozen=True):
    """The versions of one work that belong to one student."""

    work: Work
    members: tuple[str, ...]
    hand_ins: tuple[HandIn, ...] = ()  # oldest first
    remarks: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # reasons to think that their real work is not among these

    @property
    def group(self) -> str:
        """The owner, if that is a group and not a student who handed in for one."""
        is_a_student = any(self.work.owner in team.members for team in self.work.teams)
        return "" if is_a_student else self.work.owner


def nothing_from(student: str) -> Work:
    return Work(student, [Team((student,))])


def share_of(person: Person, rules: Rules, deadline: Deadline, facts: Facts) -> Share:
    """A group's repository comes first, then their own work, then that of a lone teammate."""
    submissions = facts.submissions.get(rules.assignment) or Submissions()
    if deadline.group in submissions.works:
        work = submissions.works[deadline.group]
        members = tuple(sorted({*work.teams[-1].members, person.id}))
        return _share(work, work.versions, members, rules, deadline, facts)
    works = submissions.by_member.get(person.id, [])
    shares = [_own_share(work, person.id, rules, deadline, facts) for work in works]
    if len(shares) == 1 and shares[0].hand_ins and shares[0].work.owner == person.id:
        return shares[0]
    theirs = [share for share in shares if share.group or share.work.owner == person.id]
    begun = [share for share in theirs if share.hand_ins]
    teammates = [share for share in shares if share.hand_ins and share not in theirs]
    if begun:
        chosen = max(begun, key=lambda share: _precedence(share, rules, deadline))
        remarks = [f"{s.work.owner}'s work was not graded." for s in begun if s is not chosen]
        if chosen.group and chosen.group != person.group:
            remarks.append(f"They were in {chosen.group} when this was handed in.")
    elif len(teammates) == 1:
        chosen = teammates[0]
        remarks = [f"{chosen.work.owner} handed it in for their group."]
    else:
        chosen = theirs[0] if theirs else Share(nothing_from(person.id), (person.id,))
        remarks = [
            f"{work.owner} has work that is not known to be theirs. "
            f"If it is, enter {work.owner} as `group` in extensions.csv."
            for work in works
            if work.owner != person.id and any(version.counts for version in work.versions)
        ]
    doubts = dict.fromkeys(doubt for share in [chosen, *theirs] for doubt in share.doubts)
    return Share(
        chosen.work, chosen.members, chosen.hand_ins, (*chosen.remarks, *remarks), tuple(doubts)
    )


def hand_in(version: Version, sightings: Sightings, facts: Facts) -> HandIn:
    if not (version.commit and version.time) or version.is_migrated:
        return HandIn(version.id, version.time, version.clock, version.time_doubt)
    last_look = facts.collections.last_look(version.url)
    time, clock = sightings.time_of(version.commit, version.time, last_look)
    return HandIn(version.id, time, clock, version.time_doubt)


def _own_share(work: Work, student: str, rules: Rules, deadline: Deadline, facts: Facts) -> Share:
    versions = [version for version in work.versions if student in work.members_for(version)]
    members = work.members_for(versions[-1]) if versions else (student,)
    if len(members) > 1 and work.owner in members:
        works = facts.submissions[rules.assignment].works
        others = (works[id] for id in members if id != work.owner and id in works)
        if any(one.counts and one.is_for(rules.key) for other in others for one in other.versions):
            members = (work.owner,)  # several of the group handed in work, and are graded apart
    return _share(work, versions, members, rules, deadline, facts)


def _share(
    work: Work,
    versions: list[Version],
    members: tuple[str, ...],
    rules: Rules,
    deadline: Deadline,
    facts: Facts,
) -> Share:
    counting = [version for version in versions if version.counts and version.is_for(rules.key)]
    remarks = [remark for place in work.places.values() for remark in place.remarks]
    doubts = [doubt for place in work.places.values() for doubt in place.doubts]
    doubts += [f"The branch {v.branch} has work that was not graded." for v in versions if v.branch]
    if rules.has_later_part and not deadline.submitted:
        for_later = _uploads_for_the_next_part(counting, rules, deadline)
        if for_later:
            counting = [version for version in counting if version not in for_later]
            remarks.append("Files that came later, with no time, are taken as the next part's.")
    sightings = Sightings(facts.record, work.owner)
    hand_ins = tuple(hand_in(version, sightings, facts) for version in counting)
    return Share(work, members, hand_ins, tuple(remarks), tuple(dict.fromkeys(doubts)))


def _uploads_for_the_next_part(
    versions: list[Version], rules: Rules, deadline: Deadline
) -> list[Version]:
    """Files with no time that replace those which were found between two parts' deadlines."""
    if not (deadline.due and rules.later_part_due):
        return []
    uploads = [version for version in versions if not version.time]
    for number, upload in enumerate(uploads):
        if deadline.due < upload.found < rules.later_part_due:
            return [later for later in uploads[number + 1 :] if len(later.only_for) > 1]
    return []


def _precedence(share: Share, rules: Rules, deadline: Deadline) -> tuple[bool, bool, float]:
    """Of two groups, theirs had the last word before the deadline, or else the first after it."""
    found = {version.id: version.found for version in share.work.versions}
    on_time, late = list[float](), list[float]()
    for one in share.hand_ins:
        time = (one.time or found[one.version]).timestamp()
        (late if rules.days_late(deadline.due, one.time) else on_time).append(time)
    return bool(on_time), bool(share.group), max(on_time) if on_time else -min(late)
