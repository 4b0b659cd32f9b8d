"""The screen and the keyboard, as the student's code finds them."""

import io
import os
import sys
from contextlib import suppress
from typing import Any


class Output(io.RawIOBase):
    """What the student prints: all of it is counted, and the start is kept."""

    def __init__(self, limit: int) -> None:
        self.limit, self.kept, self.size = limit, bytearray(), 0
        self._stream: io.TextIOWrapper | None = None
        self._spill: io.FileIO | None = None

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += data[: self.limit - len(self.kept)]
        self.size += len(data)
        return len(data)

    def close(self) -> None:
        """It outlives any wrapper that the student puts around it."""

    def fileno(self) -> int:
        """For code that asks, descriptor 1 becomes a file, which collect() reads back."""
        if not self._spill:
            self._spill = io.FileIO(os.path.join(os.environ["TMPDIR"], "stdout"), "a+")
        os.dup2(self._spill.fileno(), 1)
        return 1

    def collect(self) -> None:
        """Take in whatever is still in a buffer."""
        for stream in (self._stream, sys.stdout):
            with suppress(Exception):  # the student may have put anything there
                stream.flush()  # type: ignore[union-attr]
        if self._spill:
            self._spill.seek(0)
            self.write(self._spill.readall())
            self._spill.truncate(0)

    def restart(self) -> None:
        """Forget what has been printed, and be standard output again."""
        self.collect()
        self.kept, self.size = bytearray(), 0
        if not (self._stream and self._stream.buffer):  # the student may have detached it
            self._stream = io.TextIOWrapper(io.BufferedWriter(self), "utf-8", "backslashreplace")
        sys.stdin, sys.stdout = NoKeyboard(), self._stream
        if self._spill:  # a stream of the student's own may have closed the descriptor as it went
            self.fileno()

    def text(self) -> str:
        self.collect()
        return self.kept.decode("utf-8", "replace")

    def ends(self) -> str:
        """Enough of the text to show. Another thread may ask for this."""
        with suppress(Exception):
            self._stream.flush()  # type: ignore[union-attr]
        kept = self.kept[:2000] + b"\n" + self.kept[-2000:] if self.kept[4000:4001] else self.kept
        return kept.decode("utf-8", "replace")


class NoKeyboard(io.StringIO):
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        raise EOFError("it waits for the keyboard, but nobody is there to type")

    def fileno(self) -> int:
        return 0


def refuse_breakpoint(*args: Any, **kwargs: Any) -> None:
    raise EOFError("breakpoint() waits for the keyboard, but nobody is there to type")


def refuse_set_trace(*args: Any, **kwargs: Any) -> None:
    raise EOFError("pdb.set_trace() waits for the keyboard, but nobody is there to type")
