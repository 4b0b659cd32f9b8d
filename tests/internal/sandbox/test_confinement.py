"""What student code can reach. Every target is a file or a loopback listener made by the test."""

import json
import re
import socket
import sys
from pathlib import Path

import pytest

from searchlab.course import ROOT
from searchlab.errors import UsageError
from searchlab.files import write_tree
from searchlab.worker import canary, sandbox
from searchlab.worker.sandbox import seatbelt
from searchlab.worker.sandbox.readable import PYTHON, ReadablePaths

from ..helpers import example, graded, in_sandbox, run, searchlab
from ..school import work
from .kinds import PLAIN, SANDBOXES

NONE_WORKS = {"SEARCHLAB_SANDBOX": "one that this system lacks"}
each_sandbox = pytest.mark.parametrize("env", SANDBOXES)


def attempt(folder, expression, env, **options):
    """What the expression gives in the worker, carried out in an error message."""
    folder.mkdir(exist_ok=True)
    (folder / "boggle.py").write_text(f"import os, socket\nraise ValueError('got', {expression})")
    _, result = graded(folder, "--check", "boggle/loads", env=env, **options)
    assert result["sandbox"] == env["SEARCHLAB_SANDBOX"]
    return result["checks"][0]["message"].splitlines()[0]


@pytest.fixture
def afresh(monkeypatch):
    """Lets a test choose the sandbox in this process."""

    def forget():
        sandbox.kind.cache_clear()
        canary._got_through.cache_clear()

    forget()
    yield monkeypatch
    monkeypatch.undo()
    forget()


@pytest.mark.parametrize("env", [*SANDBOXES, PLAIN])
def test_the_worker_has_no_tokens(env, tmp_path):
    env = env | {"GITHUB_TOKEN": "made-up", "SEARCHLAB_SEED": "7"}
    found = attempt(tmp_path, "list({'GITHUB_TOKEN', 'SEARCHLAB_SEED'} & set(os.environ))", env)
    assert "('got', [])" in found


@each_sandbox
def test_the_sandbox_hides_the_course_and_the_other_students(env, tmp_path):
    other = example("own-neighbor").write(tmp_path / "student02") / "dc.py"
    looks = [f"os.system('cat {private} > copy') == 0" for private in (other, ROOT / "dc.py")]
    assert "('got', True, True)" in attempt(tmp_path / "student01", ", ".join(looks), PLAIN)
    assert "('got', False, False)" in attempt(tmp_path / "student01", ", ".join(looks), env)


@each_sandbox
def test_what_right_work_may_need_is_allowed(env, tmp_path):
    uses = [
        "int(__import__('numpy').ones(3).sum())",
        "__import__('shutil').copy('boggle.py', 'copy.py')",
        "__import__('tempfile').TemporaryFile().write(b'x')",
        "__import__('subprocess').run(['echo'], capture_output=True).returncode",
        "__import__('concurrent.futures').futures.ThreadPoolExecutor().submit(int, 2).result()",
    ]
    assert "[3, 'copy.py', 1, 0, 2]" in attempt(tmp_path, f"[{', '.join(uses)}]", env)


