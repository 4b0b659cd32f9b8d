"""One worker process: its scratch folder, its pipes, and its end."""

import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import IO, Any, get_args

import msgspec
import psutil

from searchlab.course import Limits
from searchlab.errors import GraderError
from searchlab.files import Tree, write_tree
from searchlab.worker import sandbox
from searchlab.worker.inside.messages import Items, Packed, Reply, Request, encode
from searchlab.worker.sandbox.readable import site_packages

INSIDE = Path(__file__).parent / "inside"
PIPE_BYTES = 2**20  # roomy, so that the worker need not wait while the oracle computes
SPARE_BYTES = 8 * 2**20
LONGEST_REPLY = 8 * 2**20
INSIDE_PACKAGE = "_searchlab_worker"  # a name that no student's module has
MAIN = f"from {INSIDE_PACKAGE}.serve import main; main()".encode()
REPLIES = {kind.__name__: kind for kind in get_args(Reply)}


class Silence(Enum):
    """What the judge hears in place of a reply."""

    ENDED = auto()
    GARBLED = auto()


class Worker:
    """A running worker. Its scratch folder has work/, tmp/, and our own code in inside/."""

    def __init__(
        self,
        work: Tree,
        probes: Tree,
        limits: Limits,
        private: list[Path],
        hash_seed: int = 0,
        **settings: Any,
    ) -> None:
        """Start a worker in a new folder that holds `work`, out of sight of `private` folders.

        The `settings` are for the Server in inside/serve.py.
        """
        _require_room(work)
        self._folder = tempfile.TemporaryDirectory(prefix="searchlab-", ignore_cleanup_errors=True)
        self.scratch = Path(self._folder.name).resolve()
        settings |= {
            "site_packages": site_packages(),
            "memory_bytes": limits.memory_mb * 2**20,
            "disk_bytes": limits.disk_mb * 2**20,
            "output_bytes": limits.output_kb * 2**10,
        }
        self._fill_scratch(work, probes, settings)
        self._crash_log = tempfile.TemporaryFile()  # noqa: SIM115 (stop closes it)
        self.process = psutil.Popen(
            sandbox.command(self.scratch, self.scratch / "inside" / "main.py", private),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._crash_log,
            cwd=self.scratch / "work",
            env=sandbox.environment(self.scratch) | {"PYTHONHASHSEED": str(hash_seed)},
            start_new_session=True,
            bufsize=PIPE_BYTES,
            **self._hand_over_to_other_user(),
        )
        self._widen_pipe()
        # Threads do the reading and writing, so that a stuck worker cannot block the judge.
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.Queue[Reply | Silence] = queue.Queue(maxsize=8)
        self._stopped = False
        threading.Thread(target=self._write_requests, daemon=True).start()
        threading.Thread(target=self._read_replies, daemon=True).start()

    def send(self, request: Request) -> None:
        self._requests.put(encode(request))

    def receive(self, seconds: float) -> Reply | Silence | None:
        """The next reply, or None if the worker is alive but gives none in that time."""
        try:
            return self._replies.get(timeout=seconds)
        except queue.Empty:  # a child of a dead worker may be holding the pipe open
            return None if self.process.poll() is None else Silence.ENDED

    def has_backlog(self) -> bool:
        """Whether the worker is waiting for the judge to catch up."""
        return self._replies.full()

    def family(self) -> list[psutil.Process]:
        """The worker and its descendants."""
        with suppress(psutil.Error):
            return [self.process, *self.process.children(recursive=True)]
        return []

    def last_words(self) -> str:
        """End the worker if it still runs, and return the traceback that Python leaves."""
        if sys.platform != "win32":
            for member in self.family():
                with suppress(psutil.Error):
                    if member.name() != "bwrap":
                        member.send_signal(signal.SIGUSR1)
            with suppress(psutil.Error):
                self.process.wait(timeout=1)
        self._crash_log.seek(0)
        return self._crash_log.read(2**16).decode("utf-8", "replace")

    def stop(self) -> None:
        """End the worker and everything that it started, and remove its folder."""
        self._stopped = True
        self._kill_everything()
        self._requests.put(b"")  # which ends the writing thread
        with suppress(queue.Empty):
            while True:  # the reading thread may be waiting for room
                self._replies.get_nowait()
        self._crash_log.close()
        with suppress(RecursionError):  # folders nested without end
            self._folder.cleanup()

    def _fill_scratch(self, work: Tree, probes: Tree, settings: dict[str, Any]) -> None:
        inside = self.scratch / "inside"
        sandbox.prepare(self.scratch)
        write_tree(self.scratch / "work", work)
        write_tree(inside, probes)
        write_tree(inside, {"main.py": MAIN, "settings.json": json.dumps(settings).encode()})
        # With any bytecode, for a quicker start, but for what another Python is still writing.
        shutil.copytree(INSIDE, inside / INSIDE_PACKAGE, ignore=shutil.ignore_patterns("*.pyc.*"))

    def _widen_pipe(self) -> None:
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):  # the system may ration large pipes
                fcntl.fcntl(self.process.stdout, fcntl.F_SETPIPE_SZ, PIPE_BYTES)

    def _kill_everything(self) -> None:
        if sys.platform == "linux" and sandbox.kind() == "landlock":  # none can leave the group
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        for _ in range(10):  # they may be starting more as they go
            living = [member for member in {*self.family(), *self._strays()} if _is_alive(member)]
            if not living:
                break
            for member in living:
                with suppress(psutil.Error):
                    member.kill()
            with suppress(psutil.Error):
                self.process.wait(timeout=1)
        self.process.poll()  # or it would stay as a zombie

    def _strays(self) -> list[psutil.Process]:
        """Descendants whose parents are gone. In a Linux sandbox none can outlive the worker."""
        if sandbox.kind() in ("bubblewrap", "landlock"):
            return []
        scratch = str(self.scratch)
        return [process for process in psutil.process_iter() if _scratch_of(process) == scratch]

    def _hand_over_to_other_user(self) -> dict[str, Any]:
        """If the worker is to run as another user, give them its folder. Returns Popen's keys."""
        user = other_user()
        if sys.platform == "win32" or not user or sandbox.kind() == "bubblewrap":
            return {}
        import pwd

        for path in [self.scratch, *self.scratch.rglob("*")]:
            shutil.chown(path, user)
        return {"user": user, "group": pwd.getpwnam(user).pw_gid, "extra_groups": []}

    def _write_requests(self) -> None:
        with suppress(OSError), self.process.stdin as pipe:
            while request := self._requests.get():
                pipe.write(request)
                pipe.flush()

    def _read_replies(self) -> None:
        with self.process.stdout as pipe:
            while not self._stopped and (line := pipe.readline(LONGEST_REPLY)):
                try:
                    self._replies.put(_decode(line, pipe))
                except (ValueError, TypeError, KeyError, RecursionError, msgspec.ValidationError):
                    self._replies.put(Silence.GARBLED)
        self._replies.put(Silence.ENDED)


