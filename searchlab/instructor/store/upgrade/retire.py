"""What an earlier format kept of somebody's work gives way, once the work itself is read again."""

from searchlab.instructor.facts.submissions import Paper, Version, Work, answer_digest
from searchlab.instructor.store.files import FileStore

EARLIER_PLACE = "an earlier format"


def retire_migrated_versions(work: Work, store: FileStore) -> None:
    real = [version for version in work.versions if not version.is_migrated]
    for old in [version for version in work.versions if version.is_migrated]:
        listed = f"{old.commit} {old.id}"
        if old.is_commit:
            new = work.version(work.commits.get(old.commit, ""))
            is_replaced = old.commit in work.commits and (not new or new.counts or not old.counts)
        else:
            later = (one for one in reversed(real) if one.counts and one.is_for(old.only_for[0]))
            new = next(later, None)
            is_replaced = new is not None
        if is_replaced and (old.counts or listed in work.commits):
            old.counts = False
            work.commits.pop(listed, None)
            work.places[EARLIER_PLACE].remarks = ()
            if new:
                _carry_over(work, old, new, store)


def _carry_over(work: Work, old: Version, new: Version, store: FileStore) -> None:
    """Marks belonged to the text alone. They stay, if the figures are those that were shown."""
    then, now = (store.paper(version.paper) or Paper() for version in (old, new))
    if all(answer_digest(now.answers.get(id, "")) == own for id, own in old.answers.items()):
        new.found = min(new.found, old.found)  # so that it stays the work of the same group
    for id, digest in old.answers.items():
        text = now.answers.get(id, "")
        shown = {link for link in [*then.figures, *now.figures] if link in text}
        looks_the_same = all(then.figures.get(link) == now.figures.get(link) for link in shown)
        is_same = answer_digest(text) == digest and (looks_the_same or not old.files)
        if is_same and new.answers.get(id, digest) != digest:
            work.marked_as[new.answers[id]] = digest
