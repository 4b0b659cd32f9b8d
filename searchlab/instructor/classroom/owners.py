"""Matches what was handed in with the students and groups that it belongs to."""

import re
from collections import Counter, defaultdict

from searchlab.errors import UsageError
from searchlab.instructor.classroom.downloads import Delivery, Download
from searchlab.instructor.classroom.listing import Work
from searchlab.instructor.classroom.roster import Directory, Person, slug


def owners(download: Download, people: Directory, is_new: set[str]) -> dict[str, Delivery]:
    """Each delivery by its owner's id. A stranger is added to the people.

    Those in `is_new` have yet to be given an id for good.
    """
    matcher, found = _Matcher(download, people), dict[str, Delivery]()
    for delivery in download.deliveries.values():
        label, key = delivery.label.lower(), matcher.key(delivery)
        if person := matcher.person(delivery):
            if person.id in is_new:
                _give_id(person, label, "" if delivery.id else key, people)
            person.aliases = sorted({*person.aliases, label})
            owner = people.add(person).id
        elif not (owner := _group(key, people)):
            owner = label if key in people.people else key
            people.add(
                Person(owner, delivery.name, enrolled=not matcher.has_roster, aliases=[label])
            )
        if owner in found:
            both = f"{found[owner].label} and {delivery.label}"
            raise UsageError(f"{both} both belong to {owner}. Remove or rename one.")
        found[owner] = delivery
    return found


def works(has_work: dict[str, bool], people: Directory) -> list[Work]:
    """A group's repository, or the only work that any of its members handed in, is for them all."""
    found = {owner: Work(owner, [owner]) for owner in has_work if owner in people.people}
    groups = defaultdict(list)
    for person in people.sorted():
        if person.enrolled and person.group:
            groups[person.group].append(person.id)
    for group, members in groups.items():
        given = [id for id in members if has_work.get(id)]
        if has_work.get(group) or (group in has_work and not given):
            shared = Work(
                group, members, attention=[f"{id}'s own folder was not graded." for id in given]
            )
        elif len(given) == 1 < len(members):
            shared = Work(given[0], members, attention=[f"{given[0]} handed it in for {group}."])
        else:
            for id in given if given[1:] else ():
                found[id].attention.append(
                    f"Several of {group} handed in work, and are graded apart."
                )
            continue
        for id in members:
            found.pop(id, None)
        found[shared.owner] = shared
    return [found[owner] for owner in sorted(found)]


class _Matcher:
    def __init__(self, download: Download, people: Directory) -> None:
        deliveries = download.deliveries.values()
        self.people, self.has_roster = people, people.has_roster
        self.prefix = _prefix(
            download.name, [d.label.lower() for d in deliveries if not d.id], people
        )
        self.namesakes = Counter(delivery.name for delivery in deliveries)
        self.listed: defaultdict[tuple[str, str | None], list[Person]] = defaultdict(list)
        for person in filter(lambda person: person.details, people.sorted()):
            self.listed["name", _letters(person.name)].append(person)
            for column in ("id", "participant"):
                self.listed[column, person.details.get(column)].append(person)

    def key(self, delivery: Delivery) -> str:
        """The id that its owner would have with no roster."""
        if delivery.id_column == "participant":
            return slug(delivery.name) + f"-{delivery.id}" * (self.namesakes[delivery.name] > 1)
        return delivery.id or delivery.label.lower().removeprefix(self.prefix)

    def person(self, delivery: Delivery) -> Person | None:
        known = self.people.named(self.key(delivery)) + self.people.named(delivery.label)
        if delivery.id:
            by_number = self.listed[delivery.id_column, delivery.id]
            by_name = self.listed["name", _letters(delivery.name)]
            if delivery.id_column == "participant":  # Moodle's numbers change with the assignment
                fits = [person for person in by_number if person in by_name] or by_name
            else:
                fits = by_number or [person for person in by_name if not person.details.get("id")]
            known = fits or [person for person in known if not person.details]
        known = [person for person in known if person.enrolled] or known
        if len(different := {person.id: person for person in known}) > 1:
            names = " or ".join(map(str, different.values()))
            raise UsageError(f"{delivery.label} could be the work of {names}.")
        return known[0] if known else None


def _give_id(person: Person, label: str, key: str, people: Directory) -> None:
    """The one that they would have with no roster, so that adding one later changes nothing."""
    strangers = [other for other in people.named(label) if not other.details]
    if strangers:
        people.rename(person, strangers[0].id)
    elif key in person.keys() and key not in people.people:  # noqa: SIM118
        people.rename(person, key)


def _group(key: str, people: Directory) -> str:
    """A group's repository ends in its name."""
    endings = (key[cut.end() :] for cut in re.finditer("^|-", key))
    return next((ending for ending in endings if ending in people.groups), "")


def _prefix(parent: str, names: list[str], people: Directory) -> str:
    """What comes before each username, going by the download's name or else by the roster."""
    match = re.fullmatch(r"(.+)(-submissions|_submissions_.*)", parent.lower())
    if match and any(name.startswith(f"{match[1]}-") for name in names):
        return f"{match[1]}-"
    enrolled = [person for person in people.sorted() if person.enrolled]
    usernames = {key for p in enrolled for key in (p.listed_keys() or {p.id})} | people.groups
    cuts = ((name, cut.end()) for name in names for cut in re.finditer("^|-", name))
    votes = Counter(name[:cut] for name, cut in cuts if name[cut:] in usernames)
    return votes.most_common(1)[0][0] if votes else ""


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()) or "?"
