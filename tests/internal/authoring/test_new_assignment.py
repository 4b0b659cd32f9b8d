"""An assignment from `searchlab new` works at once, and its author's mistakes are named."""

import re
import shutil
import subprocess

import pytest

from searchlab.course import ROOT
from searchlab.kits.search.kit import typed

from ..browser import assert_usable
from ..helpers import (
    copy_of_the_project,
    edit,
    graded,
    lost,
    needs_bash,
    python,
    quick_copy,
    refusal,
    searchlab,
    slow,
)


@pytest.fixture(scope="session")
def course(made_once):
    """A master copy with both examples in it, as `new` writes them."""

    def make(master):
        copy_of_the_project(master)
        for arguments in (["maze"], ["tiles", "--like", "eightpuzzle"]):
            assert searchlab("new", *arguments, cwd=master).returncode == 0

    return made_once("with-new-assignments", make)


@pytest.fixture
def own_course(course, tmp_path):
    return quick_copy(course, tmp_path / "master")


def with_fault(course, folder, name, old, new):
    folder.mkdir(exist_ok=True)
    shutil.copy(course / f"{name}.py", folder)
    edit(folder / f"{name}.py", old, new)
    return folder


@needs_bash
def test_a_state_is_typed_so_that_the_shell_leaves_it_alone():
    state = ("it's", '"$HOME" `id` \\ !', "a\nb", 2)
    echo = subprocess.run(["bash", "-c", f'printf %s "{typed(state)}"'], capture_output=True)
    assert eval(echo.stdout) == state


@pytest.mark.slow
def test_a_new_assignment_grades_explores_and_releases_with_no_edit(course, tmp_path, open_page):
    out = tmp_path / "out"
    done = searchlab("release", out, "--assignment", "tiles", cwd=course)
    assert "the stubs score 0 and the model solutions 31/31" in done.stdout, done.stderr
    shipped = {path.name for path in (out / "tests" / "tiles").iterdir()}
    assert shipped == {"__init__.py", "kit.py", "test_search.py", "table.msgpack.gz"}
    assert "## T1." in (out / "questions.md").read_text("utf-8")

    with_fault(course, out, "tiles", " if tile)", ")")  # it counts the gap
    done, result = graded(out, "--assignment", "tiles", cwd=out)
    assert lost(result) == {"h-admissible"} and "too many boards to list" in done.stdout
    assert "h(123/45_/786) = 2, but 123/45_/786 -> 123/456/78_ costs only 1" in done.stdout
    assert 'See it: searchlab explore tiles 1 "(1, 2, 3, 4, 5, 0, 7, 8, 6)"' in done.stdout

    searchlab("explore", "tiles", 1, "(1, 2, 3, 4, 5, 0, 7, 8, 6)", cwd=out)
    page = open_page((out / "explore-tiles.html").as_uri())
    assert "overestimates at 2,344 of the 10,000 boards" in page.inner_text("#verdict")
    assert_usable(page)


def test_a_new_assignment_has_studies_and_a_table_for_markers(course, tmp_path):
    done = searchlab("analyze", "--assignment", "maze", "--out", tmp_path, cwd=course)
    assert "Running h against the true cost" in done.stdout, done.stderr
    assert {path.stem for path in tmp_path.iterdir()} == {"maze-heuristic", "maze-nodes"}
    program = """
from pathlib import Path
from searchlab.course import load_course
from searchlab.judge.grade import grade
from searchlab.deliverable import Deliverable
from searchlab.work.snapshot import Folder
print(grade(Deliverable(load_course(), "maze"), Folder(Path()), 0, evidence=True).evidence)
"""
    tables = eval(python("-c", program, cwd=course).stdout)
    assert [row[-1] for row in tables["h along a cheapest path"][:3]] == ["(7, 9)", "0", "0"]


