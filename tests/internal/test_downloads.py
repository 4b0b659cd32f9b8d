"""What an LMS downloads, its rosters, and the files that go back to it."""

import re

import pytest

from searchlab.errors import UsageError
from searchlab.instructor.intake import archives, roster

from .school import CANVAS, RIGHT, WRONG, answers, work, zipped

CLASSROOM50 = "username,first_name,last_name,email,section\nStudent01,Zoë,1,,A\nstudent02,S,2,,A\n"
CLASSROOM = "identifier,github_username,github_id,name\ns1,student01,1,Zoë One\nstudent02,,,S Two\n"
MOODLE = """First name,Last name,ID number,Email address
Student,One,7,1@example.com
Student,Two,8,2@example.com
"""
WORKSHEET = """Identifier,Full name,Email address
Participant 311,Student One,1@example.com
Participant 312,Student Two,2@example.com
"""
SAVED_AS = {
    "clean": lambda text: text,
    "excel": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "semicolons": lambda text: re.sub(",(?! )", ";", text),
    "tabs": lambda text: re.sub(",(?! )", "\t", text),
    "title and blank rows": lambda text: "Spring roster\n\n" + text.replace("\n", "\n,,\n"),
    "shouting": lambda text: text.partition("\n")[0].upper() + "\n" + text.partition("\n")[2],
}
FROM_CANVAS = {
    "01student_4101_900001_dc.py": WRONG,
    "01student_4101_900004_dc-1.py": RIGHT,
    "01student_4101_900002_questions-2.md": answers(),
    "02student_4102_900003_hw2.zip": zipped({"hw2/dc.py": RIGHT, "__MACOSX/hw2/._dc.py": ""}),
}
FROM_MOODLE = {
    "Student One_311_assignsubmission_file/dc.py": RIGHT,
    "Student Two_312_assignsubmission_file_/a.zip": zipped({"a\\dc.py": RIGHT}),
}
FROM_CLASSROOM50 = {f"student0{n}.zip": zipped({f"ai-dogcat-{n}/dc.py": RIGHT}) for n in (1, 2)}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize(
    "text", [CLASSROOM50, CLASSROOM, CANVAS], ids=["c50", "classroom", "canvas"]
)
def test_rosters_match_folders(text, saved, school):
    for name in ("hw-2-Student01", "hw-2-ex-student02", "hw-2-student01-b"):
        school.hand_in(name, work())
    school.put({"roster.csv": SAVED_AS[saved](text)})
    for _ in range(2):
        school.grade()
        assert [(row["student"], row["status"][:6]) for row in school.rows()] == [
            ("ex-student02", "not on"),
            ("student01", "needs "),
            ("student01-b", "not on"),
            ("student02", "no sub"),
        ]


@pytest.mark.parametrize(
    ("parent", "clone"),
    [
        ("hw2-submissions", "hw2-a-b"),
        ("ai-hw2_submissions_2021_03_05", "ai-hw2-a-b"),
        ("all", "a-b"),
    ],
)
def test_folder_names_give_ids_without_a_roster(parent, clone, school):
    school.source = school.home / parent
    school.hand_in(clone, work())
    school.grade()
    assert school.column("student") == ["a-b"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"who,what\nx,y\n", "no header row"),
        (b"username,name\nx,Zo\xeb\n", "not UTF-8"),
        (b"username,name\nx,A\nx,B\n", "row 3: 'x' is on the roster twice, as 'A' and 'B'"),
        (b"username,name\nx,One, A\n", "row 2: more cells"),
        (b"username,name,Username\nx,A,y\n", "line 1: there are two 'username'"),
        (b'username,name\nx,"A\ny,B\n', "line 2: a quote is opened"),
    ],
)
def test_a_bad_roster_names_the_cause(content, cause, tmp_path):
    (tmp_path / "roster.csv").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        roster.read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize("unpacked", [False, True])
@pytest.mark.parametrize(
    ("files", "people"),
    [
        (FROM_CANVAS, CANVAS),
        (FROM_CANVAS, ""),
        (FROM_MOODLE, WORKSHEET),
        (FROM_MOODLE, MOODLE),
        (FROM_MOODLE, ""),
        (FROM_CLASSROOM50, CLASSROOM50),
    ],
    ids=["canvas", "canvas alone", "worksheet", "moodle", "moodle alone", "c50"],
)
def test_downloads(files, people, unpacked, school):
    files = files | {"scores.csv": ""}
    school.put({"roster.csv": people} if people else {})
    if unpacked:
        school.hand_in("", files)
    else:
        school.source = school.home / "download.zip"
        school.put({"download.zip": zipped(files)})
    assert "nobody's work: scores.csv" in school.grade()
    assert (school.column("automatic"), school.column("status")) == (
        ["80"] * 2,
        ["needs marking"] * 2,
    )
    assert "0 to grade" in school.grade()


