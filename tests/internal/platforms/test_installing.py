"""searchlab works when installed from a wheel or a git address."""

import sysconfig

import pytest

from ..helpers import (
    commit_all,
    needs_bash,
    python,
    refusal,
    run,
    slow,
)
from .releases import NO_BYTECODE, contents

pytestmark = needs_bash


def as_a_wheel(source):
    wheels = source.with_name("wheels")
    python("-m", "hatchling", "build", "-t", "wheel", "-d", wheels, cwd=source)
    (wheel,) = wheels.glob("*.whl")
    return wheel


def as_a_git_url(source):
    commit_all(source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("packed", [as_a_wheel, slow(as_a_git_url)])
def test_an_installed_copy_grades_and_releases(packed, installer, small_master, tmp_path):
    run("python3", "-m", "venv", tmp_path / "venv", env=installer)
    env = {"PATH": f"{tmp_path}/venv/bin:/usr/bin:/bin", **NO_BYTECODE}

    def installed(*arguments):
        return run("searchlab", *arguments, cwd=tmp_path, env=env)

    assert run("pip", "install", packed(small_master), env=env).returncode == 0
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    assert not {"search", "utils", "tests", "dc", "boggle"} & {p.stem for p in site.iterdir()}
    done = installed("grade", small_master, "--check", "dogcat/new-ladders-steps")
    assert "Automatic score: 3/3" in done.stdout, done.stderr
    assert ".[instructor]" in refusal(installed("release", "x"))

    # With the instructor's libraries lent to it, the installed copy makes a release too.
    (site / "lent.pth").write_text(sysconfig.get_path("purelib"))
    done = installed("release", "again", "--part", "1")
    assert "18/18" in done.stdout, done.stderr
    assert b"prefixesOf" not in contents(tmp_path / "again")
