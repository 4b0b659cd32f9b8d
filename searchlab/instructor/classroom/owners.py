"""Matches what was handed in with the students and groups that it belongs to."""

import re
from collections import Counter, defaultdict

from searchlab.errors import UsageError
from searchlab.instructor.classroom.downloads import Delivery, Download
from searchlab.instructor.classroom.roster import Directory, Person, slug


def owners(download: Download, people: Directory, is_new: set[str]) -> dict[str, Delivery]:
    """Each delivery by its owner's id. A stranger is added to the people.

    One of those in `is_new` takes their folder's name as their id, as they would with no roster.
    """
    deliveries, has_roster = list(download.deliveries.values()), people.has_roster
    prefix = _prefix(download.name, [d.label.lower() for d in deliveries if not d.id], people)
    by_number, by_name = defaultdict(list), defaultdict(list)
    for person in people.sorted():
        for column in ("id", "participant"):
            by_number[column, person.details.get(column) if not person.dropped else None].append(
                person
            )
        by_name[_letters(person.name)].append(person)
    namesakes = Counter(delivery.name for delivery in deliveries)
    found: dict[str, Delivery] = {}
    for delivery in deliveries:
        label = delivery.label.lower()
        key = label.removeprefix(prefix)
        if delivery.id:
            key = delivery.id if delivery.id_column == "id" else slug(delivery.name)
            key += f"-{delivery.id}" * (key != delivery.id and namesakes[delivery.name] > 1)
            fits = by_number[delivery.id_column, delivery.id]
            namely = by_name[_letters(delivery.name)]
            if delivery.id_column == "participant":  # whose numbers change with the assignment
                fits = [person for person in fits if person in namely] or namely * has_roster
            else:
                fits = fits or [person for person in namely if not person.details.get("id")]
            fits = fits or [person for person in people.named(key) if not person.details]
        else:
            fits = people.named(key) or people.named(label)
        fits = [person for person in fits if person.enrolled] or fits
        if len(fits) > 1:
            raise UsageError(
                f"{delivery.label} could be the work of {' or '.join(map(str, fits))}."
            )
        if not fits and (group := _group(key, people)):
            owner = group
        elif fits:
            owner = _settle(fits[0], key, delivery, people, is_new).id
        else:
            id = key if key not in people.people else label
            owner = people.add(
                Person(id, delivery.name, enrolled=not has_roster, aliases=[label])
            ).id
        if owner in found:
            both = f"{found[owner].label} and {delivery.label}"
            raise UsageError(f"{both} both belong to {owner}. Remove or rename one.")
        found[owner] = delivery
    return found


def _settle(
    person: Person, key: str, delivery: Delivery, people: Directory, is_new: set[str]
) -> Person:
    if not delivery.id:
        person.aliases = sorted({*person.aliases, delivery.label.lower()})
        if person.id in is_new and key in person.keys() and key not in people.people:  # noqa: SIM118
            people.rename(person, key)
    return people.add(person)


def _group(key: str, people: Directory) -> str:
    """A group's repository ends in its name."""
    endings = (key[cut.end() :] for cut in re.finditer("^|-", key))
    return next((ending for ending in endings if ending in people.groups), "")


def _prefix(parent: str, names: list[str], people: Directory) -> str:
    """What comes before each username, going by the download's name or else by the roster."""
    match = re.fullmatch(r"(.+)(-submissions|_submissions_.*)", parent.lower())
    if match and any(name.startswith(f"{match[1]}-") for name in names):
        return f"{match[1]}-"
    cuts = ((name, cut.end()) for name in names for cut in re.finditer("^|-", name))
    votes = Counter(
        name[:cut]
        for name, cut in cuts
        if name[cut:] in people.groups
        or any(name[cut:] not in p.aliases or name[cut:] == p.id for p in people.named(name[cut:]))
    )
    return votes.most_common(1)[0][0] if votes else ""


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()) or "?"
