"""A quiz asks about the student's own code, and its key is what that code does."""

import ast
import re

import pytest

from searchlab.course import load_course
from searchlab.deliverable import Deliverable
from searchlab.files import write_tree
from searchlab.quiz import text
from searchlab.quiz.answers import is_right
from searchlab.quiz.finding import knockouts
from searchlab.quiz.making import make_sheet
from searchlab.quiz.program import Program
from searchlab.quiz.sheet import Question, Sheet
from searchlab.quiz.slips import slips
from searchlab.work.snapshot import Folder

from ..examples.priced import H, boggle, dogcat, first_in
from ..helpers import example, python, searchlab, slow


def sheet_for(work, folder, seed="1", count=5, for_practice=False):
    deliverable = Deliverable(load_course(), work.assignment)
    return make_sheet(
        deliverable, Folder(work.write(folder)), seed, count, for_practice=for_practice
    )


def plainly(folder, statements):
    """What ordinary Python gives for a sheet's lines, the last of which is an expression."""
    *setup, expression = statements
    program = ["from dc import *", "from search import Node", *setup, f"print({expression})"]
    return python("-c", "; ".join(program), cwd=folder).stdout


@pytest.mark.parametrize("work", [dogcat("right"), boggle("right")], ids=["dogcat", "boggle"])
def test_a_sheet_has_several_kinds_and_shows_the_lines_that_they_need(work, tmp_path):
    sheet = sheet_for(work, tmp_path)
    assert len(sheet.questions) == 5 and not sheet.remark
    assert {one.kind for one in sheet.questions} == {"Trace", "Find", "Predict"}
    source = work.source().split("\n")
    assert all(source[number - 1].rstrip() == line for number, line in sheet.lines)
    for question in sheet.questions:
        named = re.findall(r"[Ll]ine (\d+)", " ".join([question.text, *question.options]))
        assert set(map(int, named)) | question.lines_named <= set(question.lines)
        assert set(question.lines) <= dict(sheet.lines).keys()


@pytest.mark.parametrize("work", [dogcat("right"), slow(boggle("right"))], ids=["dogcat", "boggle"])
def test_a_sheet_follows_its_seed(work, tmp_path):
    sheet, again, other = (sheet_for(work, tmp_path, seed, count=2) for seed in "112")
    assert sheet == again and sheet.id != other.id


def test_the_key_to_wrong_code_is_what_that_code_gives(students_copy, tmp_path):
    write_tree(tmp_path, students_copy)
    swap = {"return c + 1\n": "return c + 7\n", "len(needed)\n": "len(needed) * 11\n"}
    sheet = sheet_for(dogcat("wrong", swap=swap), tmp_path, count=12, for_practice=True)
    asked = [one for one in sheet.questions if one.text.startswith("What is the value")]
    assert len(asked) > 1
    assert all(is_right(one, plainly(tmp_path, one.code)) for one in asked)


def test_a_sheet_gives_the_values_that_a_question_needs(tmp_path):
    rare = first_in(H, "return sum(map(points.get, node.state)) + dictionary[self.goal]")
    sheet = sheet_for(dogcat("own", swap=rare), tmp_path, count=12, for_practice=True)
    about_h = next(one for one in sheet.questions if "p.h(Node" in "".join(one.code))
    word = re.search(r"Node\('(\w+)'\)", about_h.code[-1])[1]
    given = dict(fact.split(" is ") for fact in about_h.given)
    letters = sum(int(given[f"points.get({letter!r})"]) for letter in word)
    assert is_right(about_h, str(letters + float(given[f"dictionary[{given['self.goal']}]"])))


@pytest.mark.parametrize("chance", ["hash(node.state) % 97", slow("int(os.urandom(3).hex(), 16)")])
def test_what_differs_between_two_runs_is_not_asked(chance, tmp_path):
    swap = first_in(H, f"luck = {chance} + 1000", "return luck")
    work = dogcat("lucky", swap=swap, add="import os")
    sheet = sheet_for(work, tmp_path, count=8)
    (line,) = (n for n, line in enumerate(work.source().split("\n"), 1) if "luck =" in line)
    followed = [one for one in sheet.questions if one.kind != "Find"]
    assert len(followed) > 3 and not any(line in one.lines for one in followed)


@pytest.mark.parametrize("name", ["syntax-error", "no-file", "saved-as-utf-16"])
def test_work_too_broken_to_ask_about_gets_the_rules(name, tmp_path):
    sheet = sheet_for(example(name), tmp_path)
    assert [one.kind for one in sheet.questions] == ["Rules"] * 5
    assert "on the handout's rules" in sheet.remark


