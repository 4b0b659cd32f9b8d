"""`searchlab init`: makes a term's folder or, if it is one already, changes its settings."""

from pathlib import Path

from searchlab.errors import UsageError
from searchlab.instructor import clock
from searchlab.instructor.intake.roster import read_roster
from searchlab.instructor.store import backups, settings
from searchlab.instructor.store.folder import TermFolder
from searchlab.instructor.store.record_file import RecordFile
from searchlab.instructor.store.seed import settle_seed
from searchlab.instructor.store.settings import Source, course_file_of
from searchlab.instructor.store.term import Term
from searchlab.instructor.term import sources
from searchlab.instructor.term.opening import folder_of, is_a_term, start_missing_files, working_in
from searchlab.instructor.term.report import Report
from searchlab.instructor.term.target import Target
from searchlab.instructor.wording import counted

PASSWORD_NOT_KEPT = "The password in the URL is not kept. Give it to git's credential helper."


def init(
    target: Target,
    *,
    roster: Path | None,
    url: str | None,
    download: Path | None,
    api: str | None,
    canvas: str | None,
) -> bool:
    """Store each setting that is given, and return whether all went well."""
    folder = folder_of(Target(target.out or Path()), may_be_new=True)
    is_new = not is_a_term(folder)
    source = _source_given(folder, url, download)
    report = Report()
    if is_new:
        _require_enough_to_start(source, roster, canvas)
    else:
        report += _replace_lost_files(folder)

    with working_in(target._replace(out=folder.path), may_be_new=True) as (term, _):
        if canvas:
            term.settings = settings.change_settings(folder, canvas=canvas)
        report += sources.take_roster(term, roster, groups="old")  # if in doubt, sync will ask
        if source:
            for table in _tables_for_a_source(term, target):
                settings.set_source(folder, table, source)
        if api:
            settings.change_settings(folder, api=api)
        settle_seed(folder)
        term.save()
        backups.back_up(folder, clock.now())

    if url and sources.is_address(url) and url != source.url:
        report.notes.append(PASSWORD_NOT_KEPT)
    report.notes += _summary(term, is_new=is_new)
    return report.show()


def _source_given(folder: TermFolder, url: str | None, download: Path | None) -> Source:
    """Where the flags say that the work is. It is empty if they do not say."""
    if url and download:
        raise UsageError("Give either --url or --from, not both.")
    if url:
        return sources.url_source(url)
    if download:
        return Source(folder=settings.as_setting(folder, download))
    return Source()


def _require_enough_to_start(source: Source, roster: Path | None, canvas: str | None) -> None:
    """Name any mistake in the flags or the roster, before anything is made."""
    if not (source or canvas):
        raise UsageError("Say where the work is, with --url PATTERN, --from DIR or --canvas URL.")
    if source.url and not (roster or canvas):
        raise UsageError(sources.NEEDS_A_ROSTER)
    if roster:
        read_roster(roster)


def _tables_for_a_source(term: Term, target: Target) -> list[str]:
    """Where in the settings a source goes: under what the flags name, or else "" for the top."""
    if target.part:
        return [rules.key for rules in target.wanted(term)]
    if target.assignments:
        return [deliverable.name for deliverable in target.chosen(term.course)]
    return [""]


def _replace_lost_files(folder: TermFolder) -> Report:
    """Start afresh each file that an existing term has lost, and has no copy of."""
    if folder.exists:
        needed = [folder.record, folder.people, folder.submissions]
    else:  # it is of an earlier format
        needed = [folder.record]
    lost = [path for path in needed if not path.exists()]
    if folder.exists:
        start_missing_files(folder)
    elif lost:
        RecordFile(folder).create()
    started = [path for path in lost if path.exists()]
    return Report(notes=[f"{path} was missing, and has been started anew." for path in started])


def _summary(term: Term, *, is_new: bool) -> list[str]:
    folder = term.folder
    verb = "Made" if is_new else "Updated"
    lines = [f"{verb} {folder.settings}.", f"It grades by {course_file_of(folder)}."]
    if term.people.has_roster:
        enrolled = sum(person.enrolled for person in term.people.by_id.values())
        lines.append(f"The roster has {counted(enrolled, 'student')}.")
    if folder.path == Path():
        lines.append("Next: run `searchlab sync`.")
    else:
        lines.append(f"Next: cd {folder}, and run `searchlab sync`.")
    return lines
