"""Ways to run the product as a user does."""

import dataclasses
import fnmatch
import functools
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from searchlab.course import ROOT
from searchlab.files import read_tree
from searchlab.worker import sandbox

from . import forked
from .examples import breaking, ordinary, priced, right, wrong

COURSE_DATA = ROOT.parent / "shared" / "course-data"
KINDS = (right, ordinary, breaking, wrong, priced)
NOT_THE_PROJECT = shutil.ignore_patterns(".git", ".venv", "*_cache", "*.pyc.*", "internal")
GIT_SETTINGS = [
    *("-c", "user.name=student01", "-c", "user.email=student01@example.com"),
    *("-c", "core.compression=0", "-c", "maintenance.auto=false"),  # for speed
]


def run(*command, cwd=ROOT, env=None):
    return subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=500,
    )


def python(*arguments, **options):
    return run(sys.executable, *arguments, **options)


def in_a_new_python(*arguments, **options):
    """`python -m searchlab`, for the tests that are about how it starts."""
    return python("-m", "searchlab", *arguments, **options)


def searchlab(*arguments, **options):
    """Run one command in a fork. With cwd set to a copy of the project, this runs that copy."""
    if any(name.startswith("PYTHON") for name in options.get("env") or ()):  # read only at start
        return in_a_new_python(*arguments, **options)
    return forked.searchlab(*arguments, **options)


def graded(folder: Path, *arguments, command=searchlab, **options):
    """The finished process, and its result file."""
    output = folder / "result.json"
    done = command("grade", folder, "--json", output, *arguments, **options)
    assert output.exists(), done.stdout + done.stderr
    return done, json.loads(output.read_text(encoding="utf-8"))


def slow(*values, **options):
    """A case for `parametrize` that only the full run has. The quick run has one of its kind."""
    return pytest.param(*values, marks=pytest.mark.slow, **options)


def copy_of_the_project(folder: Path):
    return shutil.copytree(ROOT, folder, ignore=NOT_THE_PROJECT)


def quick_copy(master: Path, folder: Path):
    """A copy of a copy. Its searchlab/ is hard links, so change that only with `edit`."""
    shutil.copytree(master / "searchlab", folder / "searchlab", copy_function=os.link)
    is_linked = shutil.ignore_patterns("searchlab")
    return shutil.copytree(master, folder, ignore=is_linked, dirs_exist_ok=True)


@functools.cache
def short_word_lists():
    """A tenth of each list, by its file's name.

    The shortest ladders of dog cat and bear duck are still there, as are the sample board's words.
    """
    rows = gzip.decompress((ROOT / "words34.txt.gz").read_bytes()).decode().splitlines(True)
    kept = [row for row in rows if set(row.split()[0]) <= set("abcdeghkortu")]
    named = [row for row in rows if row.split()[0] in ("kit", "zap", "oozy", "aqua")]
    words = (ROOT / "twl06.txt").read_text(encoding="utf-8").splitlines(True)
    short = {word for word in words if len(word.strip()) <= 5}
    return {
        "words34.txt.gz": gzip.compress("".join(sorted(kept + named)).encode()),
        "twl06.txt": "".join(sorted(short.union(words[::50]))).encode(),
    }


def handouts_with_fixed_samples():
    """The handouts without the comments that have a release run each sample command again."""
    handouts = read_tree(ROOT, "docs/boggle.md", "docs/dogcat.md")
    return {name: re.sub(rb"(?m)^<!-- .* -->\r?\n", b"", text) for name, text in handouts.items()}


def lost(result):
    """The names of the checks that lost points."""
    return {c["id"].partition("/")[2] for c in result["checks"] if c["score"] < c["max_score"]}


def owed(example, result):
    """The names of the checks that it should lose."""
    names = [check["id"].partition("/")[2] for check in result["checks"] if check["max_score"]]
    return {name for pattern in example.loses.split() for name in fnmatch.filter(names, pattern)}


def edit(path: Path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.unlink()  # which may be a link to a file that other tests share
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def course_with(path: Path, **values):
    """A copy of course.toml with new values for some keys."""
    text = (ROOT / "course.toml").read_text(encoding="utf-8")
    for key, value in values.items():
        text, count = re.subn(rf"(?m)^{key} = .*", f"{key} = {value}", text)
        assert count
    path.write_text(text, encoding="utf-8")
    return path


def refusal(done):
    """The one line with which a command turned down its input."""
    assert done.returncode != 0
    assert len(done.stderr.strip().splitlines()) == 1, done.stderr
    return done.stderr


def dated_course(year=2021):
    """The text of course.toml, with deadlines in that year."""
    text = (ROOT / "course.toml").read_text(encoding="utf-8")
    for table, day in {"dogcat": "03-04", "boggle": "02-11", "boggle.parts.1": "02-04"}.items():
        header = f"[assignments.{table}]\n"
        text = text.replace(header, f"{header}due = {year}-{day}T23:59:00\n")
    return text


def quick_course(path: Path, year=2021):
    """The course with a few quick DOGCAT checks in force: 8 points, 3 hidden and 8 written."""
    text = dated_course(year)
    text = text.replace('module = "dc.py"', 'module = "dc.py"\npart = "q"')
    checks = '["arguments", "goal-test", "repr", "new-ladders-steps"]'
    part = f'[assignments.dogcat.parts.q]\nchecks = {checks}\nwritten = ["D1", "D2"]\n'
    path.write_text(f"{text}\n{part}", encoding="utf-8")
    return path


def example(name):
    (found,) = (e for kind in KINDS for e in kind.EXAMPLES if e.name == name)
    return found


def slowed(example, function, seconds):
    """The same example, with a sleep at the start of one method or function."""
    owner = "DC." if example.assignment == "dogcat" else ""
    sleep = f"""
def slowly(function):
    def call(*args, **kwargs):
        __import__("time").sleep({seconds})
        return function(*args, **kwargs)
    call.__wrapped__ = function
    return call
{owner}{function} = slowly({owner}{function})
"""
    return dataclasses.replace(example, last=sleep)


def verdict(example, folder: Path, *arguments, env=None, **limits):
    """The example, graded in the folder as its fields say."""
    course = course_with(
        example.write(folder / "work").parent / "course.toml", **example.limits | limits
    )
    return graded(
        folder / "work",
        *("--assignment", example.assignment, "--part", example.part, "--course", course),
        *arguments,
        env={"TMPDIR": str(folder), **(env or {})},
    )


def git(folder, *arguments, date="2021-01-01T12:00:00Z"):
    done = run("git", *GIT_SETTINGS, *arguments, cwd=folder, env={"GIT_COMMITTER_DATE": date})
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit_all(folder, **options):
    if not (folder / ".git/HEAD").exists():
        git(folder, "init", "--template=", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "--quiet", "-m", "Work", **options)
    return git(folder, "rev-parse", "HEAD")


def code_blocks(path: Path, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", path.read_text(encoding="utf-8"))


def workers_under(folder):
    processes = psutil.process_iter(["environ"])
    marks = ((p, (p.info["environ"] or {}).get(sandbox.MARK, "")) for p in processes)
    return [process for process, mark in marks if mark.startswith(str(folder.resolve()))]


starts_here = functools.cache(sandbox.starts)


def in_sandbox(kind):
    """A parameter that is the environment for that sandbox, and is skipped where it cannot run."""
    cannot = pytest.mark.skipif(not starts_here(kind), reason=f"{kind} does not work here")
    return pytest.param({"SEARCHLAB_SANDBOX": kind}, id=kind, marks=cannot)


needs_bash = pytest.mark.skipif(sys.platform == "win32", reason="runs shell scripts")
