"""The word list that is in place."""

import gzip
from functools import cache

from searchlab.course import ROOT
from searchlab.errors import GraderError

from .probe import WORD_LIST


@cache
def rarities() -> dict[str, float]:
    """Each word with its rarity, the most common first."""
    table = {}
    try:
        text = gzip.decompress((ROOT / WORD_LIST).read_bytes()).decode("utf-8-sig")
        for row in filter(str.strip, text.lower().splitlines()):
            fields = row.split()
            if len(fields) != 2 or not (fields[0].isascii() and fields[0].isalpha()):
                raise ValueError(f"{row!r} is not a word of letters a-z and its rarity")
            table[fields[0]] = float(fields[1])
    except (OSError, EOFError, ValueError) as error:
        raise GraderError(f"{WORD_LIST} cannot be read: {error}") from None
    return dict(sorted(table.items(), key=lambda item: item[1]))
