"""The flat files, run as a student runs them."""

import csv
import gzip
import hashlib
import re
import shutil

import pytest

import boggle
from searchlab.course import ROOT
from searchlab.instructor.release import markers

from .helpers import COURSE_DATA, edit, example, graded, python, refusal

BEAR_TO_DUCK = "solution:bear beak beck buck duck; deltas:"
SAMPLE = "Y W A B\nY X I D\nQ M D J\nP L N A\n"


def untimed(text):
    return re.sub(r"time:[\d.]+; | in [\d.]+ seconds", "", text).strip()


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (
            "DOG Cat",
            "dc(dog,cat,steps) cost:3.00; solution:dog cog cot cat; deltas:[0.0, 0.0, 0.0]",
        ),
        ("bear duck steps", f"dc(bear,duck,steps) cost:4.00; {BEAR_TO_DUCK}{[0.0] * 4}"),
        ("bear duck scrabble", f"dc(bear,duck,scrabble) cost:11.00; {BEAR_TO_DUCK}{[0.0] * 4}"),
        (
            "bear duck frequency",
            f"dc(bear,duck,frequency) cost:38.24; {BEAR_TO_DUCK}[-27.011, -15.546, -7.034, 0.0]",
        ),
        ("oozy aqua", "dc(oozy,aqua,steps) cost:-1.00; solution:NO SOLUTION; deltas:[]"),
    ],
)
def test_the_handouts_runs(arguments, line, tmp_path):
    assert untimed(python(ROOT / "dcsolve.py", *arguments.split(), cwd=tmp_path).stdout) == line


def test_dctest_prints_nine_blocks_of_three(tmp_path):
    printed = python(ROOT / "dctest.py", cwd=tmp_path).stdout
    assert [len(block.splitlines()) for block in printed.strip().split("\n\n")] == [3] * 9
    assert "-0.0," not in printed and printed.count("; optimal:yes\n") == 27


def test_dctest_knows_a_wrong_cost_unless_the_word_list_is_another(master):
    edit(master / "dc.py", '2: "dg", 3: "bcmp"', '2: "dgc", 3: "bmp"')
    assert "; optimal:NO, the optimum is 5.00\n" in python("dctest.py", cwd=master).stdout
    with gzip.open(master / "words34.txt.gz", "at") as words:
        words.write("zzz\t1\n")
    assert python("dctest.py", cwd=master).stdout.count("optimal:unknown") == 27


def test_a_trace_has_a_row_for_each_expansion_and_names_those_reopened(master):
    example("inconsistent-h").write(master)
    plain, traced = (
        python("dcsolve.py", "bear", "duck", *flag, "frequency", cwd=master).stdout
        for flag in ([], ["--trace"])
    )
    _, *rows, line, closing = traced.splitlines()
    assert untimed(line) == untimed(plain) and any("(reopened)" in row for row in rows)
    assert closing == f"Words expanded: {len(rows)} with your h, and 938 with h = 0."
    for g, h, f in (map(float, row.split()[2:5]) for row in rows):
        assert g + h == pytest.approx(f, abs=0.002)


@pytest.mark.parametrize("error", ["ValueError", "FileNotFoundError"])
def test_a_students_own_error_keeps_its_traceback(error, master):
    edit(master / "dc.py", "return str(action)", f"rarity = 0; raise {error}('mine')")
    edit(master / "boggle.py", "    printBoard(board)\n", f"    raise {error}('mine')\n")
    for command in ("dcsolve.py dog cat", "boggle.py boards/enjo-2x2.txt"):
        said = python(*command.split(), cwd=master).stderr
        assert said.startswith("Traceback") and said.endswith(f"{error}: mine\n")


@pytest.mark.skipif(not COURSE_DATA.exists(), reason="needs the UMBC course's own word list")
def test_the_courses_own_list_drops_in(master):
    shutil.copyfile(COURSE_DATA / "words34.txt.gz", master / "words34.txt.gz")
    with open(COURSE_DATA / "optima.tsv") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    solve = f"import dc, search\nfor r in {rows}: n = search.astar_search(dc.DC(*r[:3])); "
    costs = python("-c", solve + "print(n.path_cost if n else -1)", cwd=master).stdout.split()
    optima = [float(row[3].replace("none", "-1")) for row in rows]
    assert list(map(float, costs)) == pytest.approx(optima, abs=1e-5)
    assert graded(master, "--assignment", "dogcat", cwd=master)[1]["score"] == 80


