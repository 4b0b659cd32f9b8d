"""`searchlab update` brings a new release to students and loses nothing that they wrote."""

import functools
import shutil

import pytest

from searchlab.course import ROOT, load_course
from searchlab.deliverable import deliverables
from searchlab.errors import Refused
from searchlab.files import read_tree
from searchlab.instructor.intake.starter import Starter
from searchlab.instructor.release import audit, build, markers, readme, refresh
from searchlab.instructor.release.command import with_record
from searchlab.instructor.remote import stubs

from ..helpers import git, graded, handouts_with_fixed_samples, in_a_new_python, run, searchlab
from ..school import RIGHT, answers

LONG_AGO = "2020-01-01T12:00:00Z"
STUB = b'''Word = str


class A:
    def old(self):
        raise NotImplementedError()

    def new(self):
        """Doc."""
        raise NotImplementedError()


def fresh(word: Word):
    raise NotImplementedError()
'''
MINE = b"Word = str\nclass A:\n  def old(self):\n    return 1\nif __name__ == '__main__':\n  A()"
PARSE_ONCE = functools.cache(markers.parse)  # each audit reads the whole grader


@pytest.fixture
def part_1(school, host, monkeypatch):
    """Boggle's Part 1, which two students have handed in. The audit's grading is left out."""
    monkeypatch.setattr(audit, "require_right_scores", lambda *_: "")
    monkeypatch.setattr(markers, "parse", PARSE_ONCE)
    monkeypatch.setattr(refresh, "refreshed", lambda _: handouts_with_fixed_samples())
    school.set('choose = "best"', 'choose = "latest"')
    school.set("due = 2021-02-04T23:59:00", "due = 2020-02-04")
    template = build.students_copy(
        deliverables(load_course(school.course), ["boggle"], "1"), school.course
    )
    template["boggle.py"] = template["boggle.py"].replace(b"def runBoard", b"def earlier")
    template = with_record(template | {"tests/boggle/gone.py": b""})
    template["provided.json"] = template["provided.json"].replace(
        b"{", b'{"tests/boggle/gone.py": "%s",' % EMPTY, 1
    )
    host.enrol("student01", "student02")
    for student in ("student01", "student02"):
        mine = (
            template["boggle.py"].replace(b"raise NotImplementedError()", b"pass", 1)
            + RIGHT.encode()
        )
        host.push(student, template | {"boggle.py": mine, "notes.txt": "mine"}, LONG_AGO)
    host.collect()
    return functools.partial(host.run, "update", school.source)


EMPTY = b"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"


def test_a_term_of_updates_loses_no_line_and_makes_nobody_late(part_1, school, host):
    host.push(
        "student02", {"course.toml": host.show("student02", "main:course.toml") + "\n#"}, LONG_AGO
    )
    before = [host.refs(student) for student in ("student01", "student02")]
    assert "Would push" in part_1("--part", "2")
    assert before == [host.refs(student) for student in ("student01", "student02")]

    said = part_1("--part", "2", "--push")
    assert (
        "to main: student01" in said
        and "since course.toml has edits of their own: student02" in said
    )
    assert host.refs("student02").startswith(f"{before[1]}\nsearchlab-update-")
    said = part_1("--part", "2", "--push")
    assert "Up to date: student01" in said and "Still waiting on the branch" in said

    host.pull("student01")
    own = host.own("student01")
    assert (
        "def runBoard" in (own / "boggle.py").read_text()
        and not (own / "tests/boggle/gone.py").exists()
    )
    host.push("student01", {"questions.md": answers(letter="B")}, LONG_AGO)
    part_1("--assignment", "dogcat", "--push")
    lost = git(
        host.bare("student01"),
        "log",
        "--numstat",
        "--format=",
        "--author=searchlab",
        "--",
        "boggle.py",
        "questions.md",
        "notes.txt",
    )
    assert {line.split()[1] for line in lost.splitlines()} == {"0"}
    assert "## D5" in host.show("student01", "main:questions.md")
    assert 'part = "2"' in host.show("student01", "main:course.toml")
    assert "class DC" in host.show("student01", "main:dc.py")

    host.collect()
    school.grade("--part", "1")
    assert [
        (row["automatic"], row["days_late"], row["attention"])
        for row in school.rows()
        if row["part"] == "1"
    ] == [("18", "0", "")] * 2


def test_a_student_who_joins_late_gets_all_that_the_class_has(part_1, school, host):
    shutil.copytree(host.bare("student01"), host.bare("student03"))
    forged = host.show("student02", "main:course.toml") + '\n[assignments.dogcat]\ntitle = ""\n'
    part_1("--part", "2", "--push")
    host.pull("student02")
    host.push("student02", {"course.toml": forged.replace('"1"', '"2"', 1)}, LONG_AGO)
    git(host.folder, "init", "--bare", "-b", "main", host.bare("student04"))
    host.enrol("student01", "student02", "student03", "student04")
    school.do("update", "--push")
    for student in ("student03", "student04"):
        assert 'part = "2"' in host.show(student, "main:course.toml")
        assert "## B5" in host.show(student, "main:questions.md")
        assert "dc.py" not in host.show(student, "main:")


