"""One worker with a student's files in it: each request, its replies, and the limits on it."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from searchlab.deliverable import Deliverable
from searchlab.errors import GraderError, TooSlow
from searchlab.files import read_tree
from searchlab.submission import Submission
from searchlab.worker.budget import Budget
from searchlab.worker.diagnosis import ENDLESS, explain_stop, read_crash_log
from searchlab.worker.inside.messages import (
    Call,
    Cancel,
    Done,
    Items,
    Loading,
    Pulse,
    Raised,
    Ready,
    Reply,
    Trace,
)
from searchlab.worker.meter import TICK, Meter
from searchlab.worker.process import Silence, Worker

START_SECONDS = 60
Enough = Callable[[float], bool]  # given the seconds spent on a stream, whether to end it


class Session:
    def __init__(
        self,
        deliverable: Deliverable,
        submission: Submission,
        budget: Budget,
        skipped_lines: Sequence[int] = (),
    ) -> None:
        self.submission, self.budget, self.limits = submission, budget, deliverable.limits
        support = read_tree(deliverable.root, *deliverable.assignment.support)
        folder = submission.folder.resolve()
        self.worker = Worker(
            submission.files | submission.data | support,
            (deliverable.root / "tests" / deliverable.name / "probe.py").read_bytes(),
            self.limits,
            private=[folder, folder.parent, deliverable.root],
            files=list(submission.files),
            data_files=list(submission.data),
            skipped_lines=list(skipped_lines),
        )
        self._meter: Meter | None = None
        self.busy = False  # a request is unanswered, so the worker is of no more use
        self.loading_line = 0
        self.where = Trace()  # the last that is known of the student's code
        self.printed = ""  # some of what the last request's calls printed

    @property
    def meter(self) -> Meter:
        """The worker starts up in the background, and is first waited for here."""
        if not self._meter:
            if not isinstance(self.worker.receive(START_SECONDS), Ready):
                raise GraderError(f"The worker did not start.\n{self.worker.last_words()}")
            self._meter = Meter(self.worker, self.limits)
        return self._meter

    def converse(
        self, probe: str, args: Sequence[Any], enough: Enough | None = None
    ) -> Iterator[Items | Done | Raised]:
        """Send a request, and yield its batches of items and then its last reply.

        Until `enough`, a stream may make any number of calls, each with a time limit afresh.
        """
        self.budget.resume()
        self.meter.resume()
        self.worker.send(Call(probe, list(args), self.budget.patience()))
        self.busy, self.where, self.loading_line, self.printed = True, Trace(), 0, ""
        spent, since, moved_at = 0.0, 0.0, -math.inf
        try:
            while self.busy:
                reply = self.worker.receive(TICK)
                seconds = self.meter.read()
                self.budget.used += seconds
                spent += seconds
                match reply:
                    case Done() | Raised():
                        self.busy, self.printed = False, reply.printed
                    case Loading(line) if probe == "load":
                        self.loading_line, self.where, since = line, Trace(), spent
                    case Pulse(trace, moved_on, printed):
                        self.where, moved_at = trace, spent if moved_on else moved_at
                        self.printed = printed
                    case Items():
                        self.where, moved_at = Trace(), spent
                if enough:
                    since = max(since, moved_at)
                    if enough(spent):  # it must still finish, so that no hang passes for slowness
                        self.worker.send(Cancel())
                        enough = None
                if self.busy:
                    self._enforce_limits(reply, spent - since, spent - moved_at)
                if isinstance(reply, Items | Done | Raised):
                    yield reply
        finally:
            self.budget.pause()

    def close(self) -> bool:
        """End the worker, and say whether the student's code had left a process running."""
        left_some = bool(self._meter and len(self.worker.family()) > self._meter.own_processes)
        self.worker.stop()
        return left_some

    def _enforce_limits(self, reply: Reply | Silence | None, waited: float, stuck: float) -> None:
        """`stuck` is how long one and the same call into the student's code has lasted."""
        hint, patience = "", self.budget.patience(self.where.innermost or None)
        if reply is Silence.ENDED:
            what, hint = "ended Python itself", "look for os._exit, or for a crash in C code."
        elif reply is Silence.GARBLED:
            what = "wrote into the grader's own pipe"
        elif self.meter.excess:
            what = self.meter.excess
        elif waited > patience and stuck < patience / 2 and not self.loading_line:
            raise self._too_slow(f"for one case took over {patience:g} s, which is the limit")
        elif waited > patience:
            what = f"was stopped after {patience:g} s"
            hint = ENDLESS
            self.budget.hung_in.add(self.where.innermost)
        elif self.budget.left <= 0:
            raise self._too_slow(
                f"went on until the assignment's {self.limits.seconds:g} s ran out"
            )
        else:
            return
        crash = read_crash_log(self.worker.last_words(), self.submission)
        if not self.where.frames or reply is Silence.ENDED:
            self.where = crash
        if not self.where.frames and self.loading_line:
            self.where = Trace([(next(iter(self.submission.files)), self.loading_line, "<module>")])
        raise explain_stop(what, self.where, self.submission, hint)

    def _too_slow(self, what: str) -> TooSlow:
        calls = f"the calls of {self.where.function}" if self.where.function else "its calls"
        self.where = Trace()  # no one call would show it
        return TooSlow(
            f"Your code is too slow to check: {calls} {what}.",
            cause="out of time" if self.budget.left <= 0 else "",
        )
