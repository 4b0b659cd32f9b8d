"""A term through its commands: init, sync, status, return and accept."""

import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from .helpers import edit, git
from .school import CANVAS, DAY_LATE, ON_TIME, RIGHT, WRONG, answers, work, zipped

BEFORE_1, AFTER_1 = "2021-02-04T12:00:00-05:00", "2021-02-05T12:00:00-05:00"
BEFORE_2 = "2021-02-11T12:00:00-05:00"
STUB = "def loadBoard(name):\n    raise NotImplementedError()\n"


def totals(school, key="dogcat"):
    return {row["student"]: row[key] for row in school.rows("term.csv")}


def marked(school, points=4):
    school.do("sync")
    school.fill_in(points)
    return school.do("sync")


@pytest.fixture
def term(school):
    """Two students in two sections, of whom the second is a day late."""
    school.put({"roster.csv": "username,section\nstudent01,A\nstudent02,B\nstudent03,B\n"})
    school.commit("student01", work())
    school.commit("student02", work(who="student02"), DAY_LATE)
    school.init()
    marked(school)
    return school


# Say things once


def test_a_term_knows_what_to_do_next(school, host):
    school.at("2021-03-04T13:00-05:00")
    host.enrol("student01", "student02")
    school.init("--url", host.pattern)
    assert school.status()["next"] == "searchlab sync"
    host.push("student01", work(), ON_TIME)
    assert "No repository yet: student02" in school.do("sync")
    assert school.status("dogcat")["open"] == 2 and totals(school)["student01"] == ""

    host.push("student02", work(WRONG), "2021-03-04T20:00:00-05:00")
    school.at("2021-03-05T00:30-05:00")
    assert (school.status("dogcat")["stale"], school.status()["next"]) == (2, "searchlab sync")
    school.do("sync")
    assert (school.status("dogcat")["unmarked"], school.status()["next"]) == (2, "searchlab mark")
    school.fill_in()
    assert "to take in your edits" in school.do("status")
    assert "Next: searchlab return --push" in school.do("sync")
    assert "Would push" in school.do("return") and school.status("dogcat")["final"] == 2
    school.do("return", "--push")
    assert school.status("dogcat")["students"]["returned"] == ["student01", "student02"]
    assert "20/100" in host.show("student02", "searchlab-feedback:dogcat.txt")
    assert "20/100  total" in school.do("history", "student02")


def test_an_assignment_may_have_its_own_source(school):
    school.put({"roster.csv": CANVAS, "dogcat.zip": zipped({"a_4101_1_dc.py": RIGHT})})
    school.commit("student01", {"boggle.py": RIGHT}, BEFORE_1)
    school.init()
    school.do("init", "--assignment", "dogcat", "--from", school.home / "dogcat.zip")
    school.do("sync")
    assert school.column("automatic")[:3] == ["18", "32", "80"]
    assert school.text("term.toml").startswith("# This term's settings.")


def test_a_folder_of_downloads_gives_each_part_its_own(school):
    school.put({"roster.csv": CANVAS})
    school.hand_in("", {"boggle-part1.zip": zipped({"a_4101_1_boggle.py": WRONG})})
    school.hand_in("", {"boggle-part2.zip": zipped({"a_4101_2_boggle.py": RIGHT})})
    school.init()
    marked(school, 0)
    assert school.column("total")[:2] == ["0", "32"]
    school.do("return")
    assert zipfile.ZipFile(school.out / "lms/feedback-boggle-part2.zip").namelist() == [
        "a_4101_2_boggle.py"
    ]


def test_files_with_no_time_that_replace_part_1s_are_part_2s(school):
    school.at(AFTER_1)
    school.hand_in("student01", {"boggle.py": WRONG})
    school.init()
    school.do("sync")
    school.at("2021-02-12T12:00-05:00")
    school.hand_in("student01", {"boggle.py": RIGHT})
    school.do("sync")
    assert school.column("automatic") == ["0", "32"]


def test_with_no_due_dates_nothing_is_late_and_status_says_so(school):
    shutil.copy("course.toml", school.course)
    school.commit("student01", work(), "2030-01-01T12:00:00Z")
    school.init()
    assert "There are no due dates" in marked(school) and totals(school) == {"student01": "100"}


def test_release_refuses_a_deadline_that_has_passed(school):
    status, said = school.run("release", school.home / "template", "--part", "1")
    assert status == 2 and "was due 2021-02-04" in said and not (school.home / "template").exists()


