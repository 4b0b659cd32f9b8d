"""`searchlab return`: gives each student their feedback, on a branch or in an LMS's zip."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from searchlab.errors import UsageError
from searchlab.files import Tree, write_whole
from searchlab.instructor import clock
from searchlab.instructor.exports import feedback, status
from searchlab.instructor.facts.submissions import Work
from searchlab.instructor.git import clones
from searchlab.instructor.git.commits import Clone
from searchlab.instructor.git.parcels import post
from searchlab.instructor.intake import downloads, owners
from searchlab.instructor.remote import feedback_branch
from searchlab.instructor.remote.everyone import Everyone
from searchlab.instructor.store.folder import feedback_zip, file_name
from searchlab.instructor.store.term import Term
from searchlab.instructor.term import publishing
from searchlab.instructor.term.opening import working_in
from searchlab.instructor.term.report import Report
from searchlab.instructor.term.target import Target
from searchlab.instructor.totals import returns
from searchlab.instructor.totals.class_grades import ClassGrades
from searchlab.instructor.totals.grade import Grade

OUR_ZIP = b"Feedback from searchlab"


class Parcel(NamedTuple):
    """What goes to one repository."""

    folder: Path
    files: Tree
    grades: list[Grade]


def give_back(
    target: Target,
    to: Path | None,
    zip: Path | None,
    push: bool,
    jobs: int,
    to_lms: Callable[["Handback"], None] | None = None,
) -> bool:
    """Whether every final total could go. Each that does no longer moves by itself."""
    if to_lms and (to or zip):
        raise UsageError("Give only one of --canvas, --to and --zip.")
    if zip and (to or push):
        raise UsageError("Give either --to DIR, perhaps with --push, or --zip FILE.")
    if zip and zip.suffix.lower() != ".zip":
        raise UsageError(f"--zip should name a .zip file, not {zip}.")
    with working_in(target) as (term, scratch):
        grades = ClassGrades(term.people, term.facts(), clock.now())
        report = Report(list(term.warnings)) + publishing.take_in_edits(term, grades)
        if term.notices.unreadable_sheets:
            raise UsageError(f"{term.notices.unreadable_sheets[0]} So nothing was returned.")
        handing = Handback(term, grades, target, jobs)
        try:
            if to_lms:
                to_lms(handing)
            elif zip:
                handing.in_a_zip(zip, handing.final)
            else:
                handing.where_it_came_from(_clones_in(to, term, scratch) if to else None, push)
        finally:
            sent = (grade for grade in handing.sent if grade.is_final)
            decisions = [what for grade in sent for what in returns.on_returning(grade)]
            new = (what for what in decisions if term.record.rivals(what) != [what])
            edits = [term.record.replacing(what, "searchlab return") for what in new]
            grades.follow(term.add(edits, clock.now()))
        report += publishing.publish(term, grades)
    went_well = handing.everyone.report()
    step = status.status_of(term, grades).next
    report.notes += handing.notes
    report.notes.append(f"Next: {step.command}, {step.why}" if step.command else step.why)
    return report.show() and went_well


class Handback:
    def __init__(self, term: Term, grades: ClassGrades, target: Target, jobs: int) -> None:
        self.term, self.everyone = term, Everyone(jobs)
        keys = {rules.key for rules in target.wanted(term)}
        self.grades = [grade for grade in grades.shown() if grade.rules.key in keys]
        if not self.grades:
            raise UsageError(f"{term.folder.path.resolve()} has no grades for that.")
        self.final = [grade for grade in self.grades if grade.is_final]
        self.groups = term.people.members_by_group()
        self.sent: list[Grade] = []
        self.notes: list[str] = []
        self._unfinished: set[tuple[str, str]] = set()  # by student and deliverable
        for grade in self.grades:
            if not grade.is_final and grade.state != "excused":
                self._unfinished.add((grade.person.id, grade.rules.key))
                held = f"Held back ({grade.rules.key}, {grade.status})"
                self.everyone.outcomes[held].append(grade.person.id)

    def where_it_came_from(self, named: dict[str, Path] | None, push: bool) -> None:
        """To the clones that were `named`, or else to the repository or the LMS of each work."""
        routes: defaultdict[tuple[str, Path], list[Grade]] = defaultdict(list)
        by_zip: defaultdict[str, list[Grade]] = defaultdict(list)
        for grade in self.final:
            found = self._clones_for(grade, named)
            for route in found:
                routes[route].append(grade)
            if named is not None and not found:
                self.everyone.failures[grade.person.id] = "There is no clone of theirs."
            elif not found:
                by_zip[grade.rules.key].append(grade)
        for grade in self.grades:
            if grade.state == "excused" and not grade.share.group:  # the others must not read it
                for route in self._clones_for(grade, named):
                    routes[route].append(grade)
        if routes:
            self._to_repositories(routes, push)
        for key, own in by_zip.items() if push or not routes else ():
            self.in_a_zip(self.term.folder.path / feedback_zip(key), own)
        if routes and not push:
            texts = self.term.folder.path / "feedback"
            self.notes.append(f"Nothing is pushed without --push. The texts are in {texts}.")

    def in_a_zip(self, path: Path, grades: list[Grade]) -> None:
        names = {(g.person.id, g.rules.key): self._upload_name(g) for g in grades}
        is_for_an_lms = any(names.values())
        letters: defaultdict[str, list[Grade]] = defaultdict(list)
        for grade in grades:
            id = grade.person.id
            name = names[id, grade.rules.key] if is_for_an_lms else f"{file_name(id)}.txt"
            if name:
                letters[name].append(grade)
            else:
                self.everyone.outcomes[
                    "Uploaded nothing, so send their file from feedback/"
                ].append(id)
        whose = [own[0].person.id for own in letters.values()]
        if len(set(whose)) < len(whose):
            raise UsageError("The LMS takes a zip for each download: give --assignment or --part.")
        if path.exists() and not path.read_bytes().endswith(OUR_ZIP):
            raise UsageError(f"{path} is there already, and is not ours. Move it, or name another.")
        files = {name: _as(name, feedback.letter(self.term, own)) for name, own in letters.items()}
        write_whole(path, _zipped(files))
        self.sent += grades
        self.notes.append(f"Wrote {path}, with the feedback for {len(files)} students.")
        if not is_for_an_lms and self.term.settings.canvas:
            self.notes.append("To send it to Canvas, with the totals, add --canvas.")
        elif not is_for_an_lms:
            self.notes.append(
                "That work is not from an LMS's download, so no LMS knows those names."
            )

    def _to_repositories(self, routes: dict[tuple[str, Path], list[Grade]], push: bool) -> None:
        parcels = {}
        for (owner, folder), own in routes.items():
            parcel = self._parcel(owner, folder, own)
            if parcel.files:
                parcels[f"{owner} ({folder.parent.name})" if owner in parcels else owner] = parcel
        names = [f"{rules.key}.txt" for rules in self.term.rules]
        with post() as ours:

            def send(parcel: Parcel) -> str:
                return feedback_branch.send(ours, parcel.folder, parcel.files, names, push)

            for who, outcome in self.everyone.each("Returning", send, parcels):
                self.everyone.outcomes[outcome].append(who)
                if push:
                    self.sent += parcels[who].grades

    def _parcel(self, owner: str, folder: Path, grades: list[Grade]) -> Parcel:
        """A group's repository gets only what is the same for all who can read it."""
        parcel = Parcel(folder, {}, [])
        for key in dict.fromkeys(grade.rules.key for grade in grades):
            own = [grade for grade in grades if grade.rules.key == key]
            is_a_groups = owner not in self.term.people.by_id
            texts = {
                feedback.letter(self.term, [grade], owner if is_a_groups else "") for grade in own
            }
            why_not = self._why_not_for_a_group(own, folder, len(texts)) if is_a_groups else ""
            if any((member, key) in self._unfinished for member in own[0].share.members):
                self.everyone.outcomes[f"Held back ({key}, for a member)"].append(owner)
            elif why_not:
                if any(grade.state != "returned" for grade in own):
                    self.everyone.failures[owner] = f"{why_not} Use --zip, and send each their own."
            else:
                parcel.files[f"{key}.txt"] = texts.pop().encode("utf-8", "replace")
                parcel.grades.extend(own)
        return parcel

    def _why_not_for_a_group(self, own: list[Grade], folder: Path, different_texts: int) -> str:
        key, work, members = own[0].rules.key, own[0].share.work, set(own[0].share.members)
        people = self.term.people.by_id
        if any(people[id].enrolled for id in members - {grade.person.id for grade in own}):
            return f"Not every member has this grade for {key}."
        if different_texts > 1:
            return f"The members' grades for {key} differ."
        theirs = [
            s.works[work.owner] for s in self.term.submissions.values() if work.owner in s.works
        ]
        everyone = {id for one in theirs for team in one.teams for id in team.members}
        if everyone | set(self.groups.get(work.owner, ())) <= members:
            return ""
        # The group has had other members, so this has to be a repository that only these used.
        url = _url_of(folder)
        others = [one for one in theirs if one is not work and _is_kept_in(one, url)]
        is_theirs_alone = all(set(work.members_for(v)) <= members for v in work.versions)
        if _is_kept_in(work, url) and is_theirs_alone and not others:
            return ""
        return f"Others than those who handed in {key} may now read that repository."

    def _clones_for(self, grade: Grade, named: dict[str, Path] | None) -> list[tuple[str, Path]]:
        """The group's clone or, if they have none, the student's own."""
        names = [grade.share.group] if grade.share.group else []
        for name in [*names, grade.person.id]:
            folder = self._known_clone(name, grade) if named is None else named.get(name)
            if folder:
                return [(name, folder)]
        return []

    def _known_clone(self, name: str, grade: Grade) -> Path | None:
        work = self.term.works(grade.rules.assignment).get(name)
        if not work or self._upload_name(grade):
            return None
        url = grade.version.url if grade.version else ""
        places = [p for p in work.places.values() if p.url and Path(p.clone, ".git").is_dir()]
        best = max(reversed(places), key=lambda p: (p.url == url, p.has_module), default=None)
        return Path(best.clone) if best else None

    def _upload_name(self, grade: Grade) -> str:
        """The name under which the student's LMS takes feedback back, if they uploaded anything."""
        works, person = self.term.works(grade.rules.assignment), grade.person
        own = _returned_as(works.get(person.id), grade.rules.key)
        teams = _returned_as(works.get(grade.share.group), grade.rules.key)
        if own or not teams.endswith("/feedback.txt"):
            return own
        # Moodle names a team's folder with the group's number, but takes feedback by participant.
        if not person.detail("participant"):
            raise UsageError(
                "Moodle takes a team's feedback by each member's participant number. "
                "Use this assignment's grading worksheet as the roster, and sync."
            )
        ending = teams[teams.index("_assignsubmission_") :]
        return f"{person.name.replace('/', ' ')}_{person.detail('participant')}{ending}"


def _returned_as(work: Work | None, deliverable: str) -> str:
    names = [place.return_as.get(deliverable) for place in work.places.values()] if work else []
    return next(filter(None, reversed(names)), "")


def _clones_in(folder: Path, term: Term, scratch: Path) -> dict[str, Path]:
    download = downloads.gather(folder, scratch, [term.folder.path])
    found = owners.match(download, term.people, set()).deliveries
    return {owner: delivery.paths[0] for owner, delivery in found}


def _url_of(folder: Path) -> str:
    with suppress(Exception), closing(Clone(folder)) as clone:  # sending will say what is wrong
        return clone.url
    return ""


def _is_kept_in(work: Work, url: str) -> bool:
    places = [place for place in work.places.values() if place.url and place.has_module]
    return any(clones.is_same_repository(place.url, url) for place in places)


def _as(name: str, text: str) -> bytes:
    """Canvas shows the file under the name of the upload, so a zip must get a zip."""
    content = text.encode("utf-8", "replace")
    return _zipped({"feedback.txt": content}) if name.lower().endswith(".zip") else content


def _zipped(files: Tree) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = OUR_ZIP
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
