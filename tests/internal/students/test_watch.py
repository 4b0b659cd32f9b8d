"""`searchlab grade --watch` grades again on each save."""

import itertools
import os
import re
import signal
import subprocess
import sys
from functools import partial

from searchlab.files import write_tree

from ..examples.priced import dogcat
from ..helpers import edit, needs_bash, short_word_lists


@needs_bash
def test_watch_grades_again_on_a_save(tmp_path):
    dogcat("right").write(tmp_path)
    command = [sys.executable, "-m", "searchlab", "grade", "--watch", "--check", "dogcat/loads"]
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job does not
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
    ) as watcher:
        lines = (line for line in watcher.stdout if line.startswith(("Automatic", "Waiting")))
        first, _ = next(lines), next(lines)
        edit(tmp_path / "dc.py", "import search", "import (")
        second, _ = next(lines), next(lines)
        os.kill(watcher.pid, signal.SIGINT)
    assert (first[-4:-1], second[-4:-1], watcher.returncode) == ("2/2", "0/2", 1)


@needs_bash
def test_watch_shows_the_first_failure_before_it_grades_in_full(master, tmp_path):
    write_tree(master, short_word_lists())
    work = tmp_path / "work"
    dogcat("unreadable", swap={"import search": "import ("}).write(work)
    command = [sys.executable, "-m", "searchlab", "grade", "--watch", "dogcat", work]
    with subprocess.Popen(command, cwd=master, stdout=subprocess.PIPE, text=True) as watcher:
        assert any(line.startswith("Waiting") for line in watcher.stdout)
        dogcat("wrong", swap={"c + 1\n": "c + 2\n"}).write(work)
        early = "".join(itertools.takewhile(lambda line: "in full" not in line, watcher.stdout))
        score = next(line for line in watcher.stdout if line.startswith("Automatic"))
        watcher.terminate()
    assert re.search(r"At first sight: path_cost .* \(steps\)\n.* should give 1,", early)
    assert score == "Automatic score: 78/80\n"
