"""Proves the sandbox before anyone else's code is run, by trying what that code must not do.

The canary runs in a real worker. Every target is a file, a port or a process made for the purpose.
"""

import os
import select
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

from searchlab.course import ROOT, Limits
from searchlab.errors import GraderError, UsageError
from searchlab.worker import sandbox
from searchlab.worker.inside.messages import Call, Done, Raised
from searchlab.worker.process import Silence, Worker, other_user

PATIENCE = 60  # seconds
PROBE = Path(__file__).with_name("canary_probe.py")
WAY_OUT = f"If you trust the code, {sandbox.CHOICE}=none runs it as you."
ADVICE = {
    "linux": "Install bubblewrap, or grade on Linux 5.13 or later, or with the class workflow.",
    "win32": "Grade in WSL, or with the class workflow.",
}


def require_confinement() -> None:
    """Raise a UsageError unless a worker is shown to be confined, or that has been waived."""
    kind = sandbox.kind()
    if sandbox.is_turned_off() or (kind == "none" and other_user()):
        return
    if kind == "none":
        why = "no sandbox works here"
    elif managed := _got_through(kind):
        why = f"in the {kind} sandbox here it could {', '.join(managed)}"
    else:
        return
    advice = ADVICE.get(sys.platform, "Grade on Linux, or with the class workflow.")
    raise UsageError(f"Other people's code was not run, since {why}.\n{advice} {WAY_OUT}")


@cache
def _got_through(kind: str) -> list[str]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        secret = folder / "secret"
        secret.write_text("made up")
        listeners = [stack.enter_context(one) for one in _listeners(folder)]
        files, status = sorted(folder.iterdir()), secret.stat()
        waiting = [sys.executable, "-I", "-S", "-c", "import sys; sys.stdin.read()"]
        bystander = stack.enter_context(
            subprocess.Popen(waiting, stdin=subprocess.PIPE, env=os.environ | {"CANARY": "1"})
        )
        tcp, udp = (listener.getsockname()[1] for listener in listeners[:2])
        managed = _ask([str(folder), str(ROOT / "course.toml"), tcp, udp, bystander.pid], folder)
        if sorted(folder.iterdir()) != files or secret.stat().st_ctime_ns != status.st_ctime_ns:
            managed.append("change files")
        if select.select(listeners, [], [], 0)[0]:
            managed.append("use the network")
        bystander.communicate()
        if bystander.returncode:
            managed.append("end other processes")
    return managed


def _listeners(folder: Path) -> Iterator[socket.socket]:
    """For TCP, for UDP and, if the folder's name is short enough for one, a local socket."""
    yield socket.create_server(("127.0.0.1", 0))
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", 0))
    yield udp
    with suppress(OSError):
        yield socket.create_server(str(folder / "socket"), family=socket.AF_UNIX)


def _ask(targets: list[object], folder: Path) -> list[str]:
    settings: dict[str, Any] = {"files": ["empty.py"], "data_files": [], "skipped_lines": []}
    worker = Worker(
        {"empty.py": b""}, {"probe.py": PROBE.read_bytes()}, Limits(), [folder], **settings
    )
    try:
        worker.send(Call("attempt", targets, PATIENCE))
        while True:
            reply = worker.receive(PATIENCE)
            if isinstance(reply, Done):
                return list(reply.value)
            if reply is None or isinstance(reply, Raised | Silence):
                raise GraderError(
                    f"The sandbox could not be tested.\n{reply}\n{worker.last_words()}"
                )
    finally:
        worker.stop()
