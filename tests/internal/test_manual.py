"""The commands of docs/instructors.md, in its order, on local repositories."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from searchlab.course import ROOT

from .helpers import code_blocks, dated_course, example, needs_bash, run
from .school import answers

ON_TIME = "2020-01-01T12:00:00Z"
BLOCKS = code_blocks(ROOT / "docs/instructors.md", "sh")


def test_a_term_takes_at_most_twelve_commands_and_eight_flags():
    text = "".join(BLOCKS)
    assert len(text.splitlines()) <= 12 and len(re.findall(r" --\w", text)) <= 8


@pytest.mark.slow
@needs_bash
def test_a_term_from_release_to_returned_feedback(master, school, host):
    release, init, sync, part_1, part_2, update, dogcat = BLOCKS
    school.out = school.home / "grades"
    env = {"PYTHONPATH": str(master), "BROWSER": "true"}
    command = [sys.executable, "-m", "searchlab"]

    def step(block, cwd=school.out):
        start = f'searchlab() {{ "{sys.executable}" -m searchlab "$@"; }}\n'
        done = run("bash", "-ec", start + block, cwd=cwd, env=env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def sync_mark_and_return(block, points):
        before, mark, after = block.splitlines()
        assert "Next: searchlab mark" in step(before)
        school.fill_in(points)
        serve = [*command, *mark.split()[1:], "--port=0"]
        with subprocess.Popen(
            serve, cwd=school.out, env=os.environ | env, stdout=subprocess.PIPE
        ) as server:
            assert any(b"http://127.0.0.1" in line for line in server.stdout)
            run("sleep", 1)
            server.send_signal(signal.SIGTERM)
            server.communicate()
        return step(after)

    step(release, master)
    work = {"student01": "plain", "student02": "loses-dead-ends"}
    host.enrol(*work)
    step(init.replace("https://github.com/ORGANIZATION/ai-", f"{host.folder}/hw-"), master)
    course = dated_course().replace("2021-02-04", "2020-02-04").replace("2021-", "2100-")
    (master / "course.toml").write_text(course, encoding="utf-8")
    for student, name in work.items():
        shutil.copytree(school.home / "template", host.own(student))
        host.push(student, {}, ON_TIME)
        host.push(student, {"boggle.py": example(name).source()}, ON_TIME)
    assert "Next: searchlab return --push" in step(sync)
    assert "Held back (boggle-part2, open): student01, student02" in step(part_1)
    assert "18/18" in host.show("student02", "searchlab-feedback:boggle-part1.txt")

    # With no deadline, the work of these minutes is on time and can be final.
    (master / "course.toml").write_text(re.sub("due = 2100.*", "", course), encoding="utf-8")
    for student in work:
        host.push(student, {"questions.md": answers(student, "B")}, ON_TIME)
    sync_mark_and_return(part_2, 9)
    returned = host.show("student02", "searchlab-feedback:boggle-part2.txt")
    assert "76/82" in returned and "Not in your report: JEON" in returned

    step(update)
    for student in work:
        host.pull(student)
        assert "## D5" in (host.own(student) / "questions.md").read_text("utf-8")
        files = {"dc.py": example("inconsistent-h").source()}
        host.push(
            student, files | {"questions.md": answers(student, "B") + answers(student)}, ON_TIME
        )
    assert "Every total has been returned" in sync_mark_and_return(dogcat, 4)
    assert school.column("total", "term.csv") == ["195", "194"]
