"""`searchlab collect`: fetches everyone's repository and takes in its work, but grades nothing."""

from pathlib import Path

from searchlab.errors import UsageError
from searchlab.instructor import clock
from searchlab.instructor.remote.collect import collect
from searchlab.instructor.store import backups, settings
from searchlab.instructor.store.notices import save_notices
from searchlab.instructor.term import publishing, sources
from searchlab.instructor.term.opening import working_in
from searchlab.instructor.term.report import Report
from searchlab.instructor.term.roster_changes import WhichGroups
from searchlab.instructor.term.target import Target
from searchlab.instructor.totals.class_grades import ClassGrades


def collect_only(
    target: Target,
    *,
    clones: Path | None = None,
    roster: Path | None = None,
    groups: WhichGroups = None,
    url: str | None = None,
    api: str | None = None,
    jobs: int = sources.AT_ONCE,
    quietly: bool = False,
) -> bool:
    """Collect the work, and return whether every repository was read.

    What is not given comes from the term's settings. If it works `quietly`, it does not list the
    repositories, and one that cannot be read is no failure.
    """
    given = sources.url_source(url) if url else None
    with working_in(target, may_be_new=bool(url)) as (term, scratch):
        now = clock.now()
        wanted = target.wanted(term)
        report = Report(notes=list(term.warnings)) + sources.take_roster(term, roster, groups)
        if not term.people.has_roster:
            raise UsageError(sources.NEEDS_A_ROSTER)
        if given:
            sources.remember(term, given, only_for=wanted if target.assignments else [])
        if api and not term.settings.api:
            term.settings = settings.change_settings(term.folder, api=api)
        term.save()

        by_source = {given: wanted} if given else sources.by_source(term, wanted)
        by_source = {source: rules for source, rules in by_source.items() if source.url}
        if not by_source:
            raise UsageError(f"{term.folder.settings} has no `url`. Give one with --url.")
        all_were_read = True
        for source, rules in by_source.items():
            folder = clones or sources.folder_for(term, source)
            # The address as it was given may have a password, which serves for this run.
            pattern = url if url and sources.is_address(url) else source.url
            collected = collect(
                term, folder, pattern, api=api or term.settings.api, jobs=jobs, scratch=scratch
            )
            term.notices.no_repository[source.url] = collected.not_made_yet
            if not quietly:
                all_were_read &= collected.outcomes.show()
            if folder.exists():
                report += sources.report_on(sources.take_folder(term, folder, rules, scratch, now))
        term.save()
        save_notices(term.folder, term.notices)

        has_exports = bool(term.notices.sheet_stamps)
        if has_exports:  # a total that new work may change has to leave them
            report += publishing.publish(term, ClassGrades(term.people, term.facts(), now))
        else:
            backups.back_up(term.folder, now)
    return report.show() and all_were_read
