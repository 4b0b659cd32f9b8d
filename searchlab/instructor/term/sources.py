"""Brings in the roster, and the work from wherever the term's settings or a flag say it is."""

from collections import defaultdict
from datetime import datetime
from pathlib import Path

from searchlab.errors import UsageError
from searchlab.files import write_whole
from searchlab.instructor.facts.people import Person
from searchlab.instructor.facts.rules import Rules
from searchlab.instructor.facts.sightings import short_name, without_secrets
from searchlab.instructor.intake import roster
from searchlab.instructor.intake.deliveries import Intake, Taken
from searchlab.instructor.remote.collect import collect
from searchlab.instructor.store import settings
from searchlab.instructor.store.settings import Source
from searchlab.instructor.store.term import Term
from searchlab.instructor.term.report import Report
from searchlab.instructor.wording import some_of

AT_ONCE = 8  # repositories


def take_roster(term: Term, given: Path | None) -> Report:
    """Read the roster that is given, which the term then remembers, or else its own."""
    folder = term.folder
    if not (given or term.settings.roster):
        return Report()
    path = given or settings.path_in(folder, term.settings.roster)
    last = folder.last_roster.read_bytes() if folder.last_roster.exists() else b""
    try:
        listed = roster.read_roster(path)
        content = path.read_bytes()
        if _is_cut(content, last):
            raise UsageError(f"{path} stops halfway through a row.")
    except (UsageError, OSError) as error:
        why = f"{path} cannot be read ({error.strerror})." if isinstance(error, OSError) else error
        if not last:
            raise UsageError(str(why)) from None
        way_back = f"The last good roster is {folder.last_roster}."
        if given:
            raise UsageError(f"{why} {way_back}") from None
        return Report([], [f"{why} {way_back} The class is as it was then."])
    write_whole(folder.last_roster, content)
    if given and settings.as_setting(folder, given) != term.settings.roster:
        term.settings = settings.change_settings(folder, roster=settings.as_setting(folder, given))
    # A linked course says who is in the class, and the file only adds to that.
    return Report() if term.settings.canvas else enrol(term, listed)


def enrol(term: Term, listed: list[Person]) -> Report:
    """Make these the class."""
    were_enrolled = [person.id for person in term.people.sorted() if person.enrolled]
    term.people = roster.with_roster(term.people, listed)
    left = [id for id in were_enrolled if term.people.by_id[id].dropped]
    return Report([f"No longer on the roster: {some_of(left, 40)}"] if left else [])


def by_source(term: Term, wanted: list[Rules]) -> dict[Source, list[Rules]]:
    known = {name for rules in term.rules for name in (rules.assignment, rules.key)}
    for name in term.settings.sources.keys() - known:
        names = ", ".join(sorted(known))
        raise UsageError(f"{term.folder.settings}: sources.{name} is none of {names}.")
    found = defaultdict(list)
    for rules in wanted:
        found[term.settings.source_of(rules.assignment, rules.key)].append(rules)
    return found


def clones_of(term: Term, source: Source) -> Path:
    """The folder that has a source's clones, or its download."""
    if source.url:
        return term.folder.clones / short_name(source.url)
    return settings.path_in(term.folder, source.folder)


def take_from_sources(term: Term, wanted: list[Rules], scratch: Path, now: datetime) -> Report:
    report = Report()
    term.notices.collecting = []
    for source, own in by_source(term, wanted).items():
        if source.url:
            report += _collect(term, source, own, scratch, now)
        elif source.folder:
            for path, rules in _downloads(clones_of(term, source), own, term.rules).items():
                report += _take_download(term, path, rules, scratch, now)
        elif not (term.settings.canvas or any(one.assignment in term.submissions for one in own)):
            titles = " or ".join(rules.title for rules in own)
            term.notices.collecting.append(f"{term.folder.settings} has no source for {titles}.")
    term.notices.collecting += report.problems
    return report


def take_folder(term: Term, path: Path, wanted: list[Rules], scratch: Path, now: datetime) -> Taken:
    ours = [
        settings.path_in(term.folder, name) for name in (term.settings.roster, term.settings.course)
    ]
    return Intake(term, wanted, scratch, now).take(path, ours)


def report_on(taken: Taken) -> Report:
    passed_over = f"Passed over, as nobody's work: {some_of(taken.passed_over, 40)}"
    return Report([passed_over] if taken.passed_over else [], taken.problems)


def remember(term: Term, source: Source, only_for: list[Rules]) -> None:
    """Make it the source of these deliverables, or with none the term's, unless they have one."""
    for rules in only_for:
        if not term.settings.source_of(rules.assignment, rules.key):
            term.settings = settings.set_source(term.folder, rules.key, source)
    if not (only_for or term.settings.source):
        term.settings = settings.set_source(term.folder, "", source)


def url_source(pattern: str) -> Source:
    settings.require_pattern(pattern)
    return Source(
        url=without_secrets(pattern if ":" in pattern else Path(pattern).resolve().as_posix())
    )


def _collect(
    term: Term, source: Source, wanted: list[Rules], scratch: Path, now: datetime
) -> Report:
    """A repository that has never been reached is one that does not exist yet."""
    clones, url = clones_of(term, source), source.url
    if ":" not in url:
        url = settings.path_in(term.folder, url).absolute().as_posix()
    everyone, never_reached = collect(term, clones, url, term.settings.api, AT_ONCE, scratch)
    term.notices.no_repository[source.url] = sorted(never_reached)
    failures = everyone.failures
    report = Report(
        [], [f"{who}: {failures[who]}" for who in sorted(failures.keys() - never_reached)]
    )
    if never_reached and not everyone.outcomes:
        term.notices.collecting.append(
            f"No repository was reached. Git said: {failures[min(failures)]}"
        )
    clones.mkdir(parents=True, exist_ok=True)
    return report + report_on(take_folder(term, clones, wanted, scratch, now))


def _take_download(
    term: Term, path: Path, wanted: list[Rules], scratch: Path, now: datetime
) -> Report:
    if not path.exists():
        term.notices.collecting.append(f"There is no {path} yet, so nothing was read from it.")
        return Report()
    try:
        return report_on(take_folder(term, path, wanted, scratch, now))
    except UsageError as error:  # a download that cannot be opened must not stop the others
        return Report([], [str(error)])


def _downloads(top: Path, wanted: list[Rules], everything: list[Rules]) -> dict[Path, list[Rules]]:
    """A folder may hold a download for each deliverable, named for it, such as dogcat.zip."""

    def own(rules: Rules) -> list[Path]:
        names = [
            f"{name}{ending}" for name in (rules.key, rules.assignment) for ending in (".zip", "")
        ]
        return [top / name for name in names if (top / name).exists()][:1]

    if not any(map(own, everything)):
        return {top: wanted}
    found = defaultdict(list)
    for rules in wanted:
        for path in own(rules):
            found[path].append(rules)
    return found


def _is_cut(content: bytes, last: bytes) -> bool:
    """Whether it is the last roster, up to some point in the middle of a row."""
    if not last.startswith(content) or len(content) == len(last):
        return False
    return not content.endswith((b"\n", b"\r")) and last[len(content)] not in b"\r\n"
