"""Matches what was handed in with the students and groups that it belongs to."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from searchlab.errors import Refused
from searchlab.instructor.facts.people import People, Person, folded
from searchlab.instructor.intake.downloads import Delivery, Download
from searchlab.instructor.intake.roster import slug

NUMBER_COLUMNS = {"canvas": "id", "moodle": "participant"}


class Matches(NamedTuple):
    deliveries: list[tuple[str, Delivery]]  # each with its owner's id
    problems: list[str]
    mistaken: list[Person]  # strangers whose folders have turned out to be groups'


def match(download: Download, people: People, unsettled: set[str]) -> Matches:
    """A stranger is added to the people. Those in `unsettled` may still be given another id."""
    matcher, found = _Matcher(download, people), Matches([], [], [])
    labels: dict[str, str] = {}
    is_first_look = not any(person.aliases for person in people.by_id.values())
    for delivery in download.deliveries:
        label, key = delivery.label.lower(), matcher.key(delivery)
        try:
            person = matcher.person(delivery)
        except Refused as why:
            found.problems.append(str(why))
            continue
        group = _group(key, people)
        if person and group and not person.details:
            found.mistaken.append(person)
            person = None
        if person:
            if person.id in unsettled:
                _give_id(person, label, key if is_first_look and not delivery.id else "", people)
            person.aliases = sorted({*person.aliases, label})
            owner = people.add(person).id
        elif group:
            owner = group
        else:
            owner = label if key in people.by_id else key
            enrolled = not matcher.has_roster
            people.add(Person(owner, delivery.name, enrolled=enrolled, aliases=[label]))
        if labels.setdefault(owner, delivery.label) != delivery.label:
            both = f"{labels[owner]} and {delivery.label}"
            found.problems.append(f"{both} both belong to {owner}. Remove or rename one.")
        else:
            found.deliveries.append((owner, delivery))
    return found


class _Matcher:
    def __init__(self, download: Download, people: People) -> None:
        deliveries = download.deliveries
        self.people, self.has_roster = people, people.has_roster
        labels = [delivery.label.lower() for delivery in deliveries if not delivery.id]
        self.prefix = _prefix(download.name, labels, people)
        self.namesakes = Counter(delivery.name for delivery in deliveries)
        self.listed: defaultdict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in people.sorted():
            if person.details:
                self.listed["name", _letters(person.name)].append(person)
                for column in NUMBER_COLUMNS.values():
                    self.listed[column, folded(person.detail(column))].append(person)

    def key(self, delivery: Delivery) -> str:
        """The id that its owner would have with no roster."""
        if delivery.lms != "moodle":
            return delivery.id or delivery.label.lower().removeprefix(self.prefix)
        if self.namesakes[delivery.name] > 1:
            return f"{slug(delivery.name)}-{delivery.id}"
        return slug(delivery.name)

    def person(self, delivery: Delivery) -> Person | None:
        known = self.people.named(self.key(delivery)) + self.people.named(delivery.label)
        if delivery.lms:
            by_number = self.listed[NUMBER_COLUMNS[delivery.lms], folded(delivery.id)]
            by_name = self.listed["name", _letters(delivery.name)]
            if delivery.lms == "moodle":  # whose numbers change with the assignment
                fits = [person for person in by_number if person in by_name] or by_name
            else:
                fits = by_number or [person for person in by_name if not person.detail("id")]
            known = fits or [person for person in known if not person.details]
        known = [person for person in known if person.enrolled] or known
        different = {person.id: person for person in known}
        if len(different) > 1:
            names = " or ".join(map(str, different.values()))
            raise Refused(f"{delivery.label} could be the work of {names}, so it was not read.")
        return known[0] if known else None


def _give_id(person: Person, label: str, key: str, people: People) -> None:
    """The one that they would have with no roster, so that adding one later changes nothing."""
    strangers = [other for other in people.named(label) if not other.details]
    if strangers:
        people.rename(person, strangers[0].id)
    elif key in person.all_names() and key not in people.by_id:
        people.rename(person, key)


def _group(key: str, people: People) -> str:
    """A group's repository ends in its name."""
    endings = (key[cut.end() :] for cut in re.finditer("^|-", key))
    return next((ending for ending in endings if ending in people.groups), "")


def _prefix(parent: str, names: list[str], people: People) -> str:
    """What comes before each username, going by the download's name or else by the roster."""
    match = re.fullmatch(r"(.+)(-submissions|_submissions_.*)", parent.lower())
    if match and any(name.startswith(f"{match[1]}-") for name in names):
        return f"{match[1]}-"
    enrolled = [person for person in people.sorted() if person.enrolled]
    usernames = {folded(name) for p in enrolled for name in (p.listed_names() or {p.id})}
    usernames |= people.groups
    cuts = ((name, cut.end()) for name in names for cut in re.finditer("^|-", name))
    votes = Counter(name[:cut] for name, cut in cuts if folded(name[cut:]) in usernames)
    return votes.most_common(1)[0][0] if votes else ""


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", folded(name)) or "?"
