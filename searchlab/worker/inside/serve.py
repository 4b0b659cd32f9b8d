"""The worker's main program: it runs probes on request and replies in lines of JSON.

The judge copies this folder and an assignment's probe.py into a scratch folder, and runs it there.
"""

import faulthandler
import gc
import importlib
import inspect
import json
import os
import queue
import signal
import site
import sys
import threading
import time
import traceback
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING or __package__:
    from .loader import Code, Wrong
else:
    from loader import Code, Wrong

PULSE_SECONDS = 0.1
BATCH_SECONDS = 0.02
# What calling a student's code can raise before, or after, any line of theirs is running.
FROM_A_BAD_CALL = (
    *(Wrong, TypeError, AttributeError, NotImplementedError),
    *(MemoryError, OverflowError, RecursionError, OSError, SystemExit, KeyboardInterrupt),
)


class Server:
    def __init__(self, settings: dict[str, Any]) -> None:
        # The pipes move to private descriptors, so that nothing printed can pass for a reply.
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.fdopen(os.dup(1), "wb")
        self.crash_log = os.dup(2)
        self.lock = threading.Lock()
        self.pid = os.getpid()
        self.inbox: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self.loading = False

        sys.path += settings["site_packages"]
        self.probe = importlib.import_module("probe")
        sys.path[0] = os.getcwd()
        sys.modules["searchlab"] = None  # type: ignore[assignment]
        sys.breakpointhook = refuse_breakpoint
        site.setquit()
        gc.set_threshold(20_000)  # or it would walk the student's tables again and again
        faulthandler.enable(self.crash_log, all_threads=True)
        for descriptor in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        self.code = Code(settings["files"], settings["output_bytes"], self.announce)
        self.code.skipped_lines = settings["skipped_lines"]

    def serve(self) -> None:
        for background in (self.listen, self.pulse):
            threading.Thread(target=background, daemon=True).start()
        self.send(kind="ready")
        while True:
            request = self.inbox.get()
            self.code.context = self.code.replay = ""
            self.loading = request["probe"] == "load"
            self.code.listen()
            if sys.platform == "win32":  # which has no signal that asks for a traceback
                faulthandler.dump_traceback_later(request["seconds"] * 0.9, file=self.crash_log)
            try:
                self.answer(getattr(self.probe, request["probe"]), request["args"])
            except BaseException as error:
                self.complain(error)
            faulthandler.cancel_dump_traceback_later()

    def answer(self, probe: Any, args: list[Any]) -> None:
        value = probe(self.code, *args)
        if inspect.isgenerator(value):
            self.stream(value)
            value = None
        self.code.flush()
        self.send(
            kind="done",
            value=value,
            printed=self.code.output.size,
            troubles=self.code.troubles[:5] if self.loading else [],
            missing_files=self.code.missing_files[:5] if self.loading else [],
        )

    def stream(self, items: Any) -> None:
        batch, sent_at = [], 0.0
        for item in items:
            batch.append(item)
            if self.code.cancelled:
                break
            if time.monotonic() - sent_at > BATCH_SECONDS:
                self.send(kind="items", items=batch)
                batch, sent_at = [], time.monotonic()
        self.send(kind="items", items=batch)

    def complain(self, error: BaseException) -> None:
        if isinstance(error, MemoryError):
            traceback.clear_frames(error.__traceback__)  # make room to describe it
        trace = self.code.describe(error)
        undefined = isinstance(error, NameError) and "does not define" in trace["message"]
        unexcused = [trouble for trouble in self.code.troubles if not trouble["excused"]]
        if isinstance(error, NameError) and unexcused:
            trace = unexcused[0]  # the statement that should have defined the name
        elif undefined:
            trace["kind"] = "Wrong"
        elif not (trace["frames"] or self.loading or isinstance(error, FROM_A_BAD_CALL)):
            self.send(kind="bug", value="".join(traceback.format_exception(error)))
            return
        self.send(kind="error", trace=trace)

    def announce(self, line: int) -> None:
        if self.loading:
            self.send(kind="loading", value=line)

    def listen(self) -> None:
        for line in self.requests:
            request = json.loads(line)
            self.code.cancelled = "probe" not in request
            if not self.code.cancelled:
                self.inbox.put(request)
        if sys.platform != "win32":  # the judge is gone: leave nothing running
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    def pulse(self) -> None:
        """Keep telling the judge where the student's code is, and if it is still the same call."""
        previous = None
        while True:
            time.sleep(PULSE_SECONDS)
            with suppress(Exception):  # such as a MemoryError that the student brought on
                main = sys._current_frames()[threading.main_thread().ident or 0]
                stack = list(traceback.walk_stack(main))[::-1]
                call = next((f for f, _ in stack if f.f_code.co_filename in self.code.files), None)
                if call:
                    self.send(
                        kind="pulse", value=call is not previous, trace=self.code.locate(stack)
                    )
                    previous = call

    def send(self, **reply: Any) -> None:
        if os.getpid() != self.pid:  # a copy that the student forked
            os._exit(0)
        line = json.dumps(reply).encode() + b"\n"
        with self.lock:
            self.replies.write(line)
            self.replies.flush()


def refuse_breakpoint(*args: Any, **kwargs: Any) -> None:
    raise EOFError("breakpoint() waits for the keyboard, but nobody is there to type")


def set_limits(settings: dict[str, Any]) -> None:
    """Have the system enforce what it can. The judge watches the rest from outside."""
    if sys.platform != "win32":
        import resource

        for kind, limit in [
            (resource.RLIMIT_DATA, settings["memory_bytes"]),
            (resource.RLIMIT_FSIZE, settings["disk_bytes"]),
            (resource.RLIMIT_CORE, 0),
        ]:
            with suppress(ValueError, OSError):  # macOS refuses some
                resource.setrlimit(kind, (limit, limit))


if __name__ == "__main__":
    worker_settings = json.loads(sys.argv[1])
    set_limits(worker_settings)
    Server(worker_settings).serve()
