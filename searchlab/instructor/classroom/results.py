"""The results that an output folder keeps, and the secret seed that they were graded with."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec import Struct

from searchlab.errors import UsageError
from searchlab.files import write_whole
from searchlab.instructor.classroom.listing import Listing, Version, Work
from searchlab.result import Result

SEED_FILE = "seed.txt"


class Stored(Struct):
    """One student's or group's file: the result that counts, and those of their other versions."""

    fingerprint: str
    result: Result
    version: int = 1
    others: dict[str, Result] = {}


class Store:
    def __init__(self, out: Path) -> None:
        self.out = out
        self._files: dict[Path, dict[str, Result]] = {}  # the one that counts is the first

    def __call__(self, listing: Listing, work: Work, version: Version) -> Result | None:
        """None unless it is a grade."""
        result = self.get(listing, work, version)
        return None if not result or result.errors else result

    def get(self, listing: Listing, work: Work, version: Version) -> Result | None:
        return self._results(self._path(listing, work)).get(version.fingerprint)

    def put(self, listing: Listing, work: Work, version: Version, result: Result) -> None:
        """Make this the one that counts. Versions that were graded before stay, a few at most."""
        path = self._path(listing, work)
        if next(iter(self._results(path).items()), None) != (version.fingerprint, result):
            wanted = {v.fingerprint for v in [*work.versions, *work.pinned.values()]}
            others = {k: r for k, r in self._results(path).items() if k != version.fingerprint}
            stale = [key for key in others if key not in wanted]
            others = {key: r for key, r in others.items() if key not in stale[3:]}
            stored = Stored(version.fingerprint, result, others=others)
            write_whole(path, msgspec.json.format(msgspec.json.encode(stored)))
            self._files[path] = {version.fingerprint: result} | others

    def _path(self, listing: Listing, work: Work) -> Path:
        return self.out / "results" / listing.key / f"{file_name(work.owner)}.json"

    def _results(self, path: Path) -> dict[str, Result]:
        if path not in self._files:
            stored = read(path)
            self._files[path] = (
                {stored.fingerprint: stored.result} | stored.others if stored else {}
            )
        return self._files[path]


def read(path: Path) -> Stored | None:
    """None if it is missing or damaged, in which case the work is graded again."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=Stored)
    return None


def file_name(id: str) -> str:
    """An id as a file name that is safe anywhere."""
    return quote(id, safe="@").replace(".", "%2E", id.startswith("."))


def secret_seed(out: Path, shards: list[Path]) -> int:
    """The seed kept in `out`: at first the shards', or $SEARCHLAB_SEED, or a new one."""
    files = [shard / SEED_FILE for shard in shards] + list(out.glob(SEED_FILE))
    given = {str(path): path.read_text(encoding="utf-8-sig") for path in files}
    if os.environ.get("SEARCHLAB_SEED"):
        given["SEARCHLAB_SEED"] = os.environ["SEARCHLAB_SEED"]
    for source, text in given.items():
        if not re.fullmatch("[0-9]{1,18}", text.strip()):
            raise UsageError(f"The seed in {source} is not a whole number of up to 18 digits.")
    if len(seeds := set(map(int, given.values()))) > 1:
        raise UsageError(
            f"The seeds differ among {', '.join(given)}. Give every shard the same SEARCHLAB_SEED."
        )
    if not (out / SEED_FILE).exists():
        out.mkdir(parents=True, exist_ok=True)
        write_whole(out / SEED_FILE, b"%d\n" % (seeds.pop() if seeds else secrets.randbits(48)))
    return int((out / SEED_FILE).read_text(encoding="utf-8-sig"))
