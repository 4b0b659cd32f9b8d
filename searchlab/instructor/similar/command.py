"""Gathers the programs to compare, and writes the ranking as a sheet and a page."""

from collections.abc import Iterator
from pathlib import Path

from searchlab import source
from searchlab.course import ROOT, Course
from searchlab.errors import UsageError
from searchlab.files import read_tree, write_whole
from searchlab.instructor.classroom import downloads, owners, roster, sheets
from searchlab.instructor.classroom.downloads import Delivery
from searchlab.instructor.classroom.lock import alone_in
from searchlab.instructor.classroom.pages import code
from searchlab.instructor.classroom.pages.site import PAIRS_PAGE, TEMPLATES
from searchlab.instructor.classroom.term import Term
from searchlab.instructor.release import markers
from searchlab.instructor.release.refresh import master_text
from searchlab.instructor.similar.ranking import Pair, Program, rank
from searchlab.submission import collect

IN_THE_SHEET, ON_THE_PAGE = 200, 25  # pairs, for each assignment
COLUMNS = ["assignment", "rank", "first", "second", "score", "likeness", "same_wrong_answers"]


def similar(
    course: Course, folder: Path, out: Path, archives: list[Path], listed: Path | None
) -> None:
    with alone_in(out) as staging:
        term = Term(out, course)
        if listed:
            term.people = term.people.with_roster(roster.read_roster(listed))
        present = owners.owners(
            downloads.gather(folder, staging / "now", [out]), term.people, set()
        )
        past = {
            f"{archive.resolve().name}/{delivery.label}": delivery
            for number, archive in enumerate(archives)
            for delivery in downloads.gather(
                archive, staging / str(number), [out]
            ).deliveries.values()
        }
        rankings = {name: _rank(term, name, present, past) for name in course.assignments}
    if not any(pairs is not None for pairs in rankings.values()):
        raise UsageError(f"{folder} has no work to compare.")
    found = {name: pairs for name, pairs in rankings.items() if pairs is not None}
    rows = [
        [
            name,
            place,
            *(side.name for side in pair.sides),
            *(round(n, 3) for n in pair[:2]),
            len(pair.wrong_answers),
        ]
        for name, pairs in found.items()
        for place, pair in enumerate(pairs, 1)
    ]
    sheets.write(out / "similar.csv", [COLUMNS, *rows], for_excel=False)
    shown = {course.assignments[name].title: pairs[:ON_THE_PAGE] for name, pairs in found.items()}
    page = TEMPLATES.get_template(PAIRS_PAGE).render(rankings=shown, whole=code.whole)
    write_whole(out / PAIRS_PAGE, page.encode("utf-8", "replace"))
    print(f"Open {out / PAIRS_PAGE}, or Similar work in the marking app. No grade has changed.")


def _rank(
    term: Term, name: str, present: dict[str, Delivery], past: dict[str, Delivery]
) -> list[Pair] | None:
    """None if nobody has begun this assignment."""
    module = term.course.assignments[name].module
    if not (programs := list(_programs(term.course, name, present))):
        return None
    answers = _wrong_answers(term, name)
    for program in programs:
        person = term.people.people.get(program.name)
        program.team = (person and person.group) or program.name
        program.wrong_answers = answers.get((program.name, *program.files.values()), set())
    model = Program("the model solution", read_tree(ROOT, module))
    starter = Program("", {module: markers.strip(module, master_text(module)).encode()})
    return list(
        rank([*programs, model, *_programs(term.course, name, past)], starter, IN_THE_SHEET)
    )


def _programs(course: Course, name: str, deliveries: dict[str, Delivery]) -> Iterator[Program]:
    own = course.assignments[name]
    for who, delivery in sorted(deliveries.items()):
        files = collect(delivery.folder, own, course.limits).files
        if files and not source.is_stub(files[own.module], own.given):
            yield Program(who, {n: content for n, content in files.items() if n not in own.extras})


def _wrong_answers(term: Term, name: str) -> dict[tuple[object, ...], set[tuple[str, str]]]:
    """By owner and code, so that a result for other code is not used. All met the same cases."""
    found: dict[tuple[object, ...], set[tuple[str, str]]] = {}
    for listing in (one for one in term.listings.values() if one.name == name):
        for work, version in ((w, v) for w in listing.works for v in w.versions[-1:]):
            result = term.store(listing, work, version)
            found.setdefault(
                (work.owner, *map(term.kept.read, version.code.values())), set()
            ).update(
                (check.title, " ".join([*said.given, said.what, *said.example]))
                for check in (result.checks if result else ())
                if check.status == "failed" and not (check.unwritten or check.too_slow)
                for said in [check.feedback]
            )
    return found
