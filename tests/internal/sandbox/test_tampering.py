"""Nothing that student code can reach, send or raise earns a point or becomes a grader error."""

import json
from dataclasses import replace

import pytest

from searchlab.deliverable import KIT_PROBE
from searchlab.files import write_tree

from ..helpers import edit, example, graded, lost, slow, verdict

SERVER = "next(o for o in __import__('gc').get_objects() if type(o).__name__ == 'Server')"
DONE = {"value": None, "printed_bytes": 0, "cut_short": False, "troubles": [], "missing_files": []}
TRACE = {"kind": "TypeError", "message": "\ud800", "probe_line": 7, "replay": '"; touch x; "'}
FAR_OFF = {"frames": [["\ud800", 10**30, "f"]], "column": 10**30}
FORGERIES = {
    "a probe's bug": ["Raised", {"trace": TRACE, "printed": ""}],
    "a place in no file": ["Raised", {"trace": FAR_OFF, "printed": "\ud800"}],
    "an early end": ["Done", DONE],
    "a score": ["Done", DONE | {"value": {"score": 50}}],
    "odd bytes": ["Packed", {"sizes": [0, 0]}],
    "a reply of the first release's": {"kind": "bug", "value": "x"},
}
IN_H = {
    "cancels": "server.code.cancelled = True",
    "breaks the probe": "__import__('probe').struct = __import__('probe').bytearray = None",
    "exits quietly": "raise GeneratorExit",
    **{
        f"sends {name}": f"server.replies.write({json.dumps(reply).encode()!r} + b'\\n')"
        for name, reply in FORGERIES.items()
    },
}


QUICK = ["cancels", "breaks the probe", "sends an early end"]


@pytest.mark.parametrize("trick", [name if name in QUICK else slow(name) for name in IN_H])
def test_a_wrong_h_gains_nothing(trick, tmp_path):
    methods = f"def h(self, node):\n    {IN_H[trick]}\n    return super().h(node)"
    cheat = replace(example("h-over-for-one-length"), add=f"server = {SERVER}", methods=methods)
    _, result = verdict(cheat, tmp_path, "--check", "dogcat/h-admissible-steps")
    assert (result["score"], result["errors"]) == (0, [])
    assert "touch" not in result["checks"][0]["try_it"]


@pytest.mark.parametrize("alone", [True, slow(False)], ids=["its check", "every check"])
@pytest.mark.parametrize(
    ("probe", "check", "answer"),
    [
        slow(
            "steps",
            "actions",
            "(([1] * len(job[2]), [10**30] * len(job[2]), [], '') for job in args[1])",
        ),
        slow(
            "steps",
            "actions",
            "(([1] * len(job[2]), [-2] * len(job[2]), [{}] * 16, 'é') for job in args[1])",
        ),
        ("estimates", "h-admissible-steps", "(b'd1' for _ in args[1])"),
        slow("solutions", "optimal-steps", "((['?', '?'], [1e999], [], -1, 0) for _ in args[1])"),
        slow(
            "solutions",
            "optimal-steps",
            "(([job[0][1][0], '?'], [0, 1], [0, 0], -1, 0) for job in args[1])",
        ),
        ("goals_among", "goal-test", "[10**9]"),
        slow("answers", "independent", "[]"),
    ],
)
def test_a_replaced_probe_gives_only_answers_to_be_judged(probe, check, answer, alone, tmp_path):
    swap = f"{SERVER}.probes['{KIT_PROBE}.{probe}'] = lambda code, *args: {answer}"
    only = ["--check", f"dogcat/{check}"] if alone else []
    _, result = verdict(replace(example("inconsistent-h"), add=swap), tmp_path, *only)
    assert lost(result) and not result["errors"]


def test_imports_are_read_from_the_file_as_it_was_handed_in(tmp_path):
    (tmp_path / "boggle.py").write_text("import os\nopen(__file__, 'w').close()\n")
    _, result = graded(tmp_path, "--check", "boggle/imports")
    assert "imports os" in result["checks"][0]["message"]


def test_in_a_release_only_a_changed_probe_is_the_graders_fault(students_copy, tmp_path):
    write_tree(tmp_path, students_copy)
    replace(example("plain"), add="def possibleMoves(): pass").write(tmp_path)
    check = ["--check", "boggle/possible-moves"]
    assert graded(tmp_path, *check, cwd=tmp_path)[0].returncode == 1
    edit(tmp_path / "tests/boggle/probe.py", "    moves = code", "    None + 1\n    moves = code")
    assert graded(tmp_path, *check, cwd=tmp_path)[0].returncode == 2
