"""Brings in the roster, and the work from wherever the term's settings or a flag say it is."""

from collections import defaultdict
from datetime import datetime
from pathlib import Path

from searchlab.errors import UsageError
from searchlab.files import write_whole
from searchlab.instructor import clock
from searchlab.instructor.facts.people import Person
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.facts.sightings import short_name, without_secrets
from searchlab.instructor.intake import roster
from searchlab.instructor.intake.deliveries import Intake, Taken
from searchlab.instructor.remote.collect import collect
from searchlab.instructor.store import settings
from searchlab.instructor.store.settings import Source
from searchlab.instructor.store.term import Term
from searchlab.instructor.term import roster_changes
from searchlab.instructor.term.report import Report
from searchlab.instructor.term.roster_changes import WhichGroups
from searchlab.instructor.wording import some_of

AT_ONCE = 8  # repositories
NEEDS_A_ROSTER = "The repositories are found from the roster. Name one with --roster."


def take_roster(term: Term, given: Path | None, groups: WhichGroups) -> Report:
    """Read the roster that is given, which the term then remembers, or else the term's own.

    If the term's own has gone bad, that is a problem to report, and the class stays as it was.
    """
    folder = term.folder
    if not (given or term.settings.roster):
        return Report()
    path = given or settings.path_in(folder, term.settings.roster)
    last_good = folder.last_roster.read_bytes() if folder.last_roster.exists() else b""
    # A roster that is named is taken at its word. With Canvas, the file does not make the class.
    needs_checking = bool(last_good) and not (given or term.settings.canvas)
    try:
        listed, content = _read_whole_roster(path, last_good)
        if needs_checking and content != last_good:
            roster_changes.refuse_if_many_leave(term, listed, path)
    except UsageError as why:
        if not last_good:
            raise
        problem = f"{why} The last good roster is {folder.last_roster}."
        if given:
            raise UsageError(problem) from None
        return Report(problems=[f"{problem} The class is as it was then."])

    write_whole(folder.last_roster, content)
    if given and settings.as_setting(folder, given) != term.settings.roster:
        term.settings = settings.change_settings(folder, roster=settings.as_setting(folder, given))
    if term.settings.canvas:  # Canvas says who is in the class, and the file only adds to that
        return Report()
    return enrol(term, listed, groups)


def enrol(term: Term, listed: list[Person], groups: WhichGroups) -> Report:
    """Make these students the class, and report who has left it."""
    if roster_changes.keeps_the_old_groups(term, listed, groups, clock.now()):
        return Report(notes=["The class and its groups stay as they were, until the next sync."])
    were_enrolled = [person.id for person in term.people.sorted() if person.enrolled]
    term.people = roster.with_roster(term.people, listed)
    left = [id for id in were_enrolled if term.people.by_id[id].dropped]
    if not left:
        return Report()
    return Report(notes=[f"No longer on the roster: {some_of(left, 40)}"])


def by_source(term: Term, wanted: list[Rules]) -> dict[Source, list[Rules]]:
    """These deliverables, grouped by where the settings say that their work is."""
    known = {rules.assignment for rules in term.rules} | {rules.key for rules in term.rules}
    for name in term.settings.sources:
        if name not in known:
            raise UsageError(
                f"{term.folder.settings}: sources.{name} is none of {', '.join(sorted(known))}. "
                "Correct that name."
            )
    grouped = defaultdict(list)
    for rules in wanted:
        grouped[term.settings.source_of(rules.assignment, rules.key)].append(rules)
    return grouped


def folder_for(term: Term, source: Source) -> Path:
    """The folder that has a source's clones, or its download."""
    if source.url:
        return term.folder.clones / short_name(source.url)
    return settings.path_in(term.folder, source.folder)


def take_from_sources(term: Term, wanted: list[Rules], scratch: Path, now: datetime) -> Report:
    """Take in the work for these deliverables, from wherever the settings say that it is."""
    report = Report()
    term.notices.collecting = []
    for source, its_rules in by_source(term, wanted).items():
        if source.url:
            report += _take_repositories(term, source, its_rules, scratch, now)
        elif source.folder:
            downloads = _downloads_in(folder_for(term, source), its_rules, term.rules)
            for path, rules in downloads.items():
                report += _take_download(term, path, rules, scratch, now)
        else:
            _note_missing_source(term, its_rules)
    term.notices.collecting += report.problems
    return report


def take_folder(term: Term, path: Path, wanted: list[Rules], scratch: Path, now: datetime) -> Taken:
    """Take in one folder or zip of work. The term's own roster and course file may be in it."""
    our_files = [
        settings.path_in(term.folder, term.settings.roster),
        settings.path_in(term.folder, term.settings.course),
    ]
    return Intake(term, wanted, scratch, now).take(path, ignore=our_files)


def report_on(taken: Taken) -> Report:
    """What the instructor should hear about a folder that was taken in."""
    report = Report(problems=list(taken.problems))
    if taken.passed_over:
        report.notes.append(f"Passed over, as nobody's work: {some_of(taken.passed_over, 40)}")
    return report


