"""Runs the command in a fork of a process that has done its imports, to save a second a time."""

import io
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess

from searchlab import cli

CONTEXT = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
CONTEXT.set_forkserver_preload(["numpy", "tqdm", "searchlab.judge.grade", "searchlab.cli"])


def searchlab(*arguments, env):
    with ProcessPoolExecutor(1, CONTEXT) as fork:
        return fork.submit(_main, list(map(str, arguments)), env).result()


def _main(arguments, env):
    os.environ.update(env)
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        return CompletedProcess(arguments, cli.main(arguments), out.getvalue(), err.getvalue())
