"""Adds to somebody's work a version for each commit that changed it."""

from collections.abc import Iterator

from msgspec.structs import replace

from searchlab.feedback import printable
from searchlab.instructor.facts.submissions import Version, Work
from searchlab.instructor.git.commits import Clone, Commit
from searchlab.instructor.intake.reading import Reader, Reading

# What one run reads of one history. Beyond that it is treated like a shallow clone's.
MOST_NEW_COMMITS = 1000
MOST_EFFORT = 200 * 2**20
CUT_SHORT = "Its history is shallow or too long to read, and stops after the deadline."


class History:
    def __init__(self, clone: Clone, work: Work, reader: Reader) -> None:
        self.clone, self.work, self.reader = clone, work, reader
        self._readings: dict[Commit, Reading] = {}
        self._effort = 0
        self._versions = {version.id: version for version in work.versions}
        # The id of each commit's version. One where the history was cut may now have a parent.
        is_current = work.read_with == reader.fingerprint
        sure = {version.id for version in work.versions if not version.time_doubt} | {""}
        self._known = {c: id for c, id in work.commits.items() if is_current and id in sure}

    def take_in(self, earlier_heads: list[str]) -> None:
        """`earlier_heads` are where collections saw the default branch, oldest first."""
        heads = [*self.clone.commits(earlier_heads), self.clone.head]
        branches = self.clone.branches()
        tips = [*reversed(heads), *branches, *self.clone.kept_tips()]
        new = list(self._unknown(tips))
        for commit in new:
            self._find_version(commit)
        for head in dict.fromkeys(heads):
            self._count_line(head)
        self._name_branches(branches)
        self.work.commits |= self._known
        self.work.read_with = self.reader.fingerprint

    def reading(self, commit: Commit) -> Reading:
        if commit not in self._readings:
            self._readings[commit] = self.reader.read(commit)
            self._effort += self._readings[commit].effort
        return self._readings[commit]

    def version_at(self, commit: Commit) -> Version | None:
        return self._versions.get(self._known.get(commit.id, ""))

    def _unknown(self, tips: list[Commit]) -> Iterator[Commit]:
        """Read the commits that are new, the newest first, for as long as the limits allow."""
        unread = list(reversed(tips))
        while unread and len(self._readings) < MOST_NEW_COMMITS and self._effort < MOST_EFFORT:
            commit = unread.pop()
            if commit.id not in self._known and commit not in self._readings:
                self.reading(commit)
                yield commit
                unread += reversed(self.clone.parents(commit))

    def _find_version(self, commit: Commit) -> None:
        """Go back to the commit that brought this work. Later ones make nobody late."""
        run = [commit]
        while run[-1].id not in self._known:
            last = run[-1]
            parents = [
                p for p in self.clone.parents(last) if p in self._readings or p.id in self._known
            ]
            same = [parent for parent in parents if self._is_same_work(parent, last)]
            if same:
                run.append(same[0])
            elif self.reading(last).has_work:
                self._known[last.id] = self._add(last, is_cut=len(parents) < len(last.raw.parents))
            else:
                self._known[last.id] = ""
        for later in run:
            self._known[later.id] = self._known[run[-1].id]

    def _is_same_work(self, parent: Commit, commit: Commit) -> bool:
        now = self.reading(commit)
        return now.has_work and self.reader.is_same_work(self.reading(parent), now)

    def _add(self, commit: Commit, is_cut: bool) -> str:
        earlier = self._versions.get(commit.id)
        version = self._versions[commit.id] = replace(
            self.reading(commit).version,
            id=commit.id,
            commit=commit.id,
            time=commit.time,
            time_doubt=CUT_SHORT if is_cut else "",
            url=self.clone.url,
            counts=False,
        )
        if earlier:
            version.found, version.counts = earlier.found, earlier.counts
            self.work.versions[self.work.versions.index(earlier)] = version
        else:
            self.work.versions.append(version)
        return commit.id

    def _count_line(self, head: Commit) -> None:
        """What the default branch has ever held counts for good, in the order that it came."""
        versions, newer = self.work.versions, None
        for commit in self.clone.line(head):
            version = self.version_at(commit)
            stand_in = self._versions.get(commit.id)
            if commit.id in self._known and stand_in and stand_in is not version:
                stand_in.counts = False  # a shallow clone made it look like new work
            if version and version is not newer:
                if not version.counts:
                    versions.remove(version)
                    versions.insert(versions.index(newer) if newer else len(versions), version)
                    version.counts, version.branch = True, ""
                newer = version

    def _name_branches(self, branches: dict[Commit, str]) -> None:
        """Name the work that no default branch has had, whether or not its own is still there."""
        counted = {version.content for version in self.work.versions if version.counts}
        named = dict.fromkeys(self.clone.kept_tips(), "that has since been deleted") | branches
        for tip, name in named.items():
            version = self.version_at(tip)
            is_moved_on = tip not in branches and any(v.branch for v in self.work.versions)
            if version and not (version.counts or version.branch or is_moved_on):
                version.branch = printable(name, 100)
        for version in self.work.versions:
            if version.content in counted:
                version.branch = ""
