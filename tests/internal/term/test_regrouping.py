"""If new groups and a deadline both came since the last sync, a person says whose work it is."""

import pytest

from ..school import RIGHT
from .steps import AFTER_1, BEFORE_1, totals

OLD, NEW = (
    "username,group\nstudent01,1\nstudent02,2\n",
    "username,group\nstudent01,2\nstudent02,1\n",
)


@pytest.fixture
def regrouped(school):
    """Since the last sync, group 1 has handed in Part 1, and the two students have swapped."""
    school.at("2021-02-01T12:00-05:00")
    school.put({"roster.csv": OLD})
    school.source.mkdir()
    school.init()
    school.do("sync")
    school.commit("ai-group-1", {"boggle.py": RIGHT}, BEFORE_1)
    school.put({"roster.csv": NEW})
    return school


@pytest.mark.parametrize(("by", "expected"), [("old", ["18", ""]), ("new", ["", "18"])])
def test_work_that_was_due_goes_to_the_groups_that_a_person_names(by, expected, regrouped):
    school = regrouped
    school.at(AFTER_1)
    assert "no sync since the deadline of Boggle, Part 1." in school.do("sync", status=2)
    school.do("sync", "--groups", by)
    school.do("sync")
    assert list(totals(school, "boggle-part1").values()) == expected


def test_groups_change_with_no_question_if_no_deadline_has_passed(regrouped):
    regrouped.at("2021-02-04T13:00-05:00")
    regrouped.do("sync")


def test_naming_the_roster_does_not_answer_the_question(regrouped):
    regrouped.at(AFTER_1)
    assert "--groups old" in regrouped.grade(status=2)
    regrouped.do("init", "--roster", regrouped.home / "roster.csv")
    assert "--groups old" in regrouped.do("sync", status=2)
