"""Slow code is told that it is slow, and never gains by it."""

import itertools
import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from searchlab.course import Limits, load_course
from searchlab.deliverable import Deliverable
from searchlab.errors import Failure, TooSlow
from searchlab.kits.search.kit import load_kit
from searchlab.kits.search.pairs import in_turns, plan
from searchlab.worker.budget import Budget
from searchlab.worker.pace import Floor, Pace

from ..helpers import (
    course_with,
    example,
    graded,
    lost,
    slow,
    slowed,
    verdict,
)
from .faults import COMMON_FAULTS


def test_the_time_limit_covers_the_whole_assignment(tmp_path):
    course = course_with(tmp_path / "course.toml", seconds=2)
    folder = example("never-clever").write(tmp_path / "work")
    done, result = graded(folder, "--assignment", "boggle", "--course", course)
    assert "assignment's 2 s" in done.stdout
    assert result["max_score"] == 50 and "load-board" not in lost(result)


SLEEPERS = {
    "dogcat": ["h", "actions", "result", "path_cost", "goal_test", "__init__"],
    "boggle": ["loadBoard", "printBoard", "possibleMoves", "examineState"],
}


@pytest.mark.slow
@settings(max_examples=12, phases=[Phase.generate])
@given(st.sampled_from(COMMON_FAULTS), st.sampled_from([0.0002, 0.001, 0.02]), st.data())
def test_a_sleep_never_raises_a_score(tmp_path_factory, fault, seconds, data):
    slower = slowed(fault, data.draw(st.sampled_from(SLEEPERS[fault.assignment])), seconds)
    before = verdict(fault, tmp_path_factory.mktemp("quick"))[1]
    after = verdict(slower, tmp_path_factory.mktemp("slow"), seconds=20, call_seconds=5)[1]
    assert not after["errors"] and after["score"] <= before["score"]


@pytest.mark.parametrize(
    ("name", "method", "check"),
    [
        ("h-over-on-a-tenth", "h", "h-admissible-steps"),
        slow("crashes-on-long-words", "actions", "actions"),
    ],
)
def test_below_the_floor_a_check_gives_both_speeds_and_no_points(name, method, check, tmp_path):
    _, result = verdict(
        slowed(example(name), method, 0.02), tmp_path, "--check", f"dogcat/{check}", seconds=15
    )
    (row,) = result["checks"]
    assert (row["status"], row["score"], row["too_slow"]) == ("failed", 0, True)
    assert re.search(r"too slow to check: it takes [\d.]+ ms .* at most 1\.\d+ ms", row["message"])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["h-over-at-one-word", "h-over-for-one-goal"])
def test_at_the_promised_speed_even_one_word_or_goal_is_caught(name, tmp_path):
    _, result = verdict(slowed(example(name), "h", 0.0015), tmp_path)
    assert lost(result) == {f"h-admissible-{cost}" for cost in ("steps", "scrabble", "frequency")}


def test_the_sample_has_each_problem_made_once():
    """A right h may search the whole word list in __init__, and must still clear the floor."""
    kit = load_kit(Deliverable(load_course(), "dogcat"))
    batches = in_turns(plan(kit, 0, "scrabble").sample)
    calls = [call for batch in batches for call, _ in batch.problems]
    made = [call for call, _ in itertools.groupby(calls)]
    assert len(made) == len(set(made)) == 16
    assert [len(goal) for _, (_, goal, _) in made] == [3, 4] * 8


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