def test_a_zip_stays_inside_its_folder_and_its_limits(school, monkeypatch):
    monkeypatch.setattr(archives, "STUDENTS_OWN", archives.Allowance(1, 3))
    zips = {
        "big": zipped({"dc.py": RIGHT + " " * 2**21}),
        "climber": zipped({"../../../../dc.py": RIGHT}),
        "cut": zipped(work())[:50],
        "many": zipped(work() | {"a": "", "b": ""}),
    }
    school.hand_in("", {f"{name}.zip": content for name, content in zips.items()})
    said = school.grade(status=2)
    assert said.count("Problem:") == 3 and "limit of 1 MB or 3 files" in said
    assert school.column("automatic") == ["", "80", "", ""]
    assert not list(school.home.rglob("dc.py"))


def test_what_canvas_calls_late_waits_for_a_time(school):
    school.hand_in("", {f"01student_LATE_4101_9_{name}": text for name, text in work().items()})
    school.mark()
    assert school.column("status") == ["on hold"]
    school.extend("4101,dogcat,,2021-03-05 09:00")
    school.grade()
    assert school.column("total") == ["90"]


def test_a_key_that_fits_two_students_stops_with_both_names(school):
    school.hand_in("102", work())
    school.put({"roster.csv": "Student,ID,SIS User ID\nStudent One,101,102\nStudent Two,102,555\n"})
    assert re.search("Student Two.*Student One|Student One.*Student Two", school.grade(status=2))


def test_a_student_keeps_one_id_whatever_the_folder_is_called(school):
    school.put({"roster.csv": CANVAS})
    school.hand_in("4101", work())
    school.mark()
    (school.source / "4101").rename(school.source / "student01")
    school.grade()
    assert [(row["student"], row["total"]) for row in school.rows()] == [
        ("4101", "100"),
        ("student02", ""),
    ]


@pytest.mark.parametrize(
    ("folder", "people"),
    [("hw-student01", CLASSROOM50), ("Student One_311_assignsubmission_file", MOODLE)],
    ids=["clones", "moodle"],
)
def test_adding_a_roster_later_keeps_the_marks(folder, people, school):
    school.hand_in(folder, work())
    school.mark()
    school.put({"roster.csv": people})
    for _ in range(2):
        school.grade()
        assert sorted(school.column("status")) == ["graded", "no submission"]


def test_groups_and_dropped_students(school):
    people = ["username,group", "student01,1", "student02,1", "student03,n/a"]
    school.put({"roster.csv": "\n".join(people)})
    school.hand_in("ai-dogcat-group-1", work())
    school.hand_in("ai-dogcat-student03", work(who="student03"))
    school.mark()
    assert school.column("total") == ["100"] * 3 and len(school.rows("marks.csv")) == 10
    school.put({"roster.csv": "\n".join(people[:3])})
    assert "Dropped" in school.grade()
    for name in ("grades.csv", "term.csv", "canvas.csv", "moodle.csv", "marks.csv", "report.html"):
        assert "student03," not in school.text(name) and ">student03<" not in school.text(name)
    school.put({"roster.csv": "\n".join(people)})
    school.grade()
    assert school.column("total") == ["100"] * 3


def test_a_placeholder_is_no_group(school):
    school.put({"roster.csv": "username,group\nstudent01,N/A\nstudent02,N/A\n"})
    school.hand_in("student01", work())
    school.grade()
    assert school.column("automatic") == ["80", ""]


def test_no_blank_goes_to_the_lms_and_a_person_can_give_a_zero(school):
    school.put({"roster.csv": CANVAS})
    school.hand_in("student01", work())
    school.mark()
    assert school.column("DOGCAT", "canvas.csv") == ["100", "100"]
    assert school.column("DOGCAT", "moodle.csv") == ["100"]
    assert school.column("total", "term.csv") == ["100", ""]
    school.save(
        [*school.rows("marks.csv"), {"student": "student02", "question": "dogcat", "mark": 0}]
    )
    school.grade()
    assert (
        school.column("DOGCAT", "moodle.csv") == school.column("total", "term.csv") == ["100", "0"]
    )
