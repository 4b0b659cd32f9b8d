"""A release for GitHub opens in a Codespace that is ready to grade."""

import json
import os
import sys
from pathlib import Path

import pytest

from searchlab.course import ROOT, load_course
from searchlab.deliverable import deliverables
from searchlab.files import write_tree
from searchlab.instructor.release import build, refresh

from ..helpers import handouts_with_fixed_samples, run


@pytest.mark.parametrize("format", ["github", "classroom50", "gradescope", "nbgrader"])
def test_only_a_repository_has_one_and_students_may_edit_it(format, monkeypatch):
    monkeypatch.setattr(refresh, "refreshed", lambda _: handouts_with_fixed_samples())
    part_1 = deliverables(load_course(), ["boggle"], "1")
    tree = build.students_copy(part_1, ROOT / "course.toml", format)
    assert (build.DEV_CONTAINER in tree) == (format in ("github", "classroom50"))
    assert build.DEV_CONTAINER not in json.loads(tree["provided.json"])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="a dev container is Linux")
def test_its_terminal_can_grade_with_no_activation(students_copy, tmp_path):
    write_tree(tmp_path, students_copy)
    settings = json.loads(students_copy[build.DEV_CONTAINER])
    assert settings["waitFor"] == "postCreateCommand"
    with_python = {"PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
    created = run("sh", "-c", settings["postCreateCommand"], cwd=tmp_path, env=with_python)
    assert created.returncode == 0, created.stderr

    path = settings["remoteEnv"]["PATH"].replace("${containerWorkspaceFolder}", str(tmp_path))
    terminal = {"PATH": path.replace("${containerEnv:PATH}", os.defpath)}
    assert "Start with" in run("sh", "-c", "searchlab grade", cwd=tmp_path, env=terminal).stdout
    packet = "searchlab packet --part 1 --name student01 --out packet.pdf"
    assert "Wrote packet.pdf" in run("sh", "-c", packet, cwd=tmp_path, env=terminal).stdout
