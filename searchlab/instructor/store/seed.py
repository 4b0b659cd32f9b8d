"""The term's secret seed."""

import os
import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from searchlab.errors import UsageError
from searchlab.files import write_whole
from searchlab.instructor.store.folder import TermFolder

VARIABLE = "SEARCHLAB_SEED"


def read_seed(folder: TermFolder) -> int | None:
    """None until the term has one. A seed that has been lost or cut short is an error."""
    copy = folder.backups / folder.seed.name
    own, kept = _number_in(folder.seed), _number_in(copy)
    if kept is not None and own != kept:
        how = "has changed" if folder.seed.exists() else "is missing"
        raise UsageError(
            f"The seed, {folder.seed}, {how}. Copy {copy} over it. "
            "To regrade everyone on another seed, delete that copy."
        )
    if own is None and folder.seed.exists():
        raise UsageError(f"The seed in {folder.seed} is not a whole number of up to 18 digits.")
    return own


def settle_seed(folder: TermFolder, shards: Sequence[TermFolder] = ()) -> int:
    """The term's seed: at first the shards', or $SEARCHLAB_SEED, or a new one."""
    given = {str(one.seed): read_seed(one) for one in [folder, *shards]}
    if os.environ.get(VARIABLE):
        given[VARIABLE] = _number(os.environ[VARIABLE])
        if given[VARIABLE] is None:
            raise UsageError(f"The seed in {VARIABLE} is not a whole number of up to 18 digits.")
    known = {source: seed for source, seed in given.items() if seed is not None}
    if len(set(known.values())) > 1:
        raise UsageError(
            f"The seeds differ among {', '.join(known)}. Give every shard the same {VARIABLE}."
        )
    seed = next(iter(known.values()), secrets.randbits(48))
    for path in (folder.seed, folder.backups / folder.seed.name):
        if _number_in(path) != seed:
            write_whole(path, b"%d\n" % seed)
    return seed


def _number_in(path: Path) -> int | None:
    return _number(path.read_text("utf-8-sig", "replace")) if path.exists() else None


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch("[0-9]{1,18}", text.strip()) else None
