"""What the judge and the worker say to each other: a line of JSON, and perhaps some bytes after.

Nothing in a reply is trusted, since the student's code shares a process with what wrote it.
"""

import binascii
import json
import pickle
import re
import reprlib
from dataclasses import dataclass, field
from typing import Any

EXACT, NOT_PLAIN = "\0exact", "\0not plain"  # keys that no ordinary dict has


class Exact:
    """A probe's argument that is to arrive just as it is. In any other, tuples become lists."""

    def __init__(self, value: object) -> None:
        self.text = binascii.b2a_base64(pickle.dumps(value)).decode()


@dataclass
class Trace:
    """Where the student's code was, and what it raised, if anything."""

    frames: list[tuple[str, int, str]] = field(default_factory=list)  # file, line and function
    function: str = ""  # the one that the grader called
    call: str = ""
    context: str = ""
    replay: str = ""  # Python that makes the call again
    kind: str = ""
    message: str = ""
    column: int = 0
    excused: bool = False
    probe_line: int = 0  # where the probe was, if no line of the student's was running

    @property
    def place(self) -> tuple[str, int] | None:
        return self.frames[-1][:2] if self.frames else None

    @property
    def innermost(self) -> str:
        return self.frames[-1][2] if self.frames else self.function


@dataclass
class Call:
    probe: str
    args: list[Any]
    seconds: float


@dataclass
class Cancel:
    """The judge has seen enough of this stream."""


@dataclass
class Where:
    """The judge is about to end the worker, and asks for one last pulse, with the arguments."""


@dataclass
class Ready:
    """No line of the student's has run yet."""


@dataclass
class Loading:
    line: int  # the top-level statement that is about to run


@dataclass
class Pulse:
    trace: Trace
    moved_on: bool  # to another call, since the last pulse
    printed: str = ""
    is_last: bool = False


@dataclass
class Items:
    values: list[Any]


@dataclass
class Packed:
    """Items that are bytes. They follow the line, which is far quicker than being in it."""

    sizes: list[int]


@dataclass
class Done:
    value: Any
    printed_bytes: int
    cut_short: bool
    troubles: list[Trace]  # top-level statements that raised
    missing_files: list[Trace]
    printed: str = ""


@dataclass
class Raised:
    trace: Trace
    printed: str


Request = Call | Cancel | Where
Reply = Ready | Loading | Pulse | Items | Packed | Done | Raised


def encode(message: Request | Reply) -> bytes:
    tagged = [type(message).__name__, vars(message)]
    return json.dumps(tagged, default=_fields, check_circular=False).encode() + b"\n"


def decode_request(line: bytes) -> Request:
    kind, fields = json.loads(line, object_hook=_exactly)
    kinds: dict[str, type[Request]] = {"Call": Call, "Cancel": Cancel, "Where": Where}
    return kinds[kind](**fields)


def brief(value: object) -> str:
    """A value as it would be typed, cut short, and without an address that varies between runs."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", _SHORT.repr(value))


_SHORT = reprlib.Repr()
_SHORT.maxtuple = _SHORT.maxlist = 16
_SHORT.maxother = 200


def _fields(value: Any) -> Any:
    """What JSON is to hold in place of a value that it has no form for."""
    if isinstance(value, Trace):
        return vars(value)
    if isinstance(value, Exact):
        return {EXACT: value.text}
    if type(value).__module__ == "numpy":
        return value.tolist()
    return {NOT_PLAIN: brief(value)}


def _exactly(fields: dict[str, Any]) -> Any:
    """Only the worker unpickles, and only what the judge has sent."""
    return pickle.loads(binascii.a2b_base64(fields[EXACT])) if EXACT in fields else fields
