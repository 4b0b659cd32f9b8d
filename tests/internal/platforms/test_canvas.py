"""A term that is linked to Canvas takes work in and sends grades back, here on loopback."""

import itertools

import pytest
from flask import request

from searchlab.instructor.canvas import connection
from searchlab.instructor.canvas.api import Canvas

from ..canvas_server import TOKEN, CanvasServer
from ..school import ON_TIME, RIGHT, WRONG, answers, work, zipped

IN_TIME, A_DAY_LATE = "2021-03-04T17:00:00Z", "2021-03-05T17:00:00Z"
PUSH = ("return", "--canvas", "--push")


@pytest.fixture
def canvas(monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(connection, "PAUSE", 0.001)
    server = CanvasServer(page=2)
    server.enrol(1, 2, 3)
    yield server
    server.close()


def marked(school, status=0):
    school.do("sync", status=status)
    school.fill_in()
    return school.do("sync", status=status)


@pytest.fixture
def ready(school, canvas):
    """Three final totals: 100, 90 after a late day, and 20."""
    canvas.hand_in(1, work(), IN_TIME)
    canvas.hand_in(2, work(who="student02"), A_DAY_LATE)
    canvas.hand_in(3, work(WRONG, "student03"), IN_TIME)
    school.init("--canvas", canvas.url)
    marked(school)


def scores(canvas):
    return [canvas.shown(n)["score"] for n in (1, 2, 3)]


def comments(canvas):
    return [len(canvas.of(n).comments) for n in (1, 2, 3)]


def writes(canvas):
    return sum(method == "PUT" for method, _ in canvas.log)


def is_a_write_for(student):
    return request.method == "PUT" and request.path.endswith(f"/{student}")


def test_a_term_goes_from_canvas_and_back_with_lateness_charged_once(school, canvas, ready):
    assert school.column("total") == ["100", "90", "20"]
    assert "Canvas's time of submission" in school.do("history", "student02")
    assert school.status()["next"] == "searchlab return --canvas --push"
    said = school.do("return", "--canvas")
    assert "Would send student02, DOGCAT: no grade -> 90, with feedback" in said
    assert not writes(canvas) and "returned" not in school.do("history", "student02")
    school.do(*PUSH)
    assert scores(canvas) == [100, 90, 20]
    assert "Feedback for Student 03" in canvas.of(3).comments[0]["comment"]
    assert "DOGCAT: returned" in school.do("history", "student02")
    fetched = len(canvas.elsewhere)
    school.do("sync")
    assert "Already in Canvas (dogcat): student01, student02, student03" in school.do(*PUSH)
    assert (writes(canvas), comments(canvas), len(canvas.elsewhere)) == (3, [1, 1, 1], fetched)


def test_the_token_is_not_stored_printed_or_sent_elsewhere(school, canvas, ready, monkeypatch):
    school.put({"netrc": "default login someone password other\n"})
    monkeypatch.setenv("NETRC", str(school.home / "netrc"))
    canvas.hand_in(1, {"notes.txt": "more"}, IN_TIME)
    canvas.of(1).attempts[-1]["attachments"][0]["url"] = f"{canvas.other_site}/{max(canvas.files)}"
    said = school.do("sync") + school.do(*PUSH)
    stored = [path.read_bytes() for path in school.out.rglob("*") if path.is_file()]
    assert len(canvas.elsewhere) == 7 and "Authorization" not in "".join(canvas.elsewhere)
    assert TOKEN not in said and not any(TOKEN.encode() in content for content in stored)
    canvas.trouble = lambda: ([], 200, {"Link": f'<{canvas.other_site}/api/v1/x>; rel="next"'})
    assert "on another site" in school.do("sync", status=2) and len(canvas.elsewhere) == 7


def test_every_attempt_counts_with_its_own_time(school, canvas):
    canvas.hand_in(1, work(), IN_TIME)
    canvas.hand_in(1, {"dc-1.py": WRONG}, A_DAY_LATE)
    canvas.hand_in(2, {"dc.ipynb": "{}"}, "2021-03-03T17:00:00Z")
    canvas.hand_in(2, {"dc.py": RIGHT}, "2021-03-04T16:00:00Z")
    canvas.hand_in(2, {"questions.md": answers("student02")}, IN_TIME)
    canvas.hand_in(3, work(WRONG, "student03"), IN_TIME)
    canvas.hand_in(3, {"../../hw.zip": ""}, A_DAY_LATE)
    canvas.files[max(canvas.files)] = packed = zipped({"hw/dc.py": RIGHT})
    canvas.of(3).attempts[-1]["attachments"][0]["size"] = len(packed)
    school.init("--canvas", canvas.url)
    marked(school)
    assert school.column("total") == ["100", "100", "90"]


def test_a_students_own_due_date_comes_from_canvas_and_can_go_again(school, canvas, ready):
    canvas.of(2).own_due = "2021-03-06T04:59:59Z"
    assert "Run `searchlab sync` first" in school.do(*PUSH, status=2)
    assert scores(canvas) == [100, None, 20]
    school.do("sync")
    assert "Canvas made dogcat due 2021-03-05 23:59" in school.do("history", "student02")
    for due, total in [(canvas.of(2).own_due, "100"), ("", "90"), (None, "100"), ("", "90")]:
        canvas.of(2).own_due = due
        school.do("sync")
        assert school.column("total")[1] == total
    school.extend("student02,dogcat,2021-03-07 12:00,,")
    school.do("sync")
    assert school.column("total")[1] == "100"


def test_the_classes_date_is_canvass_unless_the_course_has_another(school, canvas, ready):
    canvas.assignments[50]["due_at"] = "2021-03-04T04:59:59Z"
    assert "Make them agree" in school.do("sync", status=2)
    assert "Nothing was sent" in school.do(*PUSH, status=2) and not writes(canvas)
    school.set("due = 2021-03-04T23:59:00\n", "")
    assert "no due dates" not in school.do("sync")
    assert "2021-03-03 23:59" in school.do("status")
    assert school.column("total") == ["90", "80", "18"]


SNOW_DAY = "student,assignment,due,section\n,dogcat,2021-03-06 23:59,Monday\n"


def test_a_sections_row_puts_off_canvass_date_and_is_never_lost(school, canvas, ready):
    school.set("due = 2021-03-04T23:59:00\n", "")
    school.put({"out/extensions.csv": SNOW_DAY})
    school.do("sync")
    assert school.column("total") == ["100", "100", "20"]
    canvas.enrol(1, 2, 3, section=2)
    assert "section monday, but nobody" in school.do("sync", status=2)
    assert "section monday" in school.do(*PUSH, status=2) and not writes(canvas)


def test_a_new_date_moves_a_returned_total_only_when_accepted(school, canvas, ready):
    school.set("due = 2021-03-04T23:59:00\n", "")
    school.do("sync")
    school.do(*PUSH)
    canvas.assignments[50]["due_at"] = "2021-03-04T04:59:59Z"
    assert "a new due date in the LMS would make 100/100 into 90/100" in school.do("sync")
    assert school.column("total") == ["100", "90", "20"]
    school.do("accept")
    school.do(*PUSH)
    assert scores(canvas) == [90, 80, 18]


def test_a_term_with_downloads_and_usernames_can_be_linked(school, canvas):
    canvas.hand_in(1, work(), A_DAY_LATE)
    canvas.hand_in(2, work(WRONG, "student02"), IN_TIME)
    school.put({"roster.csv": "ID,username,group\n1,student01,\n2,student02,\n"})
    for n, late in ((1, "_LATE"), (2, "")):
        for file in canvas.of(n).attempts[0]["attachments"]:
            name = f"class/s{late}_{n}_{file['id']}_{file['display_name']}"
            school.put({name: canvas.files[file["id"]]})
    school.init()
    marked(school)
    assert school.column("total") == ["", "20"]
    canvas.hand_in(2, {"dc-1.py": RIGHT}, A_DAY_LATE)
    school.put({"roster.csv": "username,group\nstudent01,\nstudent02,\nstudent03,\n"})
    school.do("init", "--canvas", canvas.url)
    assert "not in the roster file" not in marked(school)
    assert school.column("total") == ["90", "90", ""]


@pytest.mark.parametrize("name", ["dc (1).py", "DC.PY", "dc.py.txt", "dc.ipynb", "large.zip"])
def test_a_last_attempt_that_cannot_be_used_holds_the_total(school, canvas, ready, name):
    canvas.hand_in(3, {name: RIGHT, "film.mp4": ""}, "2021-03-04T18:00:00Z")
    for file in canvas.of(3).attempts[-1]["attachments"]:
        if file["display_name"] in ("large.zip", "film.mp4"):
            file |= {"size": 10**9, "url": None}
    school.do("sync")
    assert school.column("total")[2] == "" and name in school.column("attention")[2]
    canvas.hand_in(3, {"dc-1.py": RIGHT}, "2021-03-04T19:00:00Z")
    school.do("sync")
    assert school.column("total")[2] == "100"


def test_an_excusal_that_is_withdrawn_is_not_left_in_silence(school, canvas, ready):
    canvas.enrol(4)
    school.do("sync")
    school.add_row("student04", "dogcat", "excused", "Ill")
    school.do(*PUSH)
    rows = school.rows("marks.csv")
    school.save([r | {"mark": "", "comment": ""} if r["mark"] == "excused" else r for r in rows])
    assert "Canvas still has excused" in school.do(*PUSH, status=2)


def test_the_roster_comes_from_canvas_while_work_comes_from_git(school, canvas, host):
    canvas.enrol(3, section=2)
    canvas.groups = {1: [1, 2], 2: [3]}
    canvas.assignments[50]["group_category_id"] = 3
    school.put({"roster.csv": "email,username\nstudent01@example.edu,octo1\nx@example.edu,x\n"})
    host.push("Team-1", work(), ON_TIME)
    school.init("--canvas", canvas.url, "--url", host.pattern.replace("username", "group"))
    assert "not in the roster file: student02, student03" in marked(school, status=2)
    assert school.column("student") == ["octo1", "student02", "student03"]
    assert school.column("total") == ["100", "100", ""]
    assert school.column("Section", "canvas.csv")[1:] == ["Monday", "Monday"]
    assert "whole group" in school.do(*PUSH, status=2) and not writes(canvas)
    canvas.assignments[50]["grade_group_students_individually"] = True
    school.add_row("student03", "dogcat", "excused", "Ill")
    assert "Sent student03, DOGCAT: no grade -> excused" in school.do(*PUSH)
    assert scores(canvas) == [100, 100, None] and canvas.of(3).excused
    del canvas.students[2]
    canvas.groups[1] = [1]
    assert "No longer on the roster: student02" in school.do("sync", status=2)


def test_groups_that_change_in_canvas_across_a_deadline_wait_for_a_person(school, canvas, host):
    school.at("2021-03-01T12:00-05:00")
    canvas.groups = {1: [1, 2], 2: [3]}
    canvas.assignments[50]["group_category_id"] = 3
    host.push("Team-1", {"notes.txt": "Not begun"}, "2021-02-28T12:00:00Z")
    school.init("--canvas", canvas.url, "--url", host.pattern.replace("username", "group"))
    school.do("sync")
    host.push("Team-1", work(), ON_TIME)
    canvas.groups = {1: [1, 3], 2: [2]}
    school.at("2021-03-06T12:00-05:00")
    for _ in range(2):
        assert "changed for student02, student03" in school.do("sync", status=2)
    school.do("sync", "--groups", "old")
    marked(school)
    assert school.column("dogcat", "term.csv") == ["100", "100", ""]


def test_a_grade_that_somebody_changed_is_left_alone(school, canvas, ready):
    canvas.of(2).entered = 90  # from canvas.csv, and since penalised by Canvas
    canvas.of(3).entered = 55
    assert "Somebody else has entered 55" in school.do(*PUSH, status=2)
    assert (scores(canvas), comments(canvas)) == ([100, 90, 55], [1, 1, 0])
    canvas.of(1).entered = 97
    school.add_row("student02", "dogcat", 93, "Regraded")
    assert "student01, DOGCAT: Somebody else has entered 97" in school.do(*PUSH, status=2)
    assert (scores(canvas), comments(canvas)) == ([97, 93, 55], [1, 2, 0])
    school.do(*PUSH, "--overwrite")
    assert (scores(canvas), comments(canvas)) == ([100, 93, 20], [1, 2, 1])


def test_a_penalty_that_canvas_adds_by_itself_is_taken_off_again(school, canvas, ready):
    school.do(*PUSH)
    canvas.of(2).late_policy_status = None
    assert "65 -> 90" in school.do(*PUSH) and comments(canvas) == [1, 1, 1]
    canvas.of(2).late_policy_status = "late"  # which only a person sets
    assert "has marked this as late" in school.do(*PUSH, status=2)


def test_an_assignment_is_matched_by_id_and_must_have_our_points(school, canvas, ready):
    canvas.assignments[50] |= {"name": "Homework 2", "points_possible": 80}
    assert "put `dogcat = ITS_NUMBER` under [canvas_ids]" in school.do(*PUSH, status=2)
    school.put({"out/term.toml": school.text("term.toml") + "[canvas_ids]\ndogcat = 50\n"})
    assert "out of 100 here, but 80 in Canvas" in school.do(*PUSH, status=2)
    canvas.assignments[50] |= {"points_possible": 100, "post_manually": True}
    assert not writes(canvas) and "until you post them" in school.do(*PUSH)


def test_throttling_and_passing_errors_double_no_comment(school, canvas, ready):
    replies = itertools.cycle([("", 429), ("Rate Limit Exceeded", 403), ("", 503), None])
    canvas.trouble = lambda: next(replies) if request.method == "GET" else None
    school.do("sync")
    before, after = iter([("", 429), ("", 502)]), iter([("", 504)])
    canvas.trouble = lambda: next(before, None) if is_a_write_for(1) else None
    canvas.afterwards = lambda: next(after, None) if is_a_write_for(2) else None
    school.do(*PUSH)
    assert (scores(canvas), comments(canvas)) == ([100, 90, 20], [1, 1, 1])


@pytest.mark.parametrize("has_gone_through", [False, True])
def test_a_push_that_is_killed_can_be_run_again(school, canvas, ready, has_gone_through):
    change = Canvas.change

    def killed(self, assignment, student, **changes):
        if student == 1 or has_gone_through:
            change(self, assignment, student, **changes)
        if student == 2:
            raise SystemExit

    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Canvas, "change", killed)
        school.do(*PUSH)
    school.add_row("student02", "dogcat", 93, "Regraded")
    school.do(*PUSH)
    assert (scores(canvas), comments(canvas)) == ([100, 93, 20], [1, 1 + has_gone_through, 1])


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (({"status": "unauthorized"}, 401), "has no right to grade this student"),
        (("", 404), "Canvas does not know it"),
        (("", 500), "Canvas failed or did not answer"),
        (({"user_id": 2}, 200), "We sent 90, but Canvas shows nothing"),
    ],
)
def test_one_students_failure_does_not_stop_the_rest(school, canvas, ready, reply, said):
    canvas.trouble = lambda: reply if is_a_write_for(2) else None
    assert said in school.do(*PUSH, status=2) and scores(canvas) == [100, None, 20]
    assert "returned" not in school.do("history", "student02")


