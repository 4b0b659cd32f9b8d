"""Where Canvas, Moodle, Classroom 50 and GitHub do something that a plain reading would miss."""

import json
import shutil
import zipfile
from datetime import UTC, datetime

import pytest
import yaml

from searchlab.course import ROOT
from searchlab.errors import Refused
from searchlab.instructor.remote import github

from .helpers import git, needs_bash, run
from .hosting import SECRET, serving
from .school import CANVAS, DAY_LATE, RIGHT, WRONG, work

WORKSHEET = "Identifier,Full name,Email address,Status,Group,Last modified (submission)\n"
LATE = 'Submitted for grading - 1 day 9 hours late,{},"Saturday, 6 March 2021, 9:10 AM"'
JOBS = yaml.safe_load((ROOT / ".github/workflows/grade-class.yml").read_text())["jobs"]


def test_canvas_names_a_ninth_upload_with_a_uuid(school):
    again = "a_4101_9_dc-3f2a9c1e-7b4d-4e0a-9c55-1d2e3f4a5b6c.py"
    school.hand_in("", {"a_4101_8_dc-7.py": WRONG, again: RIGHT})
    school.grade()
    assert school.column("automatic") == ["80"]


def test_a_download_under_anonymous_grading_is_refused_with_that_cause(school):
    school.hand_in("", {"anon_aB3xZ_900001_dc.py": RIGHT, "anon_LATE_12345_900002_dc.py": RIGHT})
    assert "anonymous grading" in school.grade(status=2)


def test_canvas_would_charge_late_work_again(school):
    school.put({"roster.csv": CANVAS})
    school.commit("student01", work())
    assert "late policy" not in school.mark()
    school.commit("student02", work(), DAY_LATE)
    assert "second penalty off the late work of student02" in school.mark()


def test_moodles_worksheet_has_each_uploads_time(school):
    row = f"Participant 311,Student One,1@example.com,{LATE.format('')}"
    school.put({"roster.csv": WORKSHEET + row})
    school.hand_in("Student One_311_assignsubmission_file", work())
    assert "Canvas" not in school.mark()
    assert (school.column("days_late"), school.column("total")) == (["2"], ["80"])


def test_moodle_takes_a_teams_feedback_by_participant(school):
    rows = [
        f"Participant 31{n},Student 0{n},{n}@example.com,{LATE.format('Group A')}" for n in (1, 2)
    ]
    school.put({"roster.csv": WORKSHEET + "\n".join(rows)})
    school.hand_in("Group A_311_assignsubmission_file", work())
    school.mark()
    assert school.column("total") == ["80", "80"]
    school.do("return", "--zip", school.home / "back.zip")
    assert zipfile.ZipFile(school.home / "back.zip").namelist() == [
        f"Student 0{n}_31{n}_assignsubmission_file/feedback.txt" for n in (1, 2)
    ]


def test_classroom_50s_groups_are_in_its_scores(school):
    school.source = school.home / "ai-dogcat_submissions_2021_03_05_T_09_00_00"
    school.put({"roster.csv": "username\nstudent01\nstudent02\nstudent03\nstudent04\n"})
    rows = ["username,score,datetime,review_url"]
    for student, group in [("student01", 1), ("Student02", 1), ("student03", 12)]:
        rows.append(f"{student},1,,https://example.com/school/ai-dogcat-group-{group}/commit/abc")
    school.hand_in("", {"scores.csv": "\n".join([*rows, "student04,,,"])})
    school.commit("ai-dogcat-group-1", work())
    school.commit("ai-dogcat-group-12", work(WRONG))
    for _ in range(2):
        school.grade()
        assert school.column("automatic") == ["80", "80", "0", ""]


@pytest.fixture
def api(monkeypatch, tmp_path):
    """Asks a mock of GitHub for one repository's pushes. It gives these statuses, and then 200."""
    for name in ("GH_TOKEN", "GITHUB_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(github, "FIRST_PAUSE", 0.01)
    statuses, offered = [], []
    push = {"before": "0" * 40, "after": "1" * 40, "timestamp": datetime.now(UTC).isoformat()}

    def app(environ, start_response):
        offered.append(environ.get("HTTP_AUTHORIZATION"))
        is_known = offered[-1] == f"Bearer {SECRET}"
        start_response(f"{statuses.pop(0) if statuses else 200 if is_known else 404} Mock", [])
        return [json.dumps([push]).encode()]

    with serving(app) as address:
        yield (lambda url: github.GitHub(address, url)), statuses, offered


def test_the_token_is_used_whatever_netrc_has(api, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login old password old")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("GH_TOKEN", SECRET)
    assert api[0]("").pushes("school/hw-student01.git")


@needs_bash
def test_with_an_ssh_address_gits_token_is_used_or_its_lack_is_named(api, tmp_path):
    connect, _, offered = api
    client = connect(url := "git@example.invalid:school/hw-student01.git")
    for _ in range(3):
        with pytest.raises(Refused, match="only with a token"):
            client.pushes(url)
    assert offered == [None]
    helper = f"!f() {{ echo username=x; echo password={SECRET}; }}; f"
    (tmp_path / "gitconfig").write_text(
        f'[credential "https://example.invalid"]\nhelper = "{helper}"'
    )
    assert connect(url).pushes(url)


def test_a_502_passes(api, monkeypatch):
    connect, statuses, offered = api
    monkeypatch.setenv("GH_TOKEN", SECRET)
    statuses += [502, 503]
    assert connect("").pushes("school/hw-student01.git") and len(offered) == 3


def test_the_class_workflow_pins_its_runner_and_never_waives_the_sandbox():
    assert {job["runs-on"] for job in JOBS.values()} == {"ubuntu-24.04"}
    assert "SEARCHLAB_SANDBOX" not in json.dumps(JOBS) and "cache/save" not in json.dumps(JOBS)


@needs_bash
def test_the_class_workflow_keeps_its_record_on_a_branch(tmp_path):
    steps = {step.get("name"): step.get("run") for step in JOBS["collect"]["steps"]}
    git(tmp_path, "init", "--bare", "master.git")
    env = {"GITHUB_SERVER_URL": tmp_path.as_uri(), "GITHUB_REPOSITORY": "master"}
    env |= {"TERM_BRANCH": "term", "GITHUB_OUTPUT": str(tmp_path / "output")}
    runner = tmp_path / "runner"

    def one_run(collecting, **more):
        shutil.rmtree(runner, ignore_errors=True)
        runner.mkdir()
        script = ["gh() { :; }", steps["Fetch the term"], collecting, steps["Keep the term"]]
        return run("bash", "-ec", "\n".join(script), cwd=runner, env=env | more)

    for line in ("first", "second"):
        done = one_run(f"echo {line} >>grades/record.db")
        assert done.returncode == 0, done.stderr
    unreachable = one_run("echo empty >grades/record.db", GITHUB_REPOSITORY="away")
    assert unreachable.returncode and not (runner / "grades/record.db").exists()
    one_run(": >grades/record.db")
    assert git(tmp_path / "master.git", "show", "term:record.db").split() == ["first", "second"]
