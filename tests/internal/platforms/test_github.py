"""A release for GitHub works from the student's first command to the workflow's report."""

import json
import re
import shutil

import pytest
import yaml

from searchlab.course import ROOT
from searchlab.reports import github
from searchlab.result import Check, Result, Section

from ..helpers import (
    code_blocks,
    commit_all,
    edit,
    git,
    needs_bash,
    refusal,
    run,
    searchlab,
    slow,
)
from .releases import HIDDEN_CHECK, SOLUTION, contents

pytestmark = needs_bash
SECRETS = [SOLUTION, HIDDEN_CHECK, b"prefixesOf", b"inch and unau", b"BEGIN SOLUTION"]


def commands_obeyed(log):
    """The workflow commands in a log that Actions would act on."""
    live = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", log)
    return re.findall(r"(?m)^\s*::(\w+ [^,:]*)|(##\[)", live)


@pytest.mark.parametrize(("course", "dogcat", "total"), [("small", 8, 26), slow("whole", 71, 117)])
def test_from_a_release_to_full_marks_in_the_workflow(
    course, dogcat, total, installer, request, tmp_path
):
    master = request.getfixturevalue("small_master") if course == "small" else ROOT
    if course == "small":
        edit(master / "course.toml", 'module = "boggle.py"', 'module = "boggle.py"\npart = "1"')
    template, clone = tmp_path / "template", tmp_path / "clone"
    assert searchlab("release", template, cwd=master).returncode == 0
    everything = contents(template)
    for secret in SECRETS:
        assert secret not in everything
    commit_all(template)
    git(tmp_path, "clone", template, clone)

    # The student follows the README, with this Python as python3.
    env = installer | {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    first = run("bash", "-ec", code_blocks(clone / "README.md", "sh")[0], cwd=clone, env=env)
    assert f"Automatic score: 0/{total}" in first.stdout and "Start with" in first.stdout, (
        first.stderr
    )
    env["PATH"] = f"{clone}/.venv/bin:/usr/bin:/bin"
    assert not re.search("(?i)jupyter|nbgrader", run("pip", "list", env=env).stdout)
    assert 'pip install -e ".[report]"' in refusal(
        run("searchlab", "analyze", "--out", "x", cwd=clone, env=env)
    )

    for name in ("dc.py", "boggle.py"):
        shutil.copy(ROOT / name, clone)
    edit(clone / "dctest.py", "PAIRS = [", "PAIRS = [  # mine")
    plain = run("pytest", cwd=clone, env=env)
    assert plain.returncode == 0 and f"Automatic score: {total}/{total}" in plain.stdout

    workflow = yaml.safe_load((clone / ".github/workflows/classroom.yml").read_text())
    assert workflow["permissions"] == {"contents": "read"}
    steps = workflow["jobs"]["run-autograding-tests"]["steps"]
    runs = [run("bash", "-ec", step["run"], cwd=clone, env=env) for step in steps if "run" in step]
    assert [done.returncode for done in runs] == [0, 0, 0], runs
    assert len(list(clone.glob("explore-*.html"))) == 2
    done = runs[1]
    report = f'{{"totalPoints":{total},"maxPoints":{total}}}'
    assert (
        done.stdout.startswith("DOGCAT") and f": {dogcat}/{dogcat}" in done.stdout.splitlines()[0]
    )
    assert f"::notice title=Autograding complete::Points {total}/{total}" in done.stdout
    assert f"::notice title=Autograding report::{report}" in done.stdout
    assert "::warning title=dctest.py,file=dctest.py::" in done.stdout
    assert f"{total}/{total}" in (tmp_path / "summary.md").read_text(encoding="utf-8")
    assert json.loads((clone / "result.json").read_text())["score"] == total


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_every_workflow_passes_actionlint(students_copy, tmp_path):
    student = tmp_path / "classroom.yml"
    student.write_bytes(students_copy[".github/workflows/classroom.yml"])
    done = run("actionlint", student, *ROOT.glob(".github/workflows/*.yml"))
    assert done.returncode == 0, done.stdout


def test_student_text_issues_no_command_and_no_markup(tmp_path, capsys, monkeypatch):
    text = "50%\n::error::a\n  ##[error]b\n```\n<img src=x>"
    check = Check("x/y", "Title", "failed", 0, 1, text, file="a,b.py", line=3)
    result = Result(
        score=0,
        max_score=1,
        seed=0,
        sandbox="none",
        assignments=[Section("x", "X", 0, 1, 0)],
        checks=[check],
        notes=[text],
    )
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    github.publish(result)
    log = capsys.readouterr().out
    assert [name for name, _ in commands_obeyed(log)] == [
        "error title=Title",
        "notice title=Autograding complete",
        "notice title=Autograding report",
    ]
    assert "file=a%2Cb.py,line=3::50%25%0A" in log
    assert re.search("(?s)\n````text\n.*<img.*\n````\n$", (tmp_path / "summary").read_text("utf-8"))


def test_the_whole_template_has_no_solution_and_no_hidden_check(students_copy):
    everything = b"".join(students_copy.values())
    assert [secret for secret in SECRETS if secret in everything] == []
