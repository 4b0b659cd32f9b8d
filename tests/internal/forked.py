"""Runs the command in a fork of a process that has imported warm.py, which saves its start-up."""

import multiprocessing
import os
import re
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from subprocess import CompletedProcess

from searchlab.course import ROOT

PATIENCE = 500  # seconds
PROGRAMS = {"searchlab": "searchlab.cli", "nbgrader": "nbgrader.apps.nbgraderapp"}  # with a `main`
CONTEXT = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
CONTEXT.set_forkserver_preload([f"{__package__}.warm"])
# A copy of the project is lent this module, whose templates are slow to compile.
TEMPLATES = "searchlab.instructor.web.pages.templates"


class Running:
    """A command that has been started."""

    def __init__(self, process, stdout, stderr):
        self.process, self.stdout, self.stderr = process, stdout, stderr

    def first_printed(self, pattern):
        """Wait until it prints something that matches, and return that."""
        while not (found := re.search(pattern, _text(self.stdout))):
            assert self.process.is_alive(), _text(self.stderr)
            time.sleep(0.02)
        return found[0]

    def finished(self):
        self.process.join(PATIENCE)
        assert not self.process.is_alive()
        printed = _text(self.stdout), _text(self.stderr)
        return CompletedProcess("searchlab", self.process.exitcode, *printed)


@contextmanager
def started(*arguments, cwd=ROOT, project=None, env=None, typed="", now=None, program="searchlab"):
    """The command, running in `cwd`, with its clock set to `now` if that is given.

    The code that runs is that of `project`, or of `cwd` if that is a copy of the project.
    """
    command = [program, *map(str, arguments)]
    environment = {**os.environ, **(env or {})}
    with tempfile.TemporaryDirectory() as folder:
        stdin, stdout, stderr = streams = [Path(folder, name) for name in ("in", "out", "err")]
        stdin.write_text(typed, encoding="utf-8")
        stdout.touch()
        stderr.touch()
        settings = (command, cwd, Path(project or cwd), environment, streams, now)
        process = CONTEXT.Process(target=_main, args=settings)
        process.start()
        try:
            yield Running(process, stdout, stderr)
        finally:
            process.kill()
            process.join()


def searchlab(*arguments, **options):
    """What the command gives. It takes the options of `started`."""
    with started(*arguments, **options) as command:
        return command.finished()


def nbgrader(*arguments, **options):
    """What nbgrader's own command gives."""
    return searchlab(*arguments, program="nbgrader", **options)


def clock_set_to(moment):
    """A function to put in place of `clock.now`, which runs on from that moment."""
    shift = datetime.fromisoformat(moment) - datetime.now(UTC)
    return lambda: datetime.now(UTC) + shift


def _text(path):
    return path.read_text("utf-8", "replace")


def _main(command, cwd, project, environment, streams, now):
    _redirect(*streams)
    os.chdir(cwd)
    _use_environment(environment)
    if project != ROOT and (project / "searchlab").is_dir():
        _use_copy(project)
    if now:
        from searchlab.instructor import clock

        clock.now = clock_set_to(now)
    sys.argv = command
    main = import_module(PROGRAMS[command[0]]).main
    sys.exit(main())


def _redirect(stdin, stdout, stderr):
    """The descriptors too, so that whatever the command starts is heard."""
    sys.stdin = stdin.open(encoding="utf-8")
    sys.stdout = stdout.open("a", encoding="utf-8", buffering=1)
    sys.stderr = stderr.open("a", encoding="utf-8", buffering=1)
    os.dup2(sys.stdout.fileno(), 1)
    os.dup2(sys.stderr.fileno(), 2)


def _use_environment(environment):
    from searchlab.worker import sandbox

    if environment.get(sandbox.CHOICE) != os.environ.get(sandbox.CHOICE):
        sandbox.kind.cache_clear()
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None  # so that TMPDIR is read again


def _use_copy(folder):
    """Forget our own modules and keep the libraries, so that the next import is the copy's."""
    from searchlab.worker import canary, sandbox

    proved = sandbox.kind, canary._got_through
    for name in sys.modules.keys() - {TEMPLATES}:
        if name.partition(".")[0] in ("searchlab", "tests"):
            del sys.modules[name]
    sys.path.insert(0, str(folder))
    import searchlab
    from searchlab.worker import canary, sandbox

    sandbox.kind, canary._got_through = proved  # which remember what they found
    assert Path(searchlab.__file__).parent.samefile(folder / "searchlab")
