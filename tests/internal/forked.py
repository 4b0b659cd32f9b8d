"""Runs the command in a fork of a process that has imported this file, which saves its start-up."""

import io
import multiprocessing
import os
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess

from searchlab import cli
from searchlab.course import load_course
from searchlab.deliverable import deliverables
from searchlab.instructor.grading.apart import warm_up
from searchlab.options import Options
from searchlab.worker import sandbox

with warnings.catch_warnings(action="ignore"):  # hypothesis dislikes being run from a conftest
    for deliverable in deliverables(load_course()):
        warm_up(deliverable, Options())

CONTEXT = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
CONTEXT.set_forkserver_preload([__name__])


def searchlab(*arguments, env=None):
    with ProcessPoolExecutor(1, CONTEXT) as fork:
        return fork.submit(_main, list(map(str, arguments)), env or {}).result()


def _main(arguments, env):
    os.environ.update(env)
    sandbox.kind.cache_clear()
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        return CompletedProcess(arguments, cli.main(arguments), out.getvalue(), err.getvalue())
