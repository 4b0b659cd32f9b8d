"""Puts the course's files inside the wheel's package, so that none lands atop site-packages."""

import tomllib
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ALWAYS = ["course.toml", "marking.toml", "pyproject.toml", "provided.json", "questions.md"]
ALWAYS += ["LICENSE", "docs"]


class CourseFiles(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # which reads them where they are
            if not self.root.isascii():  # on Windows, Python 3.11 misreads such a path in a .pth
                self.build_config.target_config["dev-mode-exact"] = True
            return
        root = Path(self.root)
        course = tomllib.loads((root / "course.toml").read_text(encoding="utf-8-sig"))
        names = ALWAYS + [
            f"tests/{p.name}" for p in root.glob("tests/[!.]*") if p.name != "internal"
        ]
        for assignment in course["assignments"].values():
            names += [
                assignment["module"],
                *assignment.get("support", []),
                *assignment.get("extras", []),
            ]
        for name in names:
            if (root / name).exists() and "__pycache__" not in name:
                build_data["force_include"][name] = f"searchlab/course_files/{name}"
