"""When each state of a clone's default branch came about, through any force-push."""

from collections.abc import Callable
from datetime import datetime

from searchlab.course import LatePolicy
from searchlab.instructor.classroom.commits import Clone, Commit
from searchlab.instructor.classroom.sightings import NOT_FOUND, Moment, Sightings

MOST_LATE_DAYS = 30  # with work in them, to be weighed against each other


class Timeline:
    def __init__(self, clone: Clone, sightings: Sightings) -> None:
        self.clone, self.sightings = clone, sightings
        self.rewritten = clone.rewritten(sightings.heads)
        self.stops_short = False  # of a deadline

    def moment(self, commit: Commit) -> Moment:
        return self.sightings.moment(commit.id, commit.time)

    def since(self, commit: Commit, has_it: Callable[[Commit], bool]) -> Moment:
        """When the work in this commit was first handed in."""
        alike = [commit, *filter(has_it, self.rewritten)]
        own, *others = (self.moment(self.clone.oldest(one, has_it)) for one in alike)
        replaced, until = self.sightings.last_change
        if until and commit is self.clone.head and replaced in (one.id for one in self.rewritten):
            own = max(own, Moment(until, NOT_FOUND))  # going back to old work is handing it in anew
        return min([own, *others])

    def last_each_day(self, policy: LatePolicy, deadlines: list[datetime]) -> list[Commit]:
        """The last commit that is on time, and the last in each late day: oldest first, no HEAD."""
        depths: dict[Commit, int] = {}
        wanted: set[Commit] = set()
        for due in deadlines:
            found: dict[int, Commit] = {}
            for age, tip in enumerate([self.clone.head, *reversed(self.rewritten)]):
                for depth, commit in enumerate(self.clone.line(tip)):
                    days = policy.days(due, time := self.moment(commit).time)
                    if days not in found or (age and time > self.moment(found[days]).time):
                        found[days] = commit
                        depths.setdefault(commit, depth)
                    if not days:
                        break
                    self.stops_short |= self.clone.is_cut_off(commit)
            wanted |= {found[days] for days in sorted(found)[: MOST_LATE_DAYS + 1]}
        in_order = sorted(wanted - {self.clone.head}, key=lambda c: (-depths[c], c.id))
        return sorted(in_order, key=self.moment) if self.rewritten else in_order
