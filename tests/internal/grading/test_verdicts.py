"""Every example submission gets exactly the verdict that it is owed, and commands that show why."""

import os
import re
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from searchlab.files import write_tree

from ..examples import breaking
from ..helpers import KINDS, in_sandbox, lost, owed, slow, verdict, workers_under

MAX_SCORE = {"dogcat": 80, "boggle": 50, "boggle1": 18}
AS_IT_IS, ON_PART_1 = {}, {"part": "1"}
# The quick run has one example of each kind of thing, with any change that makes it cheaper.
# The full run has every example as it is.
QUICK = {
    # Right work
    "dogcat-generator-of-tuples-and-other-names": AS_IT_IS,
    "boggle-script-with-no-runboard": AS_IT_IS,
    "boggle-own-board-dictionary-and-helper": ON_PART_1,
    # A wrong answer, and the checks that wait for it
    "dogcat-j-and-x-cost-8": AS_IT_IS,
    "dogcat-h-over-at-one-word": AS_IT_IS,
    "dogcat-h-is-too-high-only-for-a-typed-cost": AS_IT_IS,
    "boggle-legal-moves-ignores-path": AS_IT_IS,
    "boggle-loses-dead-ends": AS_IT_IS,
    # Files that cannot be used as they are
    "dogcat-syntax-error": AS_IT_IS,
    "dogcat-no-file": AS_IT_IS,
    "dogcat-huge-file": AS_IT_IS,
    "boggle-saved-as-utf-16": AS_IT_IS,
    "boggle-copy-in-the-name": AS_IT_IS,
    # Each limit, and a forgery
    "boggle-loop-under-bare-except": {"limits": {"call_seconds": 1}},
    "boggle-segfault": ON_PART_1,
    "boggle-100-mb-of-output": ON_PART_1,
    "boggle-unbounded-memory": ON_PART_1 | {"limits": {"memory_mb": 100}, "says": "than 100 MB"},
    "boggle-fills-the-disk": AS_IT_IS,
    "boggle-many-processes": AS_IT_IS,
    "boggle-prints-a-forged-result": AS_IT_IS,
}
# Landlock has no namespace to end with the worker, so these are where it could differ.
QUICK_IN_LANDLOCK = {
    "boggle-child-that-outlives-the-worker": AS_IT_IS,
    "boggle-many-processes": AS_IT_IS,
}


def name_of(example):
    return f"{example.assignment}-{example.name}"


def cases(kinds, quick):
    """A case for each example of these kinds. Those that `quick` does not name are slow."""
    for kind in kinds:
        for example in kind.EXAMPLES:
            id = f"{kind.__name__.rpartition('.')[2]}-{name_of(example)}"
            changes = quick.get(name_of(example))
            if changes:
                yield pytest.param(replace(example, **changes), id=f"{id}-cheaply")
            yield pytest.param(example, id=id) if changes == AS_IT_IS else slow(example, id=id)


def test_the_quick_examples_exist():
    names = {name_of(example) for kind in KINDS for example in kind.EXAMPLES}
    assert names >= {*QUICK, *QUICK_IN_LANDLOCK}


@pytest.mark.parametrize("example", list(cases(KINDS, QUICK)))
def test_verdict(example, tmp_path, students_copy):
    done, result = verdict(example, tmp_path)
    assert not result["errors"]
    assert lost(result) == owed(example, result), done.stdout
    assert example.score in (None, result["score"]), done.stdout
    assert re.search(example.says, done.stdout, re.DOTALL), done.stdout
    failures = [check for check in result["checks"] if check["status"] == "failed"]
    if example.never_says:
        assert not any(re.search(example.never_says, check["message"]) for check in failures)
    assert result["max_score"] == MAX_SCORE[example.assignment + example.part]
    assert done.returncode == (1 if example.loses else 0)
    assert len(done.stdout) < 20_000 and not done.stderr

    assert not workers_under(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"work", "course.toml"}

    with_commands = [check for check in failures if check["try_it"]]
    assert with_commands or not example.shows
    if with_commands and sys.platform != "win32" and not example.unsafe:
        for name in ("theirs", "right"):
            write_tree(tmp_path / name, students_copy)
        example.write(tmp_path / "theirs")
        if "search.py" in example.beside:  # the grader uses the originals, and says so
            write_tree(
                tmp_path / "theirs",
                {n: students_copy[n] for n in example.beside if n in students_copy},
            )
        unedited = replace(
            example, swap={}, add="", methods="", saved_as="", encoding="utf-8", beside={}
        )
        unedited.write(tmp_path / "right")
        shown = [expect_to_show(check, tmp_path) for check in with_commands]
        assert re.search(example.shows, shown[0].strip())


@pytest.mark.parametrize("env", [in_sandbox("landlock")])
@pytest.mark.parametrize("example", list(cases([breaking], QUICK_IN_LANDLOCK)))
def test_what_breaks_graders_has_the_same_verdict_without_bubblewrap(example, env, tmp_path):
    done, result = verdict(example, tmp_path, env=env)
    assert (result["sandbox"], result["errors"]) == ("landlock", [])
    assert lost(result) == owed(example, result), done.stdout
    assert re.search(example.says, done.stdout, re.DOTALL), done.stdout
    assert not workers_under(tmp_path)


def expect_to_show(check, tmp_path):
    """The command behaves otherwise than on right work, and any error is the one described."""
    what = check["feedback"]["what"]
    hangs = "was stopped after" in what
    status, shown = pasted(check["try_it"], tmp_path / "theirs", seconds=1.5 if hangs else 60)
    assert (status is None) == hangs, shown
    if "Traceback" in shown:
        error = shown.strip().splitlines()[-1]
        named = re.findall(r"\w+Error|Skipped|'[\w./:]+\.\w+'|None", error)
        assert any(name in what for name in named) or "keyboard" in what, (what, shown)
    assert (status, shown) != pasted(check["try_it"], tmp_path / "right", seconds=60)
    return shown


def pasted(command, folder, seconds):
    """The exit status, None if it did not end in time, and the output less any timings."""
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(
        ["bash", "-c", command], cwd=folder, env=env, start_new_session=True, **streams
    ) as shell:
        try:
            output = shell.communicate(timeout=seconds)[0][-20_000:].decode(errors="replace")
        except subprocess.TimeoutExpired:
            os.killpg(shell.pid, signal.SIGKILL)
            return None, ""
    return shell.returncode, re.sub(r"(in |time:)0\.\d+", r"\1", output)
