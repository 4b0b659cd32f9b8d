"""What the judge and the worker say to each other: a line of JSON, and perhaps some bytes after.

Nothing in a reply is trusted, since the student's code shares a process with what wrote it.
"""

import json
from dataclasses import dataclass, field
from typing import Any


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


Request = Call | Cancel
Reply = Ready | Loading | Pulse | Items | Packed | Done | Raised


def encode(message: Request | Reply) -> bytes:
    tagged = [type(message).__name__, vars(message)]
    return json.dumps(tagged, default=_fields, check_circular=False).encode() + b"\n"


def decode_request(line: bytes) -> Request:
    kind, fields = json.loads(line)
    return Call(**fields) if kind == Call.__name__ else Cancel()


def _fields(value: object) -> dict[str, Any]:
    if not isinstance(value, Trace):
        raise TypeError(f"a {type(value).__name__} is not plain data")
    return vars(value)
