"""`searchlab return`: gives each student their feedback, on a branch or in an LMS's zip."""

import io
import zipfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from searchlab.course import Course
from searchlab.errors import Refused, UsageError
from searchlab.files import Tree, write_whole
from searchlab.instructor.classroom import downloads, owners
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.lock import alone_in
from searchlab.instructor.classroom.pages.read_only import feedback
from searchlab.instructor.classroom.results import file_name
from searchlab.instructor.classroom.term import Term, require_graded
from searchlab.instructor.remote.everyone import Everyone
from searchlab.instructor.remote.parcels import Post, post, tip

BRANCH = "searchlab-feedback"


class Handback:
    def __init__(
        self, asked: Course, course: Course, out: Path, part: str | None, jobs: int
    ) -> None:
        """Only the assignments `asked` for go back and, given a part, only that."""
        require_graded(out)
        self.everyone = Everyone(jobs)
        with alone_in(out):
            self.term = Term(out, course)
            grades = self.term.publish()
        self.site = self.term.site(grades)
        self.grades = [
            grade
            for grade in grades
            if grade.listing.name in asked.assignments and part in (None, grade.listing.part)
        ]
        if not self.grades:
            raise UsageError(f"{out} has no grades for that.")
        for grade in self.grades:
            if grade.total is None:
                held = f"Held back ({grade.listing.key}, {grade.status})"
                self.everyone.outcomes[held].append(grade.person.id)

    def to_repositories(self, folder: Path, push: bool) -> bool:
        with post() as ours:
            download = downloads.gather(folder, ours.scratch / "unpacked", [self.term.out])
            found = owners.owners(download, self.term.people, set())
            parcels = {
                owner: (delivery.folder, files)
                for owner, delivery in found.items()
                if (files := self._files_for(owner))
            }
            for grade in self.grades:
                if (
                    grade.total is not None
                    and not {grade.person.id, grade.work.owner} & found.keys()
                ):
                    self.everyone.failures[grade.person.id] = f"{folder} has no clone of theirs."
            for who, outcome in self.everyone.each(
                "Returning", partial(_send, ours, push), parcels
            ):
                self.everyone.outcomes[outcome].append(who)
        if not push:
            print(
                f"Nothing is pushed without --push. The texts are in {self.term.out / 'feedback'}."
            )
        return self._report()

    def to_zip(self, path: Path) -> bool:
        if path.suffix.lower() != ".zip":
            raise UsageError(f"--zip should name a .zip file, not {path}.")
        final = [grade for grade in self.grades if grade.total is not None]
        from_lms = any(grade.listing.uploads for grade in self.grades)
        letters: defaultdict[str, list[Grade]] = defaultdict(list)
        for grade in final:
            id = grade.person.id
            if name := grade.listing.uploads.get(id) if from_lms else f"{file_name(id)}.txt":
                letters[name].append(grade)
            else:
                self.everyone.outcomes[
                    "Uploaded nothing, so send their file from feedback/"
                ].append(id)
        whose = [own[0].person.id for own in letters.values()]
        if len(set(whose)) < len(whose):
            raise UsageError("The LMS takes a zip for each download: give --assignment or --part.")
        files = {name: _as(name, feedback(self.site, own)) for name, own in letters.items()}
        write_whole(path, _zipped(files))
        print(f"Wrote {path}, with the feedback for {len(files)} students.")
        if not from_lms:
            print("The work did not come from an LMS's download, so no LMS will know these names.")
        return self._report()

    def _files_for(self, owner: str) -> Tree:
        """A group's repository gets only what is the same for all its members."""
        own: defaultdict[str, list[Grade]] = defaultdict(list)
        for grade in self.grades:
            if owner in (grade.person.id, grade.work.owner):
                own[grade.listing.key].append(grade)
        files = {}
        for key, grades in own.items():
            if any(grade.total is None for grade in grades):
                if any(grade.total is not None for grade in grades):
                    self.everyone.outcomes[f"Held back ({key}, for a member)"].append(owner)
                continue
            texts = {feedback(self.site, [grade], owner * bool(grades[1:])) for grade in grades}
            if len(texts) == 1:
                files[f"{key}.txt"] = texts.pop().encode("utf-8", "replace")
            else:
                why = f"The members' grades for {key} differ. Send each their file from feedback/."
                self.everyone.failures[owner] = why
        return files

    def _report(self) -> bool:
        self.term.report()
        return self.everyone.report() and not self.term.problems


def _send(ours: Post, push: bool, parcel: tuple[Path, Tree]) -> str:
    """The branch shares no history with theirs, so it starts no workflow and is nobody's work."""
    folder, files = parcel
    remote, tips = ours.fetch(folder)
    with remote.clone:
        last = tip(remote, tips.branches[BRANCH]) if BRANCH in tips.branches else None
        if tips.default in ("", BRANCH):
            raise Refused("It has no branch of the student's own.")
        new = {
            n: text
            for n, text in files.items()
            if not (last and last.has(n) and last.content(n) == text)
        }
        if new and push:
            remote.push(ours.commit(last, new, "Return feedback"), BRANCH)
    if not new:
        return "Returned already"
    return f"{'Pushed' if push else 'Would push'} {', '.join(new)} to {BRANCH}"


def _as(name: str, text: str) -> bytes:
    """Canvas shows the file under the name of the upload, so a zip must get a zip."""
    content = text.encode("utf-8", "replace")
    return _zipped({"feedback.txt": content}) if name.lower().endswith(".zip") else content


def _zipped(files: Tree) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
