"""Who is in each of Classroom 50's groups. Its roster does not say, but its scores.csv does."""

import re
from collections import defaultdict
from contextlib import suppress

from searchlab.errors import Refused
from searchlab.instructor import sheets
from searchlab.instructor.facts.people import People
from searchlab.instructor.intake.downloads import Download

GROUP = re.compile(r"(?i).+-(group-\d+)")


def groups_in(download: Download, people: People) -> dict[str, tuple[str, ...]]:
    """The members of each, from the rows that repeat a group's submission for every one of them."""
    names = (GROUP.fullmatch(delivery.label) for delivery in download.deliveries)
    repositories = {name[0].lower(): name[1].lower() for name in names if name}
    scores = download.folder / "scores.csv"
    if not (repositories and scores.is_file() and scores.stat().st_size):
        return {}
    members = defaultdict(set)
    for row in sheets.read(scores, ["username"], 1, "username").rows:
        for part in row.first("review_url").lower().split("/"):
            with suppress(Refused):  # somebody who is not on the roster
                if part in repositories:
                    members[repositories[part]].add(people.resolve(row.first("username")))
    return {group: tuple(sorted(ids)) for group, ids in members.items()}