def remember(term: Term, source: Source, *, only_for: list[Rules]) -> None:
    """Make it the source of these deliverables, or with none the term's, unless they have one."""
    for rules in only_for:
        if not term.settings.source_of(rules.assignment, rules.key):
            term.settings = settings.set_source(term.folder, rules.key, source)
    if not (only_for or term.settings.source):
        term.settings = settings.set_source(term.folder, "", source)


def url_source(pattern: str) -> Source:
    """The source for a --url pattern, as it is stored: with no password, and no relative path."""
    settings.require_pattern(pattern)
    if not is_address(pattern):
        pattern = Path(pattern).resolve().as_posix()
    return Source(url=without_secrets(pattern))


def is_address(pattern: str) -> bool:
    """Whether a --url pattern is a web or ssh address, as opposed to a path to be resolved."""
    return ":" in pattern


def _read_whole_roster(path: Path, last_good: bytes) -> tuple[list[Person], bytes]:
    """The students in a roster, and the file's content."""
    try:
        listed = roster.read_roster(path)
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path} cannot be read ({error.strerror}).") from None
    if _is_cut_short(content, last_good):
        raise UsageError(f"{path} stops halfway through a row.")
    return listed, content


def _is_cut_short(content: bytes, last_good: bytes) -> bool:
    """Whether it is the last good roster, up to some point in the middle of a row."""
    if content == last_good or not last_good.startswith(content):
        return False
    rest = last_good.removeprefix(content)
    line_ends = (b"\n", b"\r")
    return not (content.endswith(line_ends) or rest.startswith(line_ends))


def _note_missing_source(term: Term, wanted: list[Rules]) -> None:
    """Have `status` say that these have no source, unless their work comes in some other way."""
    if term.settings.canvas or any(rules.assignment in term.submissions for rules in wanted):
        return
    titles = " or ".join(rules.title for rules in wanted)
    term.notices.collecting.append(
        f"{term.folder.settings} has no source for {titles}. "
        "Give one to `searchlab init`, with --url or --from."
    )


def _take_repositories(
    term: Term, source: Source, wanted: list[Rules], scratch: Path, now: datetime
) -> Report:
    """Collect a source's repositories, and take in their work."""
    clones = folder_for(term, source)
    url = source.url
    if not is_address(url):
        url = settings.path_in(term.folder, url).absolute().as_posix()
    collected = collect(term, clones, url, api=term.settings.api, jobs=AT_ONCE, scratch=scratch)
    term.notices.no_repository[source.url] = collected.not_made_yet

    report = Report()
    failures = sorted(collected.outcomes.failures.items())
    for who, why in failures:
        if who not in collected.never_reached:  # such a student may have no repository yet
            report.problems.append(f"{who}: {why}")
    if collected.has_reached_nobody:
        _, first_reason = failures[0]
        message = (
            f"No repository was reached. Check `url` in {term.folder.settings.name}, and your "
            f"git credentials. Git said: {first_reason}"
        )
        if _are_for_later(wanted, term.rules, now):
            term.notices.collecting.append(message)
        else:
            report.problems.append(message)
    clones.mkdir(parents=True, exist_ok=True)
    return report + report_on(take_folder(term, clones, wanted, scratch, now))


def _are_for_later(wanted: list[Rules], all_rules: list[Rules], now: datetime) -> bool:
    """Whether these may not have been handed out: none is due yet, and none is the term's first."""
    first_due = min((rules.due for rules in all_rules if rules.due), default=now)
    return all(rules.due and rules.due > max(now, first_due) for rules in wanted)


def _take_download(
    term: Term, path: Path, wanted: list[Rules], scratch: Path, now: datetime
) -> Report:
    if not path.exists():
        term.notices.collecting.append(f"There is no {path} yet, so nothing was read from it.")
        return Report()
    try:
        return report_on(take_folder(term, path, wanted, scratch, now))
    except UsageError as error:  # a download that cannot be opened must not stop the others
        return Report(problems=[str(error)])


def _downloads_in(
    folder: Path, wanted: list[Rules], all_rules: list[Rules]
) -> dict[Path, list[Rules]]:
    """Each download, with the deliverables that it is for.

    The folder is one download, unless it holds any that is named for a deliverable.
    """
    if not any(_download_named_for(rules, folder) for rules in all_rules):
        return {folder: wanted}
    downloads = defaultdict(list)
    for rules in wanted:
        path = _download_named_for(rules, folder)
        if path:
            downloads[path].append(rules)
    return downloads


def _download_named_for(rules: Rules, folder: Path) -> Path | None:
    """The zip or the subfolder with a deliverable's name, such as dogcat.zip, if there is one."""
    for name in (f"{rules.key}.zip", rules.key, f"{rules.assignment}.zip", rules.assignment):
        if (folder / name).exists():
            return folder / name
    return None