def test_a_term_remembers_its_course_file(term):
    term.set("percent_per_day = 10", "percent_per_day = 20")
    term.do("sync")
    assert totals(term)["student02"] == "80"
    term.course.unlink()
    assert "is not there" in term.do("sync") and totals(term)["student02"] == "80"


def test_an_edited_master_that_is_not_the_installed_one_is_refused(school, master, monkeypatch):
    school.hand_in("student01", work())
    command = ["grade-class", school.source, "--out", school.out]
    monkeypatch.chdir(master)
    assert school.run(*command, course=False)[0] == 0
    edit(master / "tests/dogcat/test_problem.py", "import", "import os\nimport")
    for refused in (command, ["grade"], ["release", school.home / "template"]):
        status, said = school.run(*refused, course=False)
        assert status == 2 and "test_problem.py differs" in said and "pip install -e" in said
    assert "differs" in school.do("sync", status=2)


# Facts only accumulate


def test_a_run_takes_nothing_from_those_whom_it_does_not_see(term):
    shutil.rmtree(term.source)
    term.commit("../late/student03", work(WRONG))
    term.set("repr = 2", "repr = 3")
    term.do("grade-class", term.home / "late")
    assert term.column("automatic") == ["81", "81", "0"]


def test_an_older_copy_of_a_clone_changes_nothing(school):
    school.set('choose = "best"', 'choose = "deadline"')
    school.commit("student01", work(WRONG))
    shutil.copytree(school.source, school.home / "older")
    school.commit("student01", work())
    school.grade()
    school.do("grade-class", school.home / "older")
    assert school.column("automatic") == ["80"]


def test_breaking_work_before_the_deadline_costs_nothing(school):
    best = school.commit("student01", work())
    for code in (WRONG, 'passes = "loads"'):
        school.commit("student01", {"dc.py": code})
    school.mark()
    assert (school.column("total"), school.column("commit")) == (["100"], [best])


@pytest.mark.parametrize("policy", ["best", "latest"])
def test_work_on_part_2_does_not_make_part_1_late(policy, school):
    school.set('choose = "best"', f'choose = "{policy}"')
    school.commit("student01", {"boggle.py": 'passes = "loads"'}, BEFORE_1)
    school.commit("student01", {"boggle.py": 'passes = "loads letter-q"'}, BEFORE_2)
    school.grade()
    assert (school.column("automatic"), school.column("days_late")) == (["1", "1"], ["0", "0"])


@pytest.mark.parametrize("loss", ["the default branch", "a reset", "a side branch"])
def test_collected_work_outlasts_its_branch(loss, school, host):
    host.enrol("student01")
    stub = host.push("student01", {"boggle.py": STUB}, BEFORE_1)
    last = host.push("student01", {"boggle.py": RIGHT}, BEFORE_1)
    bare = host.bare("student01")
    if loss == "a side branch":
        git(bare, "update-ref", "refs/heads/mine", last)
        git(bare, "update-ref", "refs/heads/main", stub)
    host.collect()
    if loss == "a reset":
        git(bare, "update-ref", "refs/heads/main", stub)
    else:
        git(bare, "update-ref", "-d", f"refs/heads/{'mine' if 'side' in loss else 'main'}")
    school.do("sync")
    first = school.rows()[0]
    if loss == "a side branch":
        assert first["status"] == "on hold" and "branch mine" in first["attention"]
        school.extend(f"student01,boggle,,,{last[:7]}")
        school.do("sync")
    assert school.rows()[0]["total"] == "18"


# Groups


def regroup(school, *rows):
    school.put({"roster.csv": "\n".join(["username,group", *rows])})


def test_new_groups_leave_old_work_with_those_who_did_it(school):
    regroup(school, "student01,1", "student02,2")
    school.commit("ai-group-1", {"boggle.py": RIGHT}, BEFORE_1)
    school.commit("ai-group-2", {"boggle.py": WRONG}, BEFORE_1)
    school.init()
    school.do("sync")
    regroup(school, "student01,2", "student02,1", "student03,1")
    school.commit("ai-group-2", {"boggle.py": RIGHT}, AFTER_1)  # pushed before the change was seen
    school.commit("ai-group-1", work())
    marked(school)
    assert list(totals(school, "boggle-part1").values()) == ["18", "16.2", ""]
    assert list(totals(school).values()) == ["", "100", "100"]
    school.put({"out/extensions.csv": "student,assignment,group\nstudent03,boggle,1\n"})
    school.do("sync")
    assert totals(school, "boggle-part1")["student03"] == "18"


