"""The rules of the grading core, tried without running any student's code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchlab.course import Limits, load_course
from searchlab.errors import Failure, TooSlow
from searchlab.files import write_tree
from searchlab.judge.outcome import Outcome, explain_once
from searchlab.judge.scoring import partial_credit
from searchlab.snapshot import Folder
from searchlab.submission import collect
from searchlab.worker.budget import Budget
from searchlab.worker.pace import Floor, Pace
from tests.boggle import games, oracle
from tests.dogcat import plan

from .examples.bases import boggle

STUB = (
    b"class DC:\n    def h(self, node):\n        'To write.'\n        raise NotImplementedError\n"
)


@given(st.integers(0, 20), st.floats(0, 1))
def test_a_fault_always_costs_a_point(points, share):
    assert 0 <= partial_credit(points, share) <= max(points - 1, 0)


def stream(answers, seconds, cut_short=False):
    """A stream of 100 planned answers, 10 of them needed in 6 s, with an allowance of 3 s."""
    pace = Pace(Budget(Limits()), share=0.05, planned=100, floor=Floor(10, 0.1))
    pace.count(answers)
    pace.enough(seconds)
    pace.finish(cut_short)


def test_a_stream_may_end_early_only_past_its_floor_and_at_the_judges_word():
    stream(100, seconds=1)
    stream(10, seconds=4, cut_short=True)
    with pytest.raises(TooSlow, match=r"takes 1\.4 s .* at most 600 ms"):
        stream(5, seconds=7, cut_short=True)
    for answers, seconds in [(99, 1), (5, 4), (101, 1)]:
        with pytest.raises(Failure, match="do not fit"):
            stream(answers, seconds)


def test_checks_never_wait_for_each_other_in_a_circle():
    faults = {
        "a": Failure(follows="b"),
        "b": Failure(follows="a", cause="x"),
        "c": Failure(cause="x"),
    }
    outcomes = {name: Outcome("hw", name, name, fault=fault) for name, fault in faults.items()}
    explain_once(outcomes)
    assert {outcome.first_to_fix().name for outcome in outcomes.values()} == {"b"}


@pytest.mark.parametrize(
    ("files", "main", "taken"),
    [
        ({"dc.py": b"# import big", "big.py": b"#" * 10**6}, "dc.py", []),
        (
            {"dc.py": b"from a import b", "a/b.py": b"import c", "c.py": b""},
            "dc.py",
            ["a/b.py", "c.py"],
        ),
        ({"dc.py": b"open('t/x.json')", "t/x.json": b"", "notes.txt": b""}, "dc.py", ["t/x.json"]),
        ({"dc.py": b"'search.py', 'x'", "search.py/x": b""}, "dc.py", []),
        ({"dc.py": STUB, "a/b/c/dc.py": b"'x'", "a/b/c/x.csv": b""}, "a/b/c/dc.py", ["x.csv"]),
        ({"env/pyvenv.cfg": b"", "env/dc.py": b"", "a/b/DC.py": b""}, "a/b/DC.py", []),
    ],
)
def test_what_is_taken_from_a_folder(files, main, taken, tmp_path):
    write_tree(tmp_path, files)
    found = collect(Folder(tmp_path), load_course().assignments["dogcat"], Limits())
    assert (found.main, list(found.files | found.data)) == (main, ["dc.py", *taken])


@pytest.mark.parametrize("seed", range(3))
def test_the_floor_for_h_is_a_fair_sample(seed):
    sample = plan.Plan(seed).sample
    assert len(sample.words) == plan.FLOOR.cases * plan.FLOOR.each
    assert len(set("".join(sample.goals))) == 26
    first_quarter = list(zip(sample.goals, sample.ceilings("steps")))[:300]
    assert {(len(goal), far) for goal, far in first_quarter} >= {
        (n, d) for n in (3, 4) for d in range(7)
    }


@given(games.games())
def test_the_boggle_oracle_agrees_with_a_plain_search(game):
    board, found = [row.lower() for row in game.rows], set()
    beginnings = {word[:n] for word in game.words for n in range(len(word))}
    for row in range(len(board)):
        for column in range(len(board)):
            boggle.walk(board, (row, column), [], "", game.words, beginnings, found)
    assert oracle.words_on(game) == found
