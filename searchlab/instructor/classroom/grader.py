"""A process that grades one student after another, so that it starts and warms up only once.

No student's code runs in it: that still gets a new worker, in a new sandbox.
"""

import gc
import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path

from searchlab import cli
from searchlab.course import PACKAGE
from searchlab.judge.apart import grade_with
from searchlab.result import Result

FINISHED = "\0finished\n"
TURNS = 20  # students for one process, whose memory creeps up with each


class Grader:
    """Starts its process when one is needed, and another if that one dies or has had its turns."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._turns_left = 0

    def grade(self, folder: Path, *arguments: str) -> Result:
        """The result of `searchlab grade` on this folder."""
        return grade_with(self._ask, folder, *arguments)

    def close(self) -> int:
        """End the process, and return its exit status."""
        process, self._process = self._process, None
        if process:
            process.communicate()
        return process.returncode if process else 0

    def _ask(self, command: list[str]) -> str:
        """Wait for the command to finish, and return anything that went wrong."""
        if not (self._process and self._process.poll() is None and self._turns_left):
            self.close()
            self._turns_left = TURNS
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__],
                cwd=PACKAGE.parent,
                env=os.environ | {"PYTHONSAFEPATH": "", "PYTHONIOENCODING": "utf-8"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
        self._turns_left -= 1
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        with suppress(OSError):  # it has died, and what it printed will say why
            print(json.dumps(command), file=requests, flush=True)
        log = ""
        for line in replies:
            if line == FINISHED:
                return log
            log += line
        return f"Grading ended with status {self.close()}.\n{log}"


def serve() -> int:
    """Run each command that arrives, until one fails or grade-class is gone."""
    for request in sys.stdin:
        with redirect_stdout(io.StringIO()):
            status = cli.main(json.loads(request))
        if status not in (cli.SUCCESS, cli.FALLS_SHORT):
            return status  # after a fault of its own, the next student gets a new process
        print(f"\n{FINISHED}", end="", flush=True)
        _forget_checks()
        gc.collect()
        if not gc.get_freeze_count():
            gc.freeze()  # the libraries and the oracle's tables, which need not be walked again
    return cli.SUCCESS


def _forget_checks() -> None:
    """Have them imported afresh, so that no global takes one student's answers to the next."""
    for name, module in list(sys.modules.items()):
        is_check = name.startswith("tests.") and not hasattr(module, "__path__")
        if is_check and not getattr(module, "KEEP_LOADED", False):
            package, _, child = name.rpartition(".")
            del sys.modules[name]
            vars(sys.modules[package]).pop(child, None)


if __name__ == "__main__":
    sys.exit(serve())
