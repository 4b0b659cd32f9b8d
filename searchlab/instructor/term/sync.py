"""`searchlab sync`, and `grade-class`, which is the same on a folder of work that it is given."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from searchlab.errors import UsageError
from searchlab.instructor import clock
from searchlab.instructor.exports.moves import moves
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.grading.batch import Batch
from searchlab.instructor.store import settings
from searchlab.instructor.store.fingerprints import rules_in_force
from searchlab.instructor.store.folder import TermFolder, stamp
from searchlab.instructor.store.notices import save_notices
from searchlab.instructor.store.results import Results
from searchlab.instructor.store.seed import settle_seed
from searchlab.instructor.store.settings import Source
from searchlab.instructor.store.term import Term
from searchlab.instructor.term import publishing, sources
from searchlab.instructor.term.opening import working_in
from searchlab.instructor.term.report import Report
from searchlab.instructor.term.roster_changes import WhichGroups
from searchlab.instructor.term.showing import status_lines
from searchlab.instructor.term.target import Target
from searchlab.instructor.totals.class_grades import ClassGrades
from searchlab.worker import sandbox

NO_SANDBOX = (
    f"THERE IS NO SANDBOX, since {sandbox.CHOICE} is none. Student code runs as you: it can read "
    "the solutions and the seed, change your files and use the network."
)


# Takes what it can from the course that a term is linked to, given a scratch folder and the time.
FromLms = Callable[[Term, list[Rules], Path, datetime, WhichGroups], Report]


class Grading(NamedTuple):
    """How this run is to grade."""

    jobs: int | None = None  # how many programs at once
    exhaustive: bool = False
    shard: tuple[int, int] | None = None  # which share of the class, of how many
    merge: tuple[Path, ...] = ()  # the folders of shards, whose results are used


def sync(
    target: Target,
    grading: Grading,
    from_lms: FromLms,
    *,
    source: Path | None = None,
    roster: Path | None = None,
    groups: WhichGroups = None,
) -> bool:
    """Take in the work, grade what is new and write the grades. Return whether all went well.

    Whatever did not is printed, and the rest is still exported. With a `source`, the work is
    taken from there and not from where the term's settings say.
    """
    if source and not source.exists():
        raise UsageError(f"{source} is not a folder or a zip file.")
    with working_in(target, may_be_new=bool(source)) as (term, scratch):
        now = clock.now()
        shards = [TermFolder(path) for path in grading.merge]
        last_shown = _grades_behind_edited_sheets(term)
        _settle_the_grader(term, target, grading, shards)
        wanted = target.wanted(term)

        report = Report(notes=list(term.warnings))
        # A run that names its own folder of work can do without a roster that has since gone.
        if roster or not source or settings.path_in(term.folder, term.settings.roster).exists():
            report += sources.take_roster(term, roster, groups)
        if source:
            report += _take_from_folder(term, wanted, source, scratch)
        else:
            lms_report = Report()
            if term.settings.canvas:
                lms_report = from_lms(term, wanted, scratch, now, groups)
            report += lms_report + sources.take_from_sources(term, wanted, scratch, now)
            term.notices.collecting += lms_report.problems
        term.save()

        grades = ClassGrades(term.people, term.facts(), now)
        shard_results = [Results(shard.results) for shard in shards]
        batch = Batch(term, _with_graded_parts(term, wanted), shard_results, at_once=grading.jobs)
        term.notices.grading = _warn_of_no_sandbox()
        if grading.shard:
            batch.run(grades, _students_in_shard(grades, *grading.shard))
            report.problems += batch.problems
            return report.show()
        report += _grade_and_take_in_edits(term, grades, batch, last_shown)
        report += publishing.write_exports(term, grades)
        report.notes += moves(term.folder.reported, grades.shown())
    report.notes += status_lines(term, grades)
    return report.show()


def _grade_and_take_in_edits(
    term: Term, grades: ClassGrades, batch: Batch, last_shown: ClassGrades | None
) -> Report:
    batch.run(grades, grades.students)
    report = publishing.take_in_edits(term, grades, shown=last_shown)
    if batch.run(grades, grades.students):  # an edit can make other work count
        report += publishing.take_in_edits(term, grades)
    term.notices.grading += dict.fromkeys(batch.problems)
    if batch.problems:  # some work may be marked to be read again
        term.save()
    save_notices(term.folder, term.notices)
    return report + Report(problems=batch.problems)


def _grades_behind_edited_sheets(term: Term) -> ClassGrades | None:
    """The grades before this run, if somebody has since edited the marks that went with them."""
    last_stamps = term.notices.sheet_stamps
    paths = (term.folder.marks, term.folder.gradebook)
    if not last_stamps or all(stamp(path) == last_stamps.get(path.name) for path in paths):
        return None
    return ClassGrades(term.people, term.as_stored(), clock.now())


def _settle_the_grader(
    term: Term, target: Target, grading: Grading, shards: list[TermFolder]
) -> None:
    """Fix the term's seed and which assignments are exhaustive, on which every result depends."""
    for shard in shards:
        if not shard.seed.exists():
            raise UsageError(
                f"{shard} is not a shard: it has no {shard.seed.name}. "
                "Name the --out folder of a run with --shard."
            )
    before = (term.seed, term.settings.exhaustive)
    term.seed = settle_seed(term.folder, shards)
    if grading.exhaustive:
        already = set(term.settings.exhaustive)
        asked = {rules.assignment for rules in target.wanted(term)}
        if asked - already:
            term.settings = settings.change_settings(
                term.folder, exhaustive=sorted(asked | already)
            )
    if before != (term.seed, term.settings.exhaustive):
        term.rules = rules_in_force(term.course, term.seed, term.settings.exhaustive)


def _take_from_folder(term: Term, wanted: list[Rules], path: Path, scratch: Path) -> Report:
    """Take in the folder or the zip that the command named, and remember it as a source."""
    taken = sources.take_folder(term, path, wanted, scratch, clock.now())
    report = sources.report_on(taken)
    if not taken.has_work:
        assignments = term.course.assignments
        modules = dict.fromkeys(assignments[rules.assignment].module for rules in wanted)
        summary = (
            f"No subfolder of {path} has {' or '.join(modules)}. "
            "Name the folder that holds everyone's clones, or the LMS's download."
        )
        raise UsageError("\n".join([summary, *report.notes, *report.problems]))
    # Clones serve for every deliverable, but an LMS's download is for just the one.
    is_for_all = taken.has_clones or wanted == term.rules
    source = Source(folder=settings.as_setting(term.folder, path))
    sources.remember(term, source, only_for=[] if is_for_all else wanted)
    return report


def _with_graded_parts(term: Term, wanted: list[Rules]) -> list[Rules]:
    """The wanted deliverables, and any other part of theirs that has been graded before.

    New commits may count for any part, so those parts have to be kept up with them.
    """
    assignments = {rules.assignment for rules in wanted}
    return [
        rules
        for rules in term.rules
        if rules in wanted
        or (rules.assignment in assignments and rules.key in term.results.deliverables)
    ]


def _students_in_shard(grades: ClassGrades, number: int, shards: int) -> list[str]:
    """One share of those who have handed anything in. The shares are numbered from 1."""
    students = [
        id for id in grades.students if any(grade.share.hand_ins for grade in grades.of(id))
    ]
    return students[number - 1 :: shards]


def _warn_of_no_sandbox() -> list[str]:
    """Print a warning if the sandbox is turned off, and return it for `status` to repeat."""
    if not sandbox.is_turned_off():
        return []
    Report(notes=[NO_SANDBOX]).show(all_as_errors=True)
    return [NO_SANDBOX]
