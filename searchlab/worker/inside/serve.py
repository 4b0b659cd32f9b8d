"""The worker's main program: it runs probes on request, and replies.

The judge copies this package and an assignment's probe.py into a scratch folder, and runs it there.
"""

import faulthandler
import gc
import importlib
import json
import os
import queue
import signal
import site
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import GeneratorType
from typing import Any

from . import snippets
from .console import refuse_breakpoint, refuse_set_trace
from .loader import Code
from .messages import (
    Call,
    Cancel,
    Done,
    Items,
    Loading,
    Packed,
    Pulse,
    Raised,
    Ready,
    Reply,
    Trace,
    Where,
    decode_request,
    encode,
)

PULSE_SECONDS = 0.1
BATCH_SECONDS = 0.02


class Server:
    def __init__(self, settings: dict[str, Any]) -> None:
        # The pipes move to private descriptors, so that nothing printed can pass for a reply.
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.fdopen(os.dup(1), "wb")
        self.crash_log = os.dup(2)
        self.lock = threading.Lock()
        self.pid = os.getpid()
        self.inbox: queue.SimpleQueue[Call] = queue.SimpleQueue()
        self.loading = False

        sys.path += settings["site_packages"]
        self.probes = vars(snippets) | vars(importlib.import_module("probe"))
        if kit := settings.get("kit_probe"):
            own = vars(importlib.import_module(kit))
            self.probes |= {f"{kit}.{name}": probe for name, probe in own.items()}
        if any(b"pdb" in Path(name).read_bytes() for name in settings["files"]):  # a slow import
            vars(importlib.import_module("pdb"))["set_trace"] = refuse_set_trace
        sys.path[0] = os.getcwd()
        sys.modules["searchlab"] = None  # type: ignore[assignment]
        sys.breakpointhook = refuse_breakpoint
        site.setquit()
        gc.set_threshold(20_000)  # or it would walk the student's tables again and again
        faulthandler.enable(self.crash_log, all_threads=True)
        if sys.platform != "win32":  # not SIGABRT, for which macOS opens a crash dialog
            faulthandler.register(signal.SIGUSR1, self.crash_log, chain=True)
        for descriptor in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        self.code = Code(settings["files"], settings["output_bytes"], self.announce)
        self.code.reload = lambda: self.probes["load"](self.code)
        self.code.data_files = settings["data_files"]
        self.code.skipped_lines = settings["skipped_lines"]

    def serve(self) -> None:
        for background in (self.listen, self.pulse):
            threading.Thread(target=background, daemon=True).start()
        self.send(Ready())
        while True:
            call = self.inbox.get()
            self.code.context = self.code.replay = ""
            self.loading = call.probe == "load"
            self.code.listen()
            if sys.platform == "win32":  # which has no signal that asks for a traceback
                faulthandler.dump_traceback_later(call.seconds * 0.9, file=self.crash_log)
            try:
                self.answer(call)
            except BaseException as error:
                if isinstance(error, MemoryError):
                    traceback.clear_frames(error.__traceback__)  # make room to describe it
                self.send(Raised(self.code.describe(error), self.code.output.text()[-4000:]))
            faulthandler.cancel_dump_traceback_later()

    def answer(self, call: Call) -> None:
        code, cut_short = self.code, False
        value = self.probes[call.probe](code, *call.args)
        if isinstance(value, GeneratorType):
            self.stream(value)
            value, cut_short = None, code.cancelled
        code.output.collect()
        troubles, missing, output = code.troubles[:5], code.missing_files[:5], code.output
        self.send(Done(value, output.size, cut_short, troubles, missing, output.ends()))

    def stream(self, items: Iterator[Any]) -> None:
        batch, sent_at = [], 0.0
        for item in items:
            batch.append(item)
            if self.code.cancelled:
                break
            if time.monotonic() - sent_at > BATCH_SECONDS:
                self.send_items(batch)
                batch, sent_at = [], time.monotonic()
        self.send_items(batch)

    def announce(self, line: int) -> None:
        if self.loading:
            self.send(Loading(line))

    def listen(self) -> None:
        for request in map(decode_request, self.requests):
            if isinstance(request, Where):
                with suppress(Exception):
                    self.send(self.position(is_last=True) or Pulse(Trace(), False, is_last=True))
                continue
            self.code.cancelled = isinstance(request, Cancel)
            if isinstance(request, Call):
                self.inbox.put(request)
        if sys.platform != "win32":  # the judge is gone: leave nothing running
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    def pulse(self) -> None:
        while True:
            time.sleep(PULSE_SECONDS)
            with suppress(Exception):  # such as a MemoryError that the student brought on
                if position := self.position():
                    self.send(position)

    def position(self, is_last: bool = False) -> Pulse | None:
        """Where the student's code is, and if it is still the same call.

        It keeps no frame, which would keep open a file that the student has let go of.
        """
        main = sys._current_frames()[threading.main_thread().ident or 0]
        stack = list(traceback.walk_stack(main))[::-1]
        call = next((f for f, _ in stack if f.f_code.co_filename in self.code.files), None)
        if not call:
            return None
        is_new = call.f_trace_lines
        if not call.f_trace:  # only a tracer reads this, so without one it can mark a call as seen
            call.f_trace_lines = False
        return Pulse(self.code.locate(stack, is_last), is_new, self.code.output.ends(), is_last)

    def send_items(self, items: list[Any]) -> None:
        if items and isinstance(items[0], bytes):
            self.send(Packed(list(map(len, items))), b"".join(items))
        elif items:
            self.send(Items(items))

    def send(self, reply: Reply, attached: bytes = b"") -> None:
        if os.getpid() != self.pid:  # a copy that the student forked
            os._exit(0)
        line = encode(reply)
        with self.lock:
            self.replies.writelines([line, attached])
            self.replies.flush()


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


def main() -> None:
    with open(os.path.join(sys.path[0], "settings.json"), "rb") as file:
        settings = json.load(file)
    set_limits(settings)
    Server(settings).serve()