def test_a_grade_does_not_go_to_a_repository_that_others_now_share(school, host):
    regroup(school, "student01,red")
    host.push("red", {"boggle.py": RIGHT}, BEFORE_1)
    school.init("--url", host.pattern.replace("username", "group"))
    school.do("sync")
    regroup(school, "student01,blue", "student02,red")
    host.push("red", work(), ON_TIME)
    school.do("sync")
    assert "may now read" in school.do("return", "--push", status=2)
    assert "feedback" not in host.refs("red")


def test_one_member_can_be_marked_apart(school):
    regroup(school, "student01,1", "student02,1")
    school.hand_in("ai-group-1", work())
    school.mark()
    school.add_row("student02", "D1", 0, "Took no part.")
    school.grade()
    assert school.column("total") == ["100", "96"]
    assert "no part" not in school.text("feedback/student01.txt")
    school.hand_in("ai-group-1", {"questions.md": answers().replace("Answer 1", "Other")})
    school.grade()
    school.save([r | {"mark": 3} if "Was 4" in r["note"] else r for r in school.rows("marks.csv")])
    school.grade()
    assert school.column("total") == ["99", ""]


def test_members_who_each_hand_in_are_graded_apart(school):
    regroup(school, "student01,1", "student02,1", "student03,1")
    school.hand_in("student01", work())
    school.hand_in("student02", work(WRONG))
    school.mark()
    assert school.column("total") == ["100", "20", ""] and "for " not in school.text("marks.csv")


# A returned total


def test_later_work_and_settings_wait_to_be_accepted_but_a_marker_does_not(school):
    school.commit("student01", work(WRONG))
    school.init()
    marked(school)
    school.do("return")
    school.commit("student01", {"dc.py": RIGHT}, DAY_LATE)
    assert "newer work would make 20/100 into 90/100" in school.do("sync")
    assert totals(school) == {"student01": "20"} and school.status()["next"] == "searchlab accept"

    school.add_row("student01", "dogcat/repr", 2, "Fair.")
    school.do("sync")
    assert totals(school) == {"student01": "22"} and school.status("dogcat")["final"] == 1
    assert "Accepted for student01" in school.do("accept")
    school.do("return")
    school.set("repr = 2", "repr = 12")
    assert "settings or checks would make 90/100 into 90/110" in school.do("sync")
    assert school.column("DOGCAT", "canvas.csv") == ["100", "90"]
    assert "90/100" in school.text("feedback/student01.txt")


def test_a_returned_total_is_not_exported_under_another_maximum(term):
    term.do("return")
    term.commit("student03", work())
    term.set("repr = 2", "repr = 12")
    marked(term)
    assert term.column("out_of") == ["100", "100", "110"]
    assert term.column("DOGCAT", "canvas.csv") == ["100", "100", "90"]
    term.do("accept")
    assert term.column("DOGCAT", "canvas.csv") == ["110", "110", "99", "110"]


def test_slip_days_leave_a_returned_total_only_when_that_is_accepted(school):
    school.set("slip_days = 0", "slip_days = 1")
    school.commit("student01", {"boggle.py": RIGHT}, AFTER_1)
    school.grade("--part", "1")
    school.do("return")
    school.commit("student01", work(), DAY_LATE)
    marked(school, 0)
    assert (totals(school, "boggle-part1"), totals(school)) == (
        {"student01": "18"},
        {"student01": ""},
    )
    school.do("accept")
    assert school.column("total") == ["16.2", "32", "80"]


# Doubtful zeros


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"boggle.ipynb": "{}"}, "boggle.ipynb"),
        ({"boggle.py": STUB, "hw.tar.gz": "x"}, "hw.tar.gz"),
        ({"hw.zip": zipped({"boggle.py": RIGHT})}, "hw.zip"),
        ({"mine.py": RIGHT}, "mine.py"),
        ({"boggle.py": RIGHT * 50_000}, "the limit is 512 KB"),
        (None, "hw is a git submodule"),
    ],
)
def test_what_may_hold_the_work_holds_the_total(files, cause, school):
    school.commit("student01", {"boggle.py": STUB})
    school.commit("student02", files or {"README.md": ""}, BEFORE_1)
    if not files:
        git(
            school.source / "student02",
            "update-index",
            "--add",
            "--cacheinfo",
            f"160000,{'1' * 40},hw",
        )
        git(school.source / "student02", "commit", "-m", "Work")
    school.grade("--part", "1")
    untouched, doubtful = (row for row in school.rows() if row["part"] == "1")
    assert (untouched["status"], doubtful["status"]) == ("no submission", "on hold")
    assert cause in doubtful["attention"] and cause in school.do("status")


