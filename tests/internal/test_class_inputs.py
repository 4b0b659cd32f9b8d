"""Rosters, marks, extensions and clones, as `grade-class` reads them."""

import re
from datetime import UTC, datetime

import pytest

from searchlab.course import load_course
from searchlab.errors import UsageError
from searchlab.instructor.classroom import deadlines, history, marks, roster
from searchlab.instructor.classroom.marks import Mark
from searchlab.instructor.classroom.roster import Person

from .helpers import commit_all, git

COURSE = load_course()
CLASSROOM50 = "username,first_name,last_name,email,section\nStudent01,Zoë,1,,A\nstudent02,S,2,,A\n"
CLASSROOM = "identifier,github_username,github_id,name\ns1,student01,1,Zoë One\nstudent02,,,S Two\n"
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,HW (12)\n    Points Possible,,,,,10\n"
    '"One, Zoë",11,u1,student01,1,\n"Two, S",12,u2,student02,1,\n"Student, Test",13,,abc,1,\n'
)
SAVED_AS = {
    "clean": lambda text: text,
    "excel": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "semicolons": lambda text: re.sub(",(?! )", ";", text),
    "tabs": lambda text: re.sub(",(?! )", "\t", text),
    "title and blank rows": lambda text: "Spring roster\n\n" + text.replace("\n", "\n,,\n"),
    "shouting": lambda text: text.partition("\n")[0].upper() + "\n" + text.partition("\n")[2],
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize(
    "text", [CLASSROOM50, CLASSROOM, CANVAS], ids=["c50", "classroom", "canvas"]
)
def test_rosters_match_folders(text, saved, tmp_path):
    for name in ("hw-2-Student01", "hw-2-ex-student02", "hw-2-student01-b"):
        (tmp_path / "clones" / name).mkdir(parents=True)
    (tmp_path / "roster.csv").write_bytes(SAVED_AS[saved](text).encode())
    people = roster.people(tmp_path / "clones", tmp_path / "roster.csv", tmp_path / "out")
    assert [(p.id, bool(p.folder), p.enrolled) for p in people] == [
        ("ex-student02", True, False),
        ("student01", True, True),
        ("student01-b", True, False),
        ("student02", False, True),
    ]
    assert "Zoë" in people[1].name


@pytest.mark.parametrize(
    ("parent", "clone"),
    [
        ("hw2-submissions", "hw2-a-b"),
        ("ai-hw2_submissions_2027_03_05", "ai-hw2-a-b"),
        ("all", "a-b"),
    ],
)
def test_folder_names_give_ids_without_a_roster(parent, clone, tmp_path):
    (tmp_path / parent / clone).mkdir(parents=True)
    assert [person.id for person in roster.people(tmp_path / parent, None, tmp_path)] == ["a-b"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"who,what\nx,y\n", "no header row"),
        (b"username,name\nx,Zo\xeb\n", "not UTF-8"),
        (b"username,name\nx,A\nx,B\n", "row 3: 'x' is on the roster twice"),
        (b"username,name\nx,One, A\n", "row 2: more cells"),
    ],
)
def test_a_bad_roster_names_the_cause(content, cause, tmp_path):
    (tmp_path / "roster.csv").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        roster.read_roster(tmp_path / "roster.csv")


def test_marks_are_refused_by_row_and_never_rewritten(tmp_path):
    rows = [
        "Question;Mark;Student;Comment",
        "dogcat/D1;3,5;A;good",
        "dogcat/d2;4.5;a;",
        "dogcat/D3;-1;a;",
    ]
    rows += ["dogcat/D4;0;a;", "dogcat/D5;;a;", "dogcat/D1;2;nobody;"]
    (tmp_path / "marks.csv").write_bytes(before := "\n".join(rows).encode())
    problems = []
    entered = marks.read_marks(tmp_path, COURSE, [Person("a")], problems)
    assert list(entered.values()) == [Mark(3.5, "good"), Mark(), Mark(), Mark(0), Mark()]
    assert [re.findall(r"row (\d)", problem) for problem in problems] == [["3"], ["4"], ["7"]]
    marks.add_rows(tmp_path, [(Person("=b"), "dogcat/D1", 4)])
    assert (tmp_path / "marks.csv").read_bytes() == before + b"\r\ndogcat/D1;;'=b;\r\n"


def extended_to(text, tmp_path):
    (tmp_path / "extensions.csv").write_text(f'student,assignment,due\na,,"{text}"\n')
    return deadlines.read_overrides(tmp_path, COURSE, [Person("a")], [])["a", "dogcat"].due


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2027-03-06", "2027-03-06T23:59:59-05:00"),
        ("2027-03-06 17:00", "2027-03-06T17:00:00-05:00"),
        ("March 6, 2027 5pm", "2027-03-06T17:00:00-05:00"),
        ("3/20/2027 17:00", "2027-03-20T17:00:00-04:00"),
        ("20.03.2027 17:00", "2027-03-20T17:00:00-04:00"),
        ("2027-03-06T22:00:00Z", "2027-03-06T17:00:00-05:00"),
    ],
)
def test_dates_as_people_write_them(text, moment, tmp_path):
    assert extended_to(text, tmp_path).isoformat() == moment


@pytest.mark.parametrize("text", ["03/06/2027", "March 6", "2", "soon", "2027-03-06 17:00 CST"])
def test_an_unclear_date_is_refused(text, tmp_path):
    with pytest.raises(UsageError, match=r"row 2: .* is not one clear date"):
        extended_to(text, tmp_path)


@pytest.mark.parametrize(
    ("committed", "days", "percent"),
    [
        ("03-05T05:14", 0, 0),
        ("03-05T05:15", 1, 10),
        ("03-06T04:59", 1, 10),
        ("03-06T05:00", 2, 20),
        ("04-01T00:00", 27, 100),
    ],
)
def test_lateness(committed, days, percent):
    moment = datetime.fromisoformat(f"2027-{committed}Z")
    late = deadlines.lateness(COURSE, "dogcat", deadlines.Override(), moment)
    assert (late.days, late.percent) == (days, percent)


def test_history_dates_the_assignments_own_work_and_runs_nothing(tmp_path):
    for name, date in [("dc.py", "2027-03-01T00:00:00Z"), ("boggle.py", "2027-04-01T00:00:00Z")]:
        (tmp_path / name).write_bytes(b"work\n")
        head = commit_all(tmp_path, date=date)
    for key in ("core.fsmonitor", "core.pager", "gpg.program"):
        git(tmp_path, "config", key, "touch ran")
    found = history.read_history(tmp_path, {"dc.py": b"work\r\n"}, ["D1"])
    assert found == (head, datetime(2027, 3, 1, tzinfo=UTC), False)
    assert history.read_history(tmp_path, {"dc.py": b"more"}, []).uncommitted
    assert not (tmp_path / "ran").exists()
    (tmp_path / ".git" / "HEAD").write_text("damaged")
    assert history.read_history(tmp_path, {}, []) == history.History()