@each_sandbox
def test_the_sandbox_has_no_network(env, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"socket.create_connection({listener.getsockname()}, 5).close()"
        assert "('got', None)" in attempt(tmp_path, connect, PLAIN)
        assert re.search("ConnectionRefused|Permission", attempt(tmp_path, connect, env))


@each_sandbox
def test_a_private_folder_inside_a_shown_one_stays_hidden(env, tmp_path):
    """As the course is, in a package that was installed without -e."""
    for name in (
        "libraries/numpy/open",
        "libraries/searchlab/secret",
        "scratch/work/x",
        "scratch/tmp/x",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    usual = sandbox.readable_paths([])
    visible = ReadablePaths(
        [*usual.shown, tmp_path / "libraries"], [tmp_path / "libraries/searchlab"]
    )
    start = sandbox.SANDBOXES[env["SEARCHLAB_SANDBOX"]](tmp_path / "scratch", visible)
    done = run(*start, "/bin/cat", *tmp_path.glob("libraries/*/*"), cwd=tmp_path / "scratch")
    assert done.stdout == "libraries/numpy/open"


@pytest.mark.skipif(sys.platform == "win32", reason="has no sandbox to fake")
def test_the_canary_sees_each_thing_that_a_sandbox_lets_through(afresh):
    afresh.setitem(sandbox.SANDBOXES, "leaky", lambda *_: [])
    afresh.setattr(sandbox, "_offered", lambda: ["leaky"])
    with pytest.raises(UsageError) as refused:
        canary.require_confinement()
    why, advice = str(refused.value).splitlines()
    for deed in (
        "read a private file",
        "read the course",
        "list a",
        "change files",
        "network",
        "end other",
    ):
        assert deed in why
    assert "SEARCHLAB_SANDBOX=none" in advice


@pytest.mark.parametrize("version", [1, 3, 5])
@pytest.mark.parametrize("env", [in_sandbox("landlock")])
def test_the_filter_makes_up_for_an_older_kernels_landlock(env, version, afresh, tmp_path):
    def older(scratch, visible):
        *start, rules = usual(scratch, visible._replace(shown=[*visible.shown, tmp_path]))
        return [*start, json.dumps(json.loads(rules) | {"newest_version": version})]

    usual = sandbox.SANDBOXES["landlock"]
    afresh.setenv("SEARCHLAB_SANDBOX", "landlock")
    afresh.setitem(sandbox.SANDBOXES, "landlock", older)
    canary.require_confinement()
    (readable := tmp_path / "library.py").write_text("whole")
    cut = f"import os; print(open('{readable}').read()); os.open('{readable}', os.O_TRUNC)"
    done = run(*older(tmp_path / "scratch", sandbox.readable_paths([])), PYTHON, "-S", "-c", cut)
    assert done.stdout == "whole\n" and done.returncode and readable.read_text() == "whole"


def test_with_no_sandbox_the_master_runs_only_its_own_code(tmp_path, students_copy):
    theirs = example("plain").write(tmp_path / "student01")
    for command in (["grade", "boggle", theirs], ["try", "boggle", "1", "--dir", theirs]):
        done = searchlab(*command, env=NONE_WORKS)
        assert done.returncode == 2 and len(done.stderr.splitlines()) == 2
        assert "no sandbox works here" in done.stderr
    own = ["grade", "--check", "boggle/loads"]
    assert searchlab(*own, ROOT, env=NONE_WORKS).returncode == 0
    write_tree(release := tmp_path / "release", students_copy)
    assert searchlab(*own, theirs, cwd=release, env=NONE_WORKS).returncode == 0


def test_with_no_sandbox_a_sync_grades_nothing_and_still_takes_in_marks(school, afresh):
    school.hand_in("student01", work())
    school.grade()
    school.fill_in()
    school.hand_in("student02", work("other = 1"))
    afresh.setattr(sandbox, "_offered", list)
    sandbox.kind.cache_clear()
    assert "no sandbox works here" in school.grade(status=2)
    assert school.column("status") == ["graded", "not graded yet"]


def test_the_profile_for_macos_takes_paths_only_as_parameters():
    odd = Path('/Users/a") (allow default) ;')
    visible = ReadablePaths([odd / "lib", odd / "lib/searchlab/venv"], [odd / "lib/searchlab"])
    _, _, profile, *parameters = seatbelt.command(odd / "scratch", visible)
    assert "Users" not in profile and profile.count("(") == profile.count(")")
    assert profile.startswith("(version 1)\n(deny default)") and "network" not in profile
    rules = re.findall(r'\((\w+) ([^()]*) \(subpath \(param "(\w+)"', profile)
    paths = dict(parameter[2:].split("=", 1) for parameter in parameters)
    assert [(verb, "write" in rights, Path(paths[name]).name) for verb, rights, name in rules] == [
        ("allow", False, "lib"),
        ("deny", False, "searchlab"),
        ("allow", False, "venv"),
        ("allow", True, "scratch"),
    ]