def other_user() -> str:
    """The user whom workers run as, if the grader is root, as on Gradescope. Otherwise ''."""
    is_root = sys.platform != "win32" and os.geteuid() == 0
    return os.environ.get("SEARCHLAB_WORKER_USER", "") if is_root else ""


def _require_room(work: Tree) -> None:
    """Raise a GraderError if the disk is full, lest the student's code take the blame."""
    folder = tempfile.gettempdir()
    if shutil.disk_usage(folder).free < sum(map(len, work.values())) + SPARE_BYTES:
        raise GraderError(
            f"The disk that has the temporary folder, {folder}, is full. "
            "Make room there, or name another folder in TMPDIR."
        )


def _decode(line: bytes, pipe: IO[bytes]) -> Reply:
    """The reply on this line. For a Packed one, its items are read from the pipe."""
    kind, fields = json.loads(line)
    reply: Reply = msgspec.convert(fields, REPLIES[kind])
    if not isinstance(reply, Packed):
        return reply
    if min(reply.sizes) < 0 or sum(reply.sizes) > LONGEST_REPLY:
        raise ValueError("impossible sizes")
    return Items([pipe.read(size) for size in reply.sizes])


def _scratch_of(process: psutil.Process) -> str | None:
    """The scratch folder of the worker that a process descends from, if there is one."""
    with suppress(psutil.Error, OSError, SystemError):  # macOS raises the last two for others'
        return process.environ().get(sandbox.MARK)
    return None


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
