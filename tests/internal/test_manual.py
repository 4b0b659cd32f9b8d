"""The commands of docs/instructors.md, in its order, on local repositories."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from searchlab.course import ROOT

from .helpers import code_blocks, example, needs_bash, run
from .school import answers

ON_TIME = "2020-01-01T12:00:00Z"


@pytest.mark.slow
@needs_bash
def test_a_term_from_release_to_returned_feedback(master, school, host):
    blocks = code_blocks(ROOT / "docs/instructors.md", "sh")
    release, url, collect, part_1, update, part_2, mark, finish = blocks
    start = f'searchlab() {{ "{sys.executable}" -m searchlab "$@"; }}\n'
    start += url.replace("https://github.com/ORGANIZATION/ai-", f"{host.folder}/hw-")

    def step(block):
        done = run("bash", "-ec", start + block, cwd=master)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    step(release)
    work = {"student01": "plain", "student02": "loses-dead-ends"}
    host.enrol(*work)
    for student, name in work.items():
        shutil.copytree(school.home / "template", host.own(student))
        host.push(student, {}, ON_TIME)
        host.push(student, {"boggle.py": example(name).source()}, ON_TIME)
    step(collect + part_1)
    assert "18/18" in host.show("student02", "searchlab-feedback:boggle-part1.txt")

    step(update)
    for student in work:
        host.pull(student)
        assert "## B5" in (host.own(student) / "questions.md").read_text("utf-8")
        host.push(student, {"questions.md": answers(student, "B")}, ON_TIME)
    step(part_2)
    assert "Held back (boggle-part2, needs marking): student01, student02" in step(finish)

    school.out = school.home / "grades"
    school.save([row | {"mark": 9, "comment": "Good."} for row in school.rows("marks.csv")])
    command, env = (
        [sys.executable, "-m", *mark.split(), "--port=0"],
        os.environ | {"BROWSER": "true"},
    )
    with subprocess.Popen(command, cwd=master, env=env, stdout=subprocess.PIPE) as server:
        assert any(b"http://127.0.0.1" in line for line in server.stdout)
        run("sleep", 1)
        server.send_signal(signal.SIGTERM)
        server.communicate()
    assert "95/100  total" in step(finish)
    returned = host.show("student02", "searchlab-feedback:boggle-part2.txt")
    assert "B5: 9/10  Good." in returned and "Not in your report: JEON" in returned
    assert school.column("total", "term.csv") == ["95", "94"]
