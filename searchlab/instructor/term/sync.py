"""`searchlab sync`, and `grade-class` and `collect`, which do the same with less in sight."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from searchlab.errors import UsageError
from searchlab.instructor import clock
from searchlab.instructor.exports import status
from searchlab.instructor.exports.moves import moves
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.grading.batch import Batch
from searchlab.instructor.remote.collect import collect
from searchlab.instructor.store import backups, settings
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
from searchlab.instructor.term.target import Target
from searchlab.instructor.totals.class_grades import ClassGrades
from searchlab.worker import sandbox

NO_SANDBOX = (
    f"THERE IS NO SANDBOX, since {sandbox.CHOICE} is none. Student code runs as you: it can read "
    "the solutions and the seed, change your files and use the network."
)


# Takes what it can from the course that a term is linked to, given a scratch folder and the time.
FromLms = Callable[[Term, list[Rules], Path, datetime], Report]


class Grading(NamedTuple):
    """How this run is to grade."""

    jobs: int | None = None
    exhaustive: bool = False
    shard: tuple[int, int] | None = None  # which of how many
    merge: tuple[Path, ...] = ()


def sync(
    target: Target,
    grading: Grading,
    from_lms: FromLms,
    source: Path | None = None,
    roster: Path | None = None,
) -> bool:
    """Whether all went well. Whatever did not is printed, and the rest is still exported.

    With a `source`, the work is taken from there and not from where the term's settings say.
    """
    if source and not source.exists():
        raise UsageError(f"{source} is not a folder or a zip file.")
    with working_in(target, may_be_new=bool(source)) as (term, scratch):
        now, shards = clock.now(), list(map(TermFolder, grading.merge))
        shown = _as_last_shown(term)
        _settle_the_grader(term, target, grading, shards)
        wanted = target.wanted(term)
        report = Report(list(term.warnings)) + _take_roster(term, roster, is_needed=not source)
        if source:
            report += _take_given(term, target, source, scratch)
        else:
            taken = from_lms(term, wanted, scratch, now) if term.settings.canvas else Report()
            report += taken + sources.take_from_sources(term, wanted, scratch, now)
            term.notices.collecting += taken.problems
        term.save()

        grades = ClassGrades(term.people, term.facts(), now)
        results = [Results(shard.results) for shard in shards]
        batch = Batch(term, _with_graded_parts(term, wanted), results, grading.jobs)
        term.notices.grading = _warn_of_no_sandbox()
        if grading.shard:
            batch.run(grades, _share(grades, *grading.shard))
            return (report + Report([], batch.problems)).show()
        batch.run(grades, grades.students)
        edits = publishing.take_in_edits(term, grades, shown)
        if batch.run(grades, grades.students):  # an edit can make other work count
            edits += publishing.take_in_edits(term, grades)
        term.notices.grading += dict.fromkeys(batch.problems)
        if batch.problems:
            term.save()
        save_notices(term.folder, term.notices)
        report += edits + Report([], batch.problems) + publishing.write_exports(term, grades)
        report.notes += moves(term.folder.reported, grades.shown())
    report.notes += ["", *status.as_text(status.status_of(term, grades)).splitlines()]
    return report.show()


def collect_only(
    target: Target,
    clones: Path | None,
    roster: Path | None,
    url: str | None,
    api: str | None,
    jobs: int,
    quietly: bool = False,
) -> bool:
    """Whether every repository was read. Nothing is graded."""
    source = sources.url_source(url) if url else None
    with working_in(target, may_be_new=bool(url)) as (term, scratch):
        now, wanted = clock.now(), target.wanted(term)
        report = Report(list(term.warnings)) + sources.take_roster(term, roster)
        if not term.people.has_roster:
            raise UsageError("The repositories are found from the roster. Name one with --roster.")
        if source:
            sources.remember(term, source, wanted if target.assignments else [])
        if api and not term.settings.api:
            term.settings = settings.change_settings(term.folder, api=api)
        term.save()
        own = {source: wanted} if source else sources.by_source(term, wanted)
        if not any(one.url for one in own):
            raise UsageError(f"{term.folder.settings} has no `url`. Give one with --url.")
        went_well = True
        for one, rules in own.items():
            if one.url:
                folder = clones or sources.clones_of(term, one)
                pattern = url if url and ":" in url else one.url  # a password serves this run
                everyone, absent = collect(
                    term, folder, pattern, api or term.settings.api, jobs, scratch
                )
                term.notices.no_repository[one.url] = sorted(absent)
                went_well &= quietly or everyone.report()
                if folder.exists():
                    report += sources.report_on(
                        sources.take_folder(term, folder, rules, scratch, now)
                    )
        term.save()
        save_notices(term.folder, term.notices)
        if term.notices.sheet_stamps:  # a total that new work may change has to leave the exports
            report += publishing.publish(term, ClassGrades(term.people, term.facts(), now))
        else:
            backups.back_up(term.folder, now)
    return report.show() and went_well


def _as_last_shown(term: Term) -> ClassGrades | None:
    """The grades before this run, if somebody has since edited the marks that went with them."""
    last = term.notices.sheet_stamps
    paths = (term.folder.marks, term.folder.gradebook)
    if not last or all(stamp(path) == last.get(path.name) for path in paths):
        return None
    return ClassGrades(term.people, term.as_stored(), clock.now())


def _settle_the_grader(
    term: Term, target: Target, grading: Grading, shards: list[TermFolder]
) -> None:
    for shard in shards:
        if not shard.seed.exists():
            raise UsageError(f"{shard} is not a shard: it has no {shard.seed.name}.")
    before = term.seed, term.settings.exhaustive
    term.seed = settle_seed(term.folder, shards)
    asked = {rules.assignment for rules in target.wanted(term)} if grading.exhaustive else set()
    if asked - set(term.settings.exhaustive):
        names = sorted(asked | set(term.settings.exhaustive))
        term.settings = settings.change_settings(term.folder, exhaustive=names)
    if before != (term.seed, term.settings.exhaustive):
        term.rules = rules_in_force(term.course, term.seed, term.settings.exhaustive)


def _take_roster(term: Term, given: Path | None, is_needed: bool) -> Report:
    """A run that names its own folder of work may have been given a roster only the first time."""
    own = settings.path_in(term.folder, term.settings.roster)
    return sources.take_roster(term, given) if given or is_needed or own.exists() else Report()


def _take_given(term: Term, target: Target, path: Path, scratch: Path) -> Report:
    wanted = target.wanted(term)
    taken = sources.take_folder(term, path, wanted, scratch, clock.now())
    if not taken.has_work:
        modules = dict.fromkeys(term.course.assignments[one.assignment].module for one in wanted)
        found = sources.report_on(taken)
        said = [
            f"No subfolder of {path} has {' or '.join(modules)}.",
            *found.notes,
            *found.problems,
        ]
        raise UsageError("\n".join(said))
    is_for_all = taken.has_clones or wanted == term.rules
    source = Source(folder=settings.as_setting(term.folder, path))
    sources.remember(term, source, [] if is_for_all else wanted)
    return sources.report_on(taken)


def _with_graded_parts(term: Term, wanted: list[Rules]) -> list[Rules]:
    """New commits may count for any part, so each that has been graded is kept up with them."""
    assignments = {rules.assignment for rules in wanted}
    return [
        rules
        for rules in term.rules
        if rules in wanted
        or (rules.assignment in assignments and rules.key in term.results.deliverables)
    ]


def _share(grades: ClassGrades, number: int, shards: int) -> list[str]:
    students = [
        id for id in grades.students if any(grade.share.hand_ins for grade in grades.of(id))
    ]
    return students[number - 1 :: shards]


def _warn_of_no_sandbox() -> list[str]:
    if not sandbox.is_turned_off():
        return []
    Report([NO_SANDBOX]).show(all_as_errors=True)
    return [NO_SANDBOX]
