"""What student code can reach. Every target is a file or a loopback listener made by the test."""

import socket
import subprocess
import sys
import time

import psutil
import pytest

from searchlab.course import ROOT
from searchlab.worker import sandbox

from .helpers import example, graded

sandboxed = pytest.mark.skipif(sandbox.kind() == "none", reason="bubblewrap does not work here")
PLAIN = {"SEARCHLAB_SANDBOX": "none"}


def attempt(folder, expression, env=None, **options):
    """What the expression gives in the worker, carried out in an error message."""
    folder.mkdir(exist_ok=True)
    (folder / "boggle.py").write_text(f"import os, socket\nraise ValueError('got', {expression})")
    _, result = graded(folder, "--check", "boggle/loads", env=env, **options)
    assert result["sandbox"] == ("none" if env and PLAIN.items() <= env.items() else sandbox.kind())
    return result["checks"][0]["message"].splitlines()[0]


@pytest.mark.parametrize("mode", [{}, PLAIN])
def test_the_worker_has_no_tokens(mode, tmp_path):
    env = mode | {"GITHUB_TOKEN": "made-up", "SEARCHLAB_SEED": "7"}
    found = attempt(tmp_path, "list({'GITHUB_TOKEN', 'SEARCHLAB_SEED'} & set(os.environ))", env)
    assert "('got', [])" in found


@sandboxed
def test_the_sandbox_hides_the_course_and_the_other_students(tmp_path, master):
    other = example("own-neighbor").write(tmp_path / "student02") / "dc.py"
    private = [other, master / "dc.py", master / "tests" / "hidden", master / "searchlab"]
    look = f"[os.path.exists(path) for path in {list(map(str, private))}]"
    assert str([True] * 4) in attempt(tmp_path / "student01", look, PLAIN, cwd=master)
    assert str([False] * 4) in attempt(tmp_path / "student01", look, cwd=master)


@sandboxed
def test_the_sandbox_allows_writing_only_in_scratch(tmp_path):
    target = tmp_path / "target.txt"
    target.write_text("untouched")
    assert "FileNotFoundError" in attempt(tmp_path / "work", f"open({str(target)!r}, 'w')")
    assert target.read_text() == "untouched"
    look = "[os.access(path, os.W_OK) for path in ('.', '/', '/dev', os.path.dirname(os.__file__))]"
    assert "[True, False, False, False]" in attempt(tmp_path / "work", look)


@sandboxed
def test_the_sandbox_has_no_network(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"socket.create_connection({listener.getsockname()}, 5).close()"
        assert "('got', None)" in attempt(tmp_path, connect, PLAIN)
        assert "ConnectionRefusedError" in attempt(tmp_path, connect)


def workers_under(folder):
    processes = psutil.process_iter(["environ"])
    return [
        p
        for p in processes
        if (p.info["environ"] or {}).get(sandbox.MARK, "").startswith(str(folder))
    ]


@pytest.mark.parametrize("name", ["child-that-outlives-the-worker", "many-processes"])
def test_a_plain_worker_leaves_no_process(name, tmp_path):
    checks = ["--check", "boggle/loads", "--check", "boggle/legal-moves"]
    done, _ = graded(example(name).write(tmp_path), *checks, env=PLAIN | {"TMPDIR": str(tmp_path)})
    assert example(name).says in done.stdout
    assert not workers_under(tmp_path.resolve())


@pytest.mark.parametrize("mode", [{}, PLAIN])
def test_a_worker_dies_with_its_grader(mode, tmp_path, monkeypatch):
    for name, value in (mode | {"TMPDIR": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    (tmp_path / "boggle.py").write_text("open('running', 'w').close()\nwhile True: pass")
    command = [sys.executable, "-m", "searchlab", "grade", tmp_path, "--assignment", "boggle"]
    with subprocess.Popen(command, cwd=ROOT) as grader:
        while not list(tmp_path.glob("*/work/running")):
            assert grader.poll() is None
            time.sleep(0.05)
        workers = workers_under(tmp_path.resolve())
        grader.kill()
    assert workers
    _, alive = psutil.wait_procs(workers, timeout=3)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
