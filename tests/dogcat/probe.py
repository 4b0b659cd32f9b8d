"""What only DOGCAT asks of dc.py. This file runs in the worker, and judges nothing."""

import gzip
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from searchlab.kits.search.probe import make

if TYPE_CHECKING:
    from searchlab.worker.inside.loader import Code

Arguments = tuple[str, ...]  # initial, goal, cost
WORD_LIST = "words34.txt.gz"


def load(code: "Code") -> None:
    """A word list that is looked for in the wrong place fails one check, not all of them."""
    code.stand_in = _stand_in
    code.load()
    if code.missing_files and (code.troubles or not getattr(code.module, "dictionary", True)):
        code.load(stand_in=_stand_in)
        failed = [trouble.frames[:1] for trouble in code.troubles]
        code.missing_files = [
            trace
            for trace in code.missing_files
            if trace.frames[:1] in failed or _stand_in(os.path.basename(trace.message))
        ]
    else:
        code.missing_files = []  # the code coped without them


def settings(code: "Code", arguments: Arguments) -> list[str]:
    """The strings that a problem keeps, under whatever names."""
    kept = vars(make(code, ("DC", arguments))).values()
    return sorted({value for value in kept if isinstance(value, str) and value.isalpha()})


def rejects(code: "Code", arguments: Arguments) -> bool:
    """Any way of refusing will do, even sys.exit."""
    try:
        make(code, ("DC", arguments))
    except (Exception, SystemExit):
        return True
    return False


def label(code: "Code", arguments: Arguments) -> str:
    text = make(code, ("DC", arguments)).__repr__()
    if not isinstance(text, str):
        raise code.Wrong(f"__repr__ returned {code.brief(text)}, not a string.", "__repr__")
    return text[:1000].partition(" at 0x")[0]  # an address would differ from run to run


def _stand_in(name: str) -> str | None:
    if os.path.exists(name):
        return name
    if name.endswith(".gz"):
        return WORD_LIST
    if re.search("word|dict", name, re.IGNORECASE) and name.endswith(".txt"):
        Path("unpacked-words").write_bytes(gzip.decompress(Path(WORD_LIST).read_bytes()))
        return "unpacked-words"
    return None