@pytest.mark.parametrize(
    ("name", "old", "new", "loses", "says"),
    [
        ("maze", "c + int", "int", "path-cost", "right when c is 0"),
        ("maze", ' if MAP[r][c] != "#"', "", "actions", "Should not be there: (0, 7)"),
        slow(
            "maze",
            "super().__init__(initial, goal)",
            "self.initial, Maze.goal = initial, goal",
            "independent",
            "has been used too",
        ),
        slow("maze", "row, column = state2", "row, column = state1", "path-cost", "should give"),
        slow(
            "maze",
            "float(abs(row - goal_row) +",
            "float(2 * abs(row - goal_row) +",
            "h-admissible",
            "costs only",
        ),
        slow("maze", "return float(abs", "return 0 * float(abs", "h-not-trivial", "at least 5%"),
        slow(
            "maze", "state == self.goal", "state[0] == self.goal[0]", "goal-test", "should be False"
        ),
        slow(
            "tiles",
            "distance(place, gap) == 1",
            "abs(place - gap) in (1, 3)",
            "actions",
            "123/457/_86",
        ),
        slow(
            "tiles",
            "distance(place, gap) == 1",
            "place != gap - 3 and distance(place, gap) == 1",
            "actions",
            "Missing",
        ),
        slow("tiles", "range(9) if", "range(10) if", "result", "IndexError"),
    ],
)
def test_one_fault_has_one_price(name, old, new, loses, says, course, tmp_path):
    work = with_fault(course, tmp_path, name, old, new)
    done, result = graded(work, "--assignment", name, cwd=course)
    assert lost(result) == {loses} and says in done.stdout, done.stdout


def test_a_model_whose_h_overestimates_stops_a_release_and_costs_no_student(own_course, tmp_path):
    right = with_fault(own_course, tmp_path / "work", "maze", "", "")
    edit(own_course / "maze.py", "return float(abs", "return 3 * float(abs")
    done = searchlab("release", tmp_path / "out", "--assignment", "maze", cwd=own_course)
    assert "model solutions do not get full marks" in done.stderr and "costs only" in done.stderr
    assert graded(right, "--assignment", "maze", cwd=own_course)[0].returncode == 0


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "says"),
    [
        ("maze", "maze.py", "return row, column", "return [row, column]", "A state must be"),
        slow("maze", "tests/maze/kit.py", "state_word", "state_name", "Do you mean state_word?"),
        slow(
            "maze", "maze.py", "c + int(", "c + hash('a') % 99 + int(", "from one run to the next"
        ),
        slow("maze", "maze.py", "c + int(", "c - int(", "A price must be a number from 0 up"),
        slow("maze", "maze.py", "(initial, goal)\n", "(goal, initial)\n", "first argument must be"),
        slow("maze", "tests/maze/kit.py", '"Maze"', '"Mace"', "does not define Mace"),
        slow(
            "maze",
            "tests/maze/kit.py",
            "((0, 0), (7, 9))",
            "([0, 0], (7, 9))",
            "begins with a state",
        ),
        slow(
            "tiles",
            "tests/tiles/kit.py",
            "(4, 1, 3, 7, 2,",
            "(1, 4, 3, 7, 2,",
            "too far from its goal",
        ),
        slow("tiles", "tiles.py", "gap) == 1", "gap) == 1 or place == 0 < gap - 7", "a way back"),
    ],
)
def test_an_authors_mistake_is_no_score_for_a_student(name, file, old, new, says, own_course):
    right = with_fault(own_course, own_course.parent / "work", name, "", "")
    edit(own_course / file, old, new)
    done, result = graded(right, "--assignment", name, cwd=own_course)
    (error,) = result["errors"]
    assert done.returncode == 2 and says in error
    assert not [check for check in result["checks"] if check["status"] == "failed"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("maze", "already"),
        ("8-puzzle", "a letter first"),
        ("queue", "uses the name"),
        ("dc", "the name"),
    ],
)
def test_new_refuses_a_name_that_would_not_work(name, cause, course):
    before = (course / "course.toml").read_bytes()
    assert cause in refusal(searchlab("new", name, cwd=course))
    assert (course / "course.toml").read_bytes() == before


def test_the_eight_puzzle_and_dogcat_stay_small():
    def lines(folder, but=()):
        files = [p for p in folder.rglob("*.*") if p.name not in but and p.suffix != ".pyc"]
        return sum(len(path.read_text("utf-8").splitlines()) for path in files)

    assert lines(ROOT / "examples/eightpuzzle", but=["eightpuzzle.py", "eightpuzzle.md"]) < 80
    assert lines(ROOT / "tests/dogcat") < 1000


@pytest.mark.parametrize("name", ["maze", slow("tiles")])
def test_an_assignment_on_the_kit_has_a_quiz_on_the_students_code(course, name):
    command = ["quiz", "--practice", "--assignment", name, "--seed", "1"]
    done = searchlab(*command, cwd=course, typed="A\n" * 5)
    kinds = re.findall(r"-- \d\. (\w+) --", done.stdout)
    assert len(kinds) == 5 and len(set(kinds)) >= 3 and "Rules" not in kinds, done