def test_twl06_is_the_published_list():
    digest = hashlib.sha256((ROOT / "twl06.txt").read_bytes()).hexdigest()
    assert digest == "1cc42249ccd3969730039b6fcdc6d4bd7d432043d1a059e64242321485ff87aa"


@pytest.mark.parametrize(
    ("board", "switches", "figures"),
    [
        ("sample-4x4", [], "944 moves.*Found 39 words"),
        pytest.param(
            "sample-4x4", ["--no-clever"], "12029640 moves.*Found 39 words", marks=pytest.mark.slow
        ),
        ("enjo-2x2", [], "47 moves.*Found 10 words"),
        ("zlb-3x3", [], "175 moves.*Found 6 words"),
        ("saww-4x4", [], "477 moves.*Found 34 words"),
        ("jopy-4x4", [], "708 moves.*Found 32 words"),
        ("best-4x4", [], "Found 1180 words.*3701 points"),
        ("sample-10x10", [], "Found 842 words"),
    ],
)
def test_the_reference_boards(board, switches, figures, tmp_path):
    done = python(ROOT / "boggle.py", ROOT / "boards" / f"{board}.txt", *switches, cwd=tmp_path)
    assert re.search(figures, done.stdout, re.DOTALL)


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE.lower(),
        SAMPLE.replace(" ", "\t"),
        "\ufeff" + SAMPLE.replace("\n", " \r\n\r\n"),
        SAMPLE.replace(" ", ","),
    ],
)
def test_boards_as_people_save_them(text, tmp_path):
    (tmp_path / "board.txt").write_bytes(text.encode())
    assert boggle.loadBoard(tmp_path / "board.txt") == [row.split() for row in SAMPLE.splitlines()]


def test_boggle_in_french(tmp_path):
    (tmp_path / "board").write_text("É T\né S\n", encoding="utf-8")
    (tmp_path / "words").write_text("été\nÉTÉS\nthé\n", encoding="utf-8")
    assert "\nÉTÉ, ÉTÉS\n" in python(ROOT / "boggle.py", "board", "words", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("dcsolve.py qqq cat", "'qqq' is not a word"),
        ("dcsolve.py dog duck", "not the same length"),
        ("dcsolve.py dog cat miles", "'miles' is not a cost"),
        ("boggle.py absent", "absent"),
        ("boggle.py empty", "empty is empty"),
        ("boggle.py ragged", "each needs 2 letters"),
        ("boggle.py latin", "not UTF-8"),
        ("boggle.py big absent", "absent"),
        ("boggle.py big --no-clever", "larger than 4x4"),
        ("genboard.py 0", "from 1 to"),
    ],
)
def test_bad_input_gets_one_line(command, cause, tmp_path):
    files = {"empty": b"\n", "ragged": b"A B\nC\n", "latin": b"\xc9\n", "big": b"ABCDE\n" * 5}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    script, *arguments = command.split()
    assert cause in refusal(python(ROOT / script, *arguments, cwd=tmp_path))


def test_the_drivers_name_what_is_missing(master):
    for name in ("dc.py", "boggle.py"):
        (master / name).write_text(markers.strip(name, (ROOT / name).read_text(encoding="utf-8")))
    assert "DC.__init__ in dc.py is still to write" in refusal(python("dctest.py", cwd=master))
    assert "runBoard in boggle.py is still" in refusal(
        python("boggle.py", "boards/enjo-2x2.txt", cwd=master)
    )
    (master / "words34.txt.gz").write_bytes(gzip.compress(b"cat\n"))
    assert "a word and its rarity" in refusal(python("dctest.py", cwd=master))
    (master / "words34.txt.gz").unlink()
    assert "words34.txt.gz" in refusal(python("dcsolve.py", "dog", "cat", cwd=master))


def test_genboard_repeats_for_a_seed(tmp_path):
    python("genboard.py", 10, tmp_path / "board", "--seed", 10)
    assert (tmp_path / "board").read_text() == (ROOT / "boards" / "sample-10x10.txt").read_text()