@pytest.mark.parametrize(
    "paper", ["## D1\n" + "x" * 600_000, answers().encode("utf-16")], ids=["large", "UTF-16"]
)
def test_answers_that_cannot_be_read_hold_the_total(paper, school):
    school.hand_in("student01", work() | {"questions.md": paper})
    school.mark(0)
    assert school.column("status") == ["on hold"] and "questions.md is" in school.text("grades.csv")


def test_a_repository_that_was_not_reached_since_the_deadline_is_held(school, host):
    school.at("2021-02-04T13:00-05:00")
    host.enrol("student01")
    host.push("student01", {"boggle.py": WRONG}, BEFORE_1)
    school.init("--url", host.pattern)
    school.do("sync")
    school.at(AFTER_1)
    host.bare("student01").rename(host.folder / "away")
    assert "not been collected since the deadline" in school.do("sync", status=2)
    assert school.status("boggle-part1")["held"] == 1


# Nothing that one student hands in stops the class


@pytest.mark.parametrize("line", ["```python\n", "## D1\nx\n", "<!--", "#", "![", "$"])
def test_half_a_megabyte_of_markup_is_read(line, school):
    school.hand_in(
        "student01", work() | {"questions.md": "## D1\n" + line * (480_000 // len(line))}
    )
    school.grade()
    assert school.column("automatic") == ["80"]


def test_odd_names_in_a_repository_stop_nothing(school, host):
    host.enrol("student01")
    last = host.push("student01", {"boggle.py": RIGHT}, BEFORE_1)
    refs = [b"caf\xe9", b"A/b", b"a", b"x" * 300]
    packed = b"".join(b"%s refs/heads/%s\n" % (last.encode(), name) for name in sorted(refs))
    (host.bare("student01") / "packed-refs").write_bytes(packed)
    school.init("--url", host.pattern)
    for _ in range(2):
        school.do("sync")
        assert totals(school, "boggle-part1") == {"student01": "18"}


@pytest.mark.parametrize("deed", ["default", "folder", "nested", "work"])
def test_nothing_done_to_the_feedback_branch_counts_or_blocks(deed, school, host):
    host.enrol("student01")
    host.push("student01", {"boggle.py": WRONG}, BEFORE_1)
    own, bare = host.own("student01"), host.bare("student01")
    files = {"boggle-part1.txt/x": "", "boggle.py": RIGHT}
    school.commit(
        "../machines/student01", files if deed != "work" else {"boggle.py": RIGHT}, BEFORE_1
    )
    branch = "searchlab-feedback/mine" if deed == "nested" else "searchlab-feedback"
    git(own, "push", bare, f"HEAD:refs/heads/{branch}")
    if deed == "default":
        git(bare, "symbolic-ref", "HEAD", f"refs/heads/{branch}")
    school.init("--url", host.pattern)
    school.do("sync")
    school.do("return", "--push")
    branch = "searchlab-feedback-2" if deed == "nested" else branch
    assert "0/18" in host.show("student01", f"{branch}:boggle-part1.txt")


def test_a_module_that_is_a_link_is_dated_by_what_it_points_to(school):
    (school.hand_in("student01", {"src/mine.py": WRONG}) / "boggle.py").symlink_to("src/mine.py")
    school.commit("student01", {}, BEFORE_1)
    school.commit("student01", {"src/mine.py": RIGHT}, AFTER_1)
    school.grade("--part", "1")
    assert school.column("total") == ["16.2"]


# Decisions


def test_a_section_has_its_own_deadline(term):
    term.put({"out/extensions.csv": "section,assignment,due\nb,dogcat,2021-03-05\n"})
    term.do("sync")
    assert totals(term)["student02"] == "100" and term.column("section", "extensions.csv") == ["b"]
    assert [due[:10] for due in term.column("due")] == ["2021-03-04", "2021-03-05", "2021-03-05"]


def test_an_excusal_and_a_total_by_hand_reach_every_export(term):
    term.add_row("student03", "dogcat", "EX")
    term.add_row("student01", "dogcat", 50)
    assert "needs a reason" in term.do("sync", status=2) and totals(term)["student01"] == ""
    term.save(
        [r | {"comment": "Agreed."} if r["mark"] == "50" else r for r in term.rows("marks.csv")]
    )
    assert "cannot excuse them: student03" in term.do("sync")
    assert term.column("DOGCAT", "canvas.csv") == ["100", "50", "90", "EX"]
    assert term.column("DOGCAT", "moodle.csv") == ["50", "90"]
    assert term.column("out_of", "term.csv") == ["100", "100", "0"]
    assert term.column("dogcat/repr", "scores.csv") == ["2", "2", "2", ""]
    assert term.column("dogcat", "scores.csv") == ["100", "50", "90", "excused"]
    assert "50/100" in term.text("feedback/student01.txt") and "Agreed." in term.do(
        "history", "student01"
    )


def test_a_zero_for_missing_work_does_not_bury_work_that_comes_later(term):
    term.add_row("student03", "dogcat", 0, "Nothing came.")
    term.commit("student03", work(), DAY_LATE)
    assert "was given before this work came in" in term.do("sync")
    assert totals(term)["student03"] == ""


def test_a_time_that_is_vouched_for_does_not_cover_later_work(school):
    school.at("2021-03-05T13:00-05:00")
    school.commit("student01", work(WRONG), DAY_LATE)
    school.extend("student01,dogcat,,2021-03-04 12:00")
    school.mark()
    school.at("2021-03-09T13:00-05:00")
    school.commit("student01", {"dc.py": RIGHT}, "2021-03-08T12:00:00-05:00")
    school.grade()
    assert school.column("total") == ["60"]


@pytest.mark.parametrize(
    "row",
    [
        "student02,dogcat,2020-03-08",
        "student02,dogcat,9999-12-31",
        "student02,,0001-01-01",
        "student02,dogcat,,2020-03-04 12:00",
        "student02,dogcta,2021-03-08",
    ],
)
def test_an_extension_that_cannot_be_meant_is_refused_and_holds_its_total(row, term):
    term.extend(row)
    for _ in range(2):
        assert "extensions.csv, row 2" in term.do("sync", status=2)
        assert list(totals(term).values()) == ["100", "", ""]
    term.extend()
    term.do("sync")
    assert totals(term)["student02"] == "90"


def test_moving_the_class_deadline_past_an_extension_costs_its_student_nothing(term):
    term.extend("student02,dogcat,2021-03-05 06:00")
    term.do("sync")
    term.set("2021-03-04", "2021-03-06")
    term.do("sync")
    assert totals(term)["student02"] == "100"


@pytest.mark.parametrize(
    ("change", "total", "said"),
    [
        ("grade SET manual_score = 40", "90", "not a number from 0 to"),
        ("grade SET extra_credit = 'x'", "90", "'x' is not a number"),
        ("submitted_notebook SET late_submission_penalty = 0", "90", "Give an extension"),
        ("submitted_assignment SET extension = '1970-01-02 00:00:00.000000'", "100", "as entered"),
    ],
)
def test_an_edit_in_the_gradebook_is_applied_or_put_back(change, total, said, term):
    with closing(sqlite3.connect(term.out / "gradebook.db")) as database, database:
        database.execute(f"UPDATE {change}")
    assert said in term.do("sync", status=2 * (total == "90"))
    assert totals(term)["student02"] == total
    term.do("sync")
    with closing(sqlite3.connect(term.out / "gradebook.db")) as database:
        query = "SELECT sum(coalesce(manual_score, auto_score)), sum(extra_credit) FROM grade"
        assert database.execute(query).fetchone() == (200, None)


def test_a_new_figure_needs_a_new_mark(school):
    paper = answers() + "![growth](plot.png)"
    school.commit("student01", work() | {"questions.md": paper, "plot.png": "first"})
    school.mark()
    school.commit("student01", {"plot.png": "second"})
    school.grade()
    assert (school.column("total"), school.column("unmarked")) == ([""], ["1"])


def test_one_unfinished_deliverable_keeps_no_other_total_from_the_lms(term):
    for student in ("student01", "student03"):
        term.commit(student, {"boggle.py": RIGHT}, BEFORE_1)
    said = term.do("sync")
    assert "not yet final: student02, student03" in said and "Every final total is in lms/" in said
    assert term.column("DOGCAT", "lms/moodle-dogcat.csv") == ["100", "90"]
    assert term.column("username", "lms/moodle-boggle-part1.csv") == ["student01", "student03"]


# Ids as spreadsheets and keyboards change them


def test_an_id_without_its_zeros_or_with_another_accent_still_matches(school):
    school.put({"roster.csv": "SIS User ID\n0012345\njos\u00e9\n"})
    school.hand_in("hw-12345", work())
    school.hand_in("hw-jose\u0301", work())
    school.mark()
    school.put({"roster.csv": "SIS User ID\n12345\njose\u0301\n"})
    school.grade()
    assert school.column("total") == ["100", "100"]
    assert school.column("SIS User ID", "canvas.csv")[1] == "0012345"


def test_a_rounded_id_is_refused(term):
    term.add_row("1.23457E+11", "D1", 3)
    assert "a spreadsheet has rounded it" in term.do("sync", status=2)
    term.put({"roster.csv": "id\n1.23457E+11\n"})
    assert "roster.csv, row 2: '1.23457E+11' is no id" in term.do("sync", status=2)


# Nothing is lost or replaced in silence


@pytest.mark.parametrize("kept", [None, 0, 0.5])
@pytest.mark.parametrize("name", ["record.db", "seed.txt"])
def test_a_lost_record_or_seed_is_named_with_the_way_back(name, kept, term):
    path, before = term.out / name, term.text("grades.csv")
    content = path.read_bytes()
    path.unlink() if kept is None else path.write_bytes(content[: int(len(content) * kept)])
    copy = max((term.out / "backups").glob(f"{path.stem}*"))
    for command in ("sync", "status", "init"):
        said = term.do(command, status=2)
        assert name in said and copy.name in said
    shutil.copy(copy, path)
    term.do("sync")
    assert term.text("grades.csv") == before


@pytest.mark.parametrize("content", [None, "", "username,section\nstudent01,A\nstudent0"])
def test_a_lost_roster_drops_nobody(content, term):
    roster = term.home / "roster.csv"
    roster.unlink() if content is None else roster.write_text(content)
    assert "The last good roster is" in term.do("sync", status=2) and len(totals(term)) == 3


def test_marks_made_since_a_copy_of_the_record_come_back_from_the_sheet(term):
    older = (term.out / "record.db").read_bytes()
    term.add_row("student01", "dogcat/repr", 0, "From a slide.")
    term.do("sync")
    (term.out / "record.db").write_bytes(older)
    term.do("sync")
    assert totals(term)["student01"] == "98"


def test_the_last_few_different_copies_of_the_record_are_kept(term):
    for day in range(1, 10):
        term.at(f"2030-01-0{day}T12:00Z")
        term.add_row("student01", "dogcat/actions", min(day, 7), "Again.")
        term.do("sync")
    days = [path.name[15:17] for path in sorted((term.out / "backups").glob("record-*"))]
    assert days == ["03", "04", "05", "06", "09"]


@pytest.mark.parametrize(
    "name", ["people.json", "submissions.json", "results.db", "outputs.json", "files"]
)
def test_what_is_damaged_in_state_is_restored_or_made_again(name, term):
    path, before = term.out / "state" / name, term.text("grades.csv")
    shutil.rmtree(path) if path.is_dir() else path.write_bytes(path.read_bytes()[:99])
    term.set("seconds = 60", "seconds = 61")
    term.run("sync", term.out)
    term.do("sync")
    assert term.text("grades.csv") == before


def test_only_our_own_files_are_changed(term):
    theirs = {
        f"out/{name}": "mine" for name in ("feedback/a.txt", "lms/b.csv", "feedback/student04.txt")
    }
    term.put(theirs | {"roster.csv": "username\nstudent01\nstudent04\n", "old.zip": zipped({})})
    assert "student04.txt is not ours" in term.do("sync", status=2)
    assert "not ours" in term.do("return", "--zip", term.home / "old.zip", status=2)
    assert all((term.home / name).read_text() == "mine" for name in theirs)
    assert not (term.out / "feedback/student02.txt").exists()


def test_a_folder_of_other_work_is_refused_untouched(school):
    school.hand_in("student01", work())
    school.put({"out/grades.csv": "student,status,midterm\n"})
    assert "not a term's folder" in school.grade(status=2)
    assert [path.name for path in school.out.iterdir()] == ["grades.csv"]
