"""`searchlab collect` brings in repositories, and what it records decides what is late."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

from ..helpers import git, needs_bash
from ..hosting import SECRET, activity_server, git_server, serving
from ..school import RIGHT, WRONG, work

NOW = datetime.now(UTC).replace(microsecond=0)
DUE, EARLY = NOW - timedelta(hours=5), NOW - timedelta(days=2)


@pytest.fixture(autouse=True)
def due_five_hours_ago(school, host):
    school.set("due = 2021-03-04T23:59:00", f"due = {DUE.isoformat()}")
    host.enrol("student01")


def graded(school, *columns):
    school.grade()
    return [[row[column] for column in columns] for row in school.rows()]


@pytest.mark.parametrize("amend", [False, True], ids=["pushed", "force-pushed"])
def test_a_backdated_commit_is_late_and_its_row_says_so(amend, school, host):
    host.push("student01", work(WRONG), EARLY)
    assert "New commits: student01" in host.collect()
    assert graded(school, "automatic", "days_late") == [["0", "0"]]
    host.push("student01", work(), EARLY, amend=amend)
    host.collect()
    ((score, days, clock, attention),) = graded(
        school, "automatic", "days_late", "clock", "attention"
    )
    assert (score, days) == ("80", "1") and "did not find" in clock and "dated on time" in attention
    assert "Unchanged: student01" in host.collect()


def test_a_backdated_commit_that_does_not_count_is_named(school, host):
    host.push("student01", work(), EARLY)
    host.collect()
    host.push("student01", work(WRONG), EARLY)
    host.collect()
    assert "dated on time but pushed late: student01" in school.grade()
    assert "so it does not count" in school.column("attention")[0]


def test_one_pulled_by_hand_is_late_too_but_not_one_from_another_repository(school, host):
    host.push("student01", work(WRONG), EARLY)
    host.collect()
    host.push("student01", work(), EARLY)
    git(school.source / "student01", "pull", "--ff-only", "origin", "main")
    assert graded(school, "days_late") == [["1"]]
    git(school.source / "student01", "remote", "set-url", "origin", "/another/repository")
    school.commit("student01", work(RIGHT * 2), str(EARLY))
    assert graded(school, "days_late") == [["0"]]
    assert "a DIR of its own" in host.collect(status=2)


@pytest.mark.parametrize("loss", ["rewritten", "reset", "deleted"])
def test_what_was_on_time_outlasts_the_repository_and_the_clone(loss, school, host):
    first = host.push("student01", work(WRONG), EARLY)
    best = host.push("student01", work(), EARLY + timedelta(hours=1))
    host.collect()
    if loss == "deleted":
        shutil.move(host.bare("student01"), host.folder / "gone")
    elif loss == "reset":
        git(host.bare("student01"), "update-ref", "refs/heads/main", first)
    else:
        host.push("student01", work(WRONG * 2), EARLY, amend=True)
    shutil.move(school.source, school.home / "lost")
    status = 2 if loss == "deleted" else 0
    host.collect(status=status)
    git(school.source / "student01", "gc", "--prune=now")
    host.collect(status=status)
    assert graded(school, "automatic", "days_late", "commit") == [["80", "0", best]]


def test_a_commit_is_no_later_than_the_collection_that_found_it(school, host):
    school.set(f"due = {DUE.isoformat()}", f"due = {(NOW + timedelta(days=1)).isoformat()}")
    host.push("student01", work(), NOW + timedelta(days=400))
    host.collect()
    assert graded(school, "days_late", "clock") == [["0", "the collection that found it"]]


def test_it_goes_on_past_failures_and_takes_a_groups_repository_once(school, host):
    students = [
        "student01,3",
        "student02,3",
        "student03,",
        "student04,",
        "../student05,",
        "student06,",
    ]
    host.enrol(*students, header="username,group")
    host.pattern = host.pattern.replace("username", "group")
    host.push("3", work(), EARLY)
    host.push("student03", work(WRONG), EARLY)
    git(host.bare("student03"), "symbolic-ref", "HEAD", "refs/heads/never-pushed")
    git(host.folder, "init", "--bare", host.bare("student06"))
    said = host.collect(status=2)
    assert "New commits: group-3, student03" in said and "Empty: student06" in said
    assert "Failed: ../student05: " in said and "Failed: student04: fatal" in said
    assert [score for (score,) in graded(school, "automatic")] == ["", "80", "80", "0", "", ""]


def test_edits_in_a_clone_are_kept_but_a_checkout_that_was_cut_off_is_finished(school, host):
    host.push("student01", work(WRONG), EARLY)
    host.collect()
    host.push("student01", work(), EARLY)
    clone = school.hand_in("student01", {"dc.py": "half"})
    assert "have been edited" in host.collect(status=2) and (clone / "dc.py").read_text() == "half"
    school.hand_in("student01", {".git/searchlab-busy": "", ".git/index.lock": ""})
    host.collect()
    assert (clone / "dc.py").read_text() == RIGHT and not git(clone, "status", "--porcelain")


@needs_bash
def test_nothing_of_a_students_is_run(school, host, monkeypatch):
    trap = f"touch {school.home / 'ran'}; cat"
    school.put({"global": f'[filter "x"]\nsmudge = "{trap}"\nclean = "{trap}"\n'})
    host.push("student01", work(WRONG) | {".gitattributes": "* filter=x"}, EARLY)
    host.collect()
    host.push("student01", work(), EARLY)
    for key in ("core.fsmonitor", "filter.x.smudge", "remote.origin.uploadpack"):
        git(school.source / "student01", "config", key, trap)
    for hook in ("reference-transaction", "post-index-change", "post-checkout", "pre-push"):
        clone = school.hand_in("student01", {f".git/hooks/{hook}": f"#!/bin/sh\n{trap}"})
        (clone / ".git/hooks" / hook).chmod(0o755)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(school.home / "global"))
    host.collect()
    school.mark()
    assert "Pushed" in host.run("return", school.out, "--to", school.source, "--push")
    assert not (school.home / "ran").exists() and (clone / "dc.py").read_text() == RIGHT


@needs_bash
def test_over_http_it_uses_gits_credentials_and_never_asks_for_or_keeps_one(
    school, host, monkeypatch
):
    host.push("student01", work(), EARLY)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(school.home / "global"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(git_server(host.folder)) as address:
        host.pattern = f"{address}/hw-{{username}}.git"
        assert "prompts disabled" in host.collect(status=2)
        host.enrol("student01", "student02")
        host.pattern = host.pattern.replace("//", f"//instructor:{SECRET}@")
        said = host.collect(status=2)
        assert "New commits: student01" in said and "Failed: student02" in said
        school.mark()
        kept = [
            p.read_bytes()
            for top in (school.out, school.source)
            for p in top.rglob("*")
            if p.is_file()
        ]
        assert SECRET not in said and SECRET.encode() not in b"".join(kept)
        helper = f"!f() {{ echo username=x; echo password={SECRET}; }}; f"
        school.put({"global": f'[credential]\nhelper = "{helper}"'})
        assert "Pushed" in host.run("return", school.out, "--to", school.source, "--push")
    assert "100/100" in host.show("student01", "searchlab-feedback:dogcat.txt")


def test_on_github_a_commit_has_the_time_of_its_push(school, host, monkeypatch):
    first, second = (host.push("student01", work(code), EARLY) for code in (WRONG, RIGHT))
    pushes = [("0" * 40, first, EARLY.isoformat()), (first, second, NOW.isoformat())]
    monkeypatch.setenv("GH_TOKEN", SECRET)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(activity_server(pushes, asked := [])) as address:
        for _ in range(2):  # the second has nothing to ask
            host.collect("--api", address)
    assert asked == [("/repos/host/hw-student01/activity", f"Bearer {SECRET}")] * 3
    assert graded(school, "days_late", "clock") == [["1", "its push to GitHub"]]
    host.push("student01", work(RIGHT * 2), EARLY)
    assert "pushes are not known" in host.collect("--api", address, status=2)
    assert (school.source / "student01/dc.py").read_text() == RIGHT * 2


def test_a_total_waits_for_the_time_of_a_push_that_may_have_been_late(school, host, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", SECRET)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    commit = host.push("student01", work(), EARLY)

    def forbidden(environ, start_response):
        start_response("403 Forbidden", [])
        return []

    with serving(forbidden) as address:
        host.collect("--api", address, status=2)
    school.mark()
    assert school.column("total") == [""]
    assert "GitHub has not said when" in school.column("attention")[0]

    with serving(activity_server([("0" * 40, commit, NOW.isoformat())], [])) as address:
        host.collect("--api", address)
    school.grade()
    assert school.column("total") == ["90"]