@pytest.mark.parametrize(
    ("key", "options", "right", "wrong"),
    [
        ("8.916926", (), ["8.92", " 8.917 "], ["8.9", "eight", ""]),
        ("'cat'", (), ["cat", '"cat"'], ["cot"]),
        ("{(0, 1), (1, 0)}", (), ["{(1,0),(0,1)}"], ["{(0, 1)}"]),
        ("A, C", ("", ""), ["ca", "A and C", "c, a"], ["A", "A B C"]),
    ],
)
def test_an_answer_is_right_however_it_is_spelled(key, options, right, wrong):
    question = Question("Predict", "", key, "", "", options=options)
    assert [is_right(question, typed) for typed in right + wrong] == [
        t in right for t in right + wrong
    ]


def test_practice_shows_the_working_after_each_answer(students_copy, tmp_path):
    write_tree(tmp_path, students_copy)
    first, _ = sheet_for(dogcat("right"), tmp_path, "practice 3", 2, for_practice=True).questions
    command = ["quiz", "--practice", "--questions", 2, "--seed", 3]
    done = searchlab(*command, cwd=tmp_path, typed=f"{first.answer}\nno idea\n")
    said = " ".join(done.stdout.split())
    assert f"Right. {first.working}" in said and "The answer is" in said, done.stderr
    assert "1 of 2 right" in said and "Boggle" not in said


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("x = a and b", {"the `and` is changed to `or`": "x = a or b"}),
        ("x = 'a + b'  # 1 + 1", {}),
        (
            "é = a * b * c",
            {
                "the first `*` is changed to `+`": "é = a + b * c",
                "the second `*` is changed to `+`": "é = a * b + c",
            },
        ),
        ("x = [a for a in b]", {}),  # `not in` would not be Python
        ("x = a ** b * c", {}),  # would a reader count the stars of `**`?
    ],
)
def test_a_slip_is_named_by_its_place_and_quotes_no_name(line, changes):
    found = slips(Program(line.encode(), ast.parse(line)), {1})
    expected = {f"In line 1, {wording}.": new for wording, new in changes.items()}
    assert {slip.wording: slip.new_line for slip in found} == expected


def test_a_find_question_takes_any_line_that_does_the_job():
    question = Question("Find", "", "36 or 37", "", "")
    assert all(is_right(question, typed) for typed in ["36", "line 37", "36 and 37"])
    assert not any(is_right(question, typed) for typed in ["3", "", "36, 40"])


def test_a_list_may_be_typed_without_its_brackets():
    question = Question("Trace", "", "['d', 'a', 'r']", "", "")
    assert is_right(question, "d a r") and not is_right(question, "d r a")


def test_a_sheet_gathers_the_values_that_its_questions_agree_on():
    one = Question("Trace", "", "", "", "", given=("t['a'] is 1", "t['b'] is 2", "self.n is 3"))
    other = Question("Trace", "", "", "", "", given=("t['b'] is 5", "SIZE is 4"))
    constants = Sheet("dc.py", (), (one, other)).constants
    assert constants == ["SIZE is 4", "t['a'] is 1"]
    assert text.particulars(one, constants) == ["where t['b'] is 2; self.n is 3"]


def test_no_line_of_a_sheets_values_is_cut_in_two():
    facts = tuple(f"table[{n}] is {'9' * 30}" for n in range(5))
    lines = text.particulars(Question("Trace", "", "", "", "", given=facts))
    assert all(len(line) <= 96 for line in lines) and all(f in "\n".join(lines) for f in facts)


def test_a_sheet_gives_an_entry_whose_key_is_a_tuple(tmp_path):
    table = "FLOOR = {(n, letter): n + ord(letter) for n in (3, 4) for letter in points}"
    swap = first_in(H, "return FLOOR[len(self.goal), self.goal[0]] / 100")
    work = dogcat("tuple-keys", swap=swap, add=table)
    sheet = sheet_for(work, tmp_path, count=12, for_practice=True)
    about_h = next(one for one in sheet.questions if "p.h(Node" in "".join(one.code))
    assert any(fact.startswith("FLOOR[") for fact in about_h.given)


def test_find_accepts_a_test_that_is_in_a_lambda():
    code = b"def legal(moves, path):\n    return filter(lambda move: move not in path, moves)\n"
    found = knockouts(Program(code, ast.parse(code)), {2})
    assert ("move not in path", "True") in [(one.was, one.becomes) for one in found]