def test_an_update_that_classroom_50s_submit_wrote_over_is_brought_back(part_1, school, host):
    part_1("--part", "2", "--push")
    assert "[skip ci]" in host.show("student01", "main").splitlines()[4]
    for student in ("student01", "student02"):  # their own files, on top of what they never pulled
        git(own := host.own(student), "fetch", host.bare(student), "main")
        git(own, "reset", "--soft", "FETCH_HEAD")
        host.push(student, {}, LONG_AGO)
    assert 'part = "1"' in host.show("student01", "main:course.toml")
    assert "to main: student01, student02" in part_1("--push")
    assert 'part = "2"' in host.show("student01", "main:course.toml")
    assert "def runBoard" in host.show("student01", "main:boggle.py")
    assert "Up to date: student01, student02" in part_1("--push")


def test_a_leak_stops_everything_and_a_refused_push_only_that_student(
    part_1, school, host, monkeypatch
):
    before = host.refs("student01")
    with monkeypatch.context() as patch:
        patch.setattr(readme, "_guide", lambda *_: (ROOT / "questions.md").read_text("utf-8"))
        assert "gives away a line" in part_1("--push", status=2)
    git(host.bare("student01"), "config", "receive.hideRefs", "refs/heads/main")
    said = part_1("--part", "2", "--push", status=2)
    assert "Failed: student01" in said and "to main: student02" in said
    assert host.refs("student01") == before


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_new_stubs_fit_the_students_own_layout(ending):
    mine = MINE.replace(b"\n", ending)
    merged = stubs.with_new_functions(mine, STUB, [])
    exec(merged, names := {"__name__": "work"})
    assert names["A"]().old() == 1 and names["A"].new.__doc__ == "Doc." and "fresh" in names
    assert merged.count(b"\n") == merged.count(ending)
    assert Starter(b"", []).is_all_that_is_new(mine, merged)
    assert stubs.with_new_functions(mine, STUB, [STUB]) == mine  # they took those out


@pytest.mark.parametrize("old", [b"Word = str\n", b"):\n    return 1"])
def test_stubs_that_would_break_a_file_are_refused(old):
    with pytest.raises(Refused):
        stubs.with_new_functions(MINE.replace(old, b"\n"), STUB, [])


def test_new_questions_never_change_how_answers_are_read():
    with pytest.raises(Refused):
        stubs.with_new_questions(b"All my answers, with no headings.", b"## D1. Why\n")


@pytest.mark.parametrize(
    "late",
    [
        MINE + b"\n# a comment",
        MINE + b"\ndef f(x=exec('A.old = 2')): raise NotImplementedError()",
        MINE + b"\ndef f():\n  return 2\n  raise NotImplementedError()",
        STUB + b"A.old = lambda self: 2",
    ],
)
def test_late_work_cannot_pass_for_an_update(late):
    assert not Starter(b"Word = str", []).is_all_that_is_new(MINE, late)


@pytest.mark.slow
def test_a_repository_from_the_first_releases_template(school, host, tmp_path):
    if run("git", "cat-file", "-e", "a9bdab2").returncode:
        pytest.skip("needs the project's history")
    git(tmp_path, "clone", "--no-checkout", ROOT, first := tmp_path / "first")
    git(first, "checkout", "a9bdab2")
    own = host.own("student01")
    assert in_a_new_python("release", own, "--part", "1", cwd=first).returncode == 0
    host.enrol("student01")
    host.push("student01", {}, LONG_AGO)
    host.push("student01", mine := read_tree(first, "boggle.py"), LONG_AGO)
    host.collect()
    done = searchlab(
        "update", school.source, "--assignment", "boggle", "--assignment", "dogcat", "--push"
    )
    assert "to main: student01" in done.stdout and "117/117" in done.stdout, done.stderr
    host.pull("student01")
    _, result = graded(own, cwd=own)
    assert (result["score"], result["max_score"], result["changed_files"]) == (46, 117, [])
    assert read_tree(own, "boggle.py") == mine and "DOGCAT" in (own / "README.md").read_text(
        "utf-8"
    )


def test_an_update_brings_the_dev_container_and_leaves_a_students_own(part_1, host):
    (host.own("student01") / build.DEV_CONTAINER).unlink()
    host.push("student01", {}, LONG_AGO)
    host.push("student02", {build.DEV_CONTAINER: '{"image": "mine"}'}, LONG_AGO)
    with pytest.MonkeyPatch.context() as changed:
        render = build.render
        changed.setattr(build, "render", lambda *a, **k: render(*a, **k).replace("3.13", "3.14"))
        assert "searchlab-update" not in part_1("--part", "2", "--push")
    assert "python:3.14" in host.show("student01", f"main:{build.DEV_CONTAINER}")
    assert "mine" in host.show("student02", f"main:{build.DEV_CONTAINER}")