def test_an_attempt_that_is_not_read_holds_the_total(school, canvas, ready):
    canvas.hand_in(3, {"dc-1.py": RIGHT}, "2021-03-04T18:00:00Z")
    assert "newer attempt" in school.do(*PUSH, status=2) and scores(canvas)[2] is None
    canvas.trouble = lambda: ("", 500) if "/files/" in request.path else None
    assert "Could not download dc-1.py" in school.do("sync", status=2)
    assert school.column("total") == ["100", "90", ""]
    canvas.trouble = lambda: None
    school.do("sync")
    assert school.column("total") == ["100", "90", "100"]


def test_a_canvas_that_cannot_be_read_changes_nothing(school, canvas, ready, monkeypatch):
    before = school.text("grades.csv")
    canvas.trouble = lambda: ("<html>Log in</html>", 200) if request.args.get("page") else None
    assert "Nothing was taken from Canvas" in school.do("sync", status=2)
    monkeypatch.setenv("CANVAS_TOKEN", "old")
    assert "has expired" in school.do("sync", status=2) and "has expired" in school.do("status")
    assert "has expired" in school.do(*PUSH, status=2) and school.text("grades.csv") == before


@pytest.mark.parametrize(
    ("address", "token", "said"),
    [
        ("{site}/courses/7", "", "Set CANVAS_TOKEN"),
        ("{site}/courses/7", "two\nlines", "Set CANVAS_TOKEN"),
        ("{site}/courses/8", TOKEN, "Canvas does not know it"),
        ("{site}", TOKEN, "address is like"),
    ],
)
def test_a_bad_link_makes_no_term(school, canvas, monkeypatch, address, token, said):
    monkeypatch.setenv("CANVAS_TOKEN", token)
    status, text = school.run("init", school.out, "--canvas", address.format(site=canvas.site))
    assert status == 2 and said in text and not school.out.exists()


def test_a_token_goes_over_plain_http_only_on_this_machine():
    assert connection.split_course_url("https://X.example/courses/7/grades?x") == (
        "https://x.example",
        7,
    )
    with pytest.raises(connection.UsageError, match="must begin with https"):
        connection.split_course_url("http://x.example/courses/7")
