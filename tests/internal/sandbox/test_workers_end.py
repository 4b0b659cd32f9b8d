"""A worker leaves no process behind, and does not start on a full disk."""

import subprocess
import sys
import time

import psutil
import pytest

from searchlab.course import ROOT

from ..helpers import example, graded, in_sandbox, refusal, run, slow, workers_under
from .kinds import PLAIN, SANDBOXES


@pytest.mark.parametrize("env", [in_sandbox("bubblewrap")])
@pytest.mark.parametrize("kilobytes", [4, 1000])
def test_a_full_temporary_disk_gets_a_message(kilobytes, env, tmp_path):
    small = ["bwrap", "--dev-bind", "/", "/", "--size", kilobytes * 1024, "--tmpfs", tmp_path]
    command = [sys.executable, "-m", "searchlab", "grade", "--assignment", "boggle"]
    assert "is full" in refusal(run(*small, *command, env=PLAIN | {"TMPDIR": str(tmp_path)}))


@pytest.mark.parametrize("name", ["child-that-outlives-the-worker", slow("many-processes")])
def test_a_plain_worker_leaves_no_process(name, tmp_path):
    checks = ["--check", "boggle/loads", "--check", "boggle/legal-moves"]
    done, _ = graded(example(name).write(tmp_path), *checks, env=PLAIN | {"TMPDIR": str(tmp_path)})
    assert example(name).says in done.stdout
    assert not workers_under(tmp_path.resolve())


@pytest.mark.parametrize("mode", [*SANDBOXES, PLAIN])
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
