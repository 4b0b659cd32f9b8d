"""Gathers the programs to compare, and writes the ranking as a sheet and a page."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from searchlab.course import ROOT, Course
from searchlab.errors import UsageError
from searchlab.files import read_tree
from searchlab.instructor import sheets
from searchlab.instructor.facts.submissions import Version
from searchlab.instructor.intake import downloads, owners
from searchlab.instructor.similar.ranking import Pair, Program, WrongAnswer, rank
from searchlab.instructor.similar.starter_code import starter_code
from searchlab.instructor.store.folder import PAIRS, PAIRS_PAGE, student_page
from searchlab.instructor.store.outputs import Output, write_outputs
from searchlab.instructor.store.term import Term
from searchlab.instructor.term.opening import working_in
from searchlab.instructor.term.report import Report
from searchlab.instructor.term.sources import take_roster
from searchlab.instructor.term.target import Target
from searchlab.instructor.web.pages import code
from searchlab.instructor.web.pages.templates import TEMPLATES
from searchlab.work import source
from searchlab.work.snapshot import Folder, Snapshot
from searchlab.work.submission import collect

PAIRS_IN_THE_SHEET = 200  # for each assignment
PAIRS_ON_THE_PAGE = 25
COLUMNS = ["assignment", "rank", "first", "second", "score", "likeness", "same_wrong_answers"]

Rankings = dict[str, list[Pair]]  # by assignment


def similar(target: Target, folder: Path | None, archives: list[Path], roster: Path | None) -> bool:
    """Compare the work in `folder` or, with none, the newest that the term has of everyone's."""
    with working_in(target, may_be_new=bool(folder)) as (term, scratch):
        if roster:
            take_roster(term, roster, groups="old")  # if in doubt, sync will ask
            term.save()
        in_folder = _work_in_folder(term, folder, scratch) if folder else None
        archived = _work_in_archives(term, archives, scratch)

        rankings: Rankings = {}
        for assignment in dict.fromkeys(rules.assignment for rules in target.wanted(term)):
            work = _newest_work(term, assignment) if in_folder is None else in_folder
            programs = _programs_of_the_class(term, assignment, work)
            if programs:
                rankings[assignment] = _ranking(term.course, assignment, programs, archived)
        if not rankings:
            raise UsageError(f"{folder or 'This term'} has no work to compare.")

        outputs = {
            PAIRS: Output(lambda: _sheet(rankings)),
            PAIRS_PAGE: Output(lambda: _page(term, rankings)),
        }
        problems = write_outputs(term.folder, "similar", outputs)
    page = term.folder.path / PAIRS_PAGE
    where_to_look = f"Open {page}, or Similar work in the marking app. No grade has changed."
    return Report([where_to_look], problems).show()


# Finding the work


def _work_in_folder(term: Term, folder: Path, scratch: Path) -> dict[str, Snapshot]:
    """The files of each student or group in a download."""
    download = downloads.gather(folder, scratch, [term.folder.path])
    matched = owners.match(download, term.people, set())
    return {
        owner: Folder(downloads.unpack(delivery, scratch).folder)
        for owner, delivery in matched.deliveries
    }


def _work_in_archives(term: Term, archives: list[Path], scratch: Path) -> dict[str, Snapshot]:
    """The files of earlier terms' students, by names such as last-year/student07."""
    work: dict[str, Snapshot] = {}
    for archive in archives:
        for delivery in downloads.gather(archive, scratch, [term.folder.path]).deliveries:
            name = f"{archive.resolve().name}/{delivery.label}"
            work[name] = Folder(downloads.unpack(delivery, scratch).folder)
    return work


def _newest_work(term: Term, assignment: str) -> dict[str, Snapshot]:
    """The newest files that the term keeps for each student or group."""
    newest: dict[str, Snapshot] = {}
    for owner, work in term.works(assignment).items():
        version = _newest_that_counts(work.versions)
        snapshot = term.files.snapshot(version) if version else None
        if snapshot:
            newest[owner] = snapshot
    return newest


def _newest_that_counts(versions: Sequence[Version]) -> Version | None:
    return next((version for version in reversed(versions) if version.counts), None)


# Ranking it


def _ranking(
    course: Course, assignment: str, programs: list[Program], archived: dict[str, Snapshot]
) -> list[Pair]:
    """The class's programs ranked against each other, the model solution and the archives."""
    module = course.assignments[assignment].module
    model = Program("the model solution", read_tree(ROOT, module))
    starter = Program("the starter code", starter_code(module))
    everything = [*programs, model, *_programs(course, assignment, archived)]
    return list(rank(everything, starter, PAIRS_IN_THE_SHEET))


def _programs_of_the_class(term: Term, assignment: str, work: dict[str, Snapshot]) -> list[Program]:
    programs = list(_programs(term.course, assignment, work))
    for program in programs:
        person = term.people.by_id.get(program.name)
        program.team = person.group if person and person.group else program.name
        program.wrong_answers = _wrong_answers(term, assignment, program)
    return programs


def _programs(course: Course, name: str, work: dict[str, Snapshot]) -> Iterator[Program]:
    """A program for each who has begun this assignment, less the files that we provide."""
    assignment = course.assignments[name]
    for owner, snapshot in sorted(work.items()):
        files = collect(snapshot, assignment, course.limits).files
        if files and not source.is_stub(files[assignment.module], assignment.given):
            written = {file: files[file] for file in files if file not in assignment.extras}
            yield Program(owner, written)


def _wrong_answers(term: Term, assignment: str, program: Program) -> set[WrongAnswer]:
    """How this very code failed, if it has been graded. Everyone met the same cases."""
    work = term.works(assignment).get(program.name)
    version = _newest_that_counts(work.versions) if work else None
    stored = term.files.snapshot(version) if version else None
    if not (version and stored):
        return set()
    graded = collect(stored, term.course.assignments[assignment], term.course.limits)
    if graded.files != program.files:
        return set()

    wrong_answers = set()
    for rules in term.rules:
        result = term.results.get((rules.grader, version.program))
        for check in result.checks if result else ():
            if check.status == "failed" and not (check.unwritten or check.too_slow):
                said = check.feedback
                wrong_answers.add((check.title, " ".join([*said.given, said.what, *said.example])))
    return wrong_answers


# Writing it out


def _sheet(rankings: Rankings) -> bytes:
    rows: list[list[object]] = [list(COLUMNS)]
    for assignment, pairs in rankings.items():
        for place, pair in enumerate(pairs, 1):
            names = [side.name for side in pair.sides]
            figures = [round(pair.score, 3), round(pair.likeness, 3), len(pair.wrong_answers)]
            rows.append([assignment, place, *names, *figures])
    return sheets.encode(rows)


def _page(term: Term, rankings: Rankings) -> bytes:
    by_title = {
        term.course.assignments[assignment].title: pairs[:PAIRS_ON_THE_PAGE]
        for assignment, pairs in rankings.items()
    }
    # Only a student who has a page gets a link.
    students = {id for id in term.people.by_id if (term.folder.path / student_page(id)).exists()}
    members = {
        group: [id for id in ids if id in students]
        for group, ids in term.people.members_by_group().items()
    }
    page = TEMPLATES.get_template(PAIRS_PAGE).render(
        rankings=by_title, whole_file=code.whole_file, students=students, members=members
    )
    return page.encode("utf-8", "replace")
