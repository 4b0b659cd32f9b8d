"""Runs git for a clone without its ever reading that clone's configuration, hooks or filters.

Git gets a folder of ours as its repository, and borrows only the clone's store of objects.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from dulwich.repo import Repo

from searchlab.errors import Refused
from searchlab.files import write_tree
from searchlab.instructor.facts.sightings import without_secrets
from searchlab.instructor.git.commits import MOST_BRANCHES, is_feedback

PATIENCE = 300  # seconds
OWN_REPOSITORY = {
    "HEAD": b"ref: refs/heads/none\n",
    "info/attributes": b"* -filter -text -ident -working-tree-encoding -diff\n",  # outranks theirs
    "refs/heads/.keep": b"",
}
SETTINGS = [
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "credential.interactive=false",
    "fetch.unpackLimit=1",
    "gc.auto=0",  # it could not see the clone's refs, and would throw their commits away
    "maintenance.auto=false",
]
NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never"}


class Tips(NamedTuple):
    branches: dict[str, str]  # the last commit of each of the student's, by its name
    default: str  # empty if there are none
    feedback: dict[str, str]  # and of ours, with any that a student has named like it

    @property
    def head(self) -> str:
        return self.branches.get(self.default, "")


class Remote:
    """A clone, and the repository that it came from."""

    def __init__(self, clone: Repo, url: str, scratch: Path) -> None:
        """Objects in scratch/objects can be pushed too."""
        self.clone, self.url = clone, url
        self.own = Path(tempfile.mkdtemp(dir=scratch))
        shallow = Path(clone.commondir(), "shallow")
        known = set(clone.refs.as_dict().values()) if not shallow.exists() else set()
        self._whole = {id for id in known if id in clone.object_store}
        listed = b"".join(b"%s refs/have/%s\n" % (id, id) for id in self._whole)
        write_tree(self.own, OWN_REPOSITORY | {"packed-refs": listed})
        (scratch / "objects").mkdir(exist_ok=True)
        self.environment = {
            "GIT_DIR": self.own,
            "GIT_OBJECT_DIRECTORY": Path(clone.commondir(), "objects").resolve(),
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": scratch / "objects",
        }

    def fetch(self) -> Tips:
        """Commits are fetched by their ids, since no file system can hold every branch's name."""
        listing = self.git("ls-remote", "--symref", "--", self.url, "HEAD", "refs/heads/*")
        found = {name: id for id, name in re.findall(r"(?m)^(\w+)\trefs/heads/(.+)$", listing)}
        named = re.findall(r"(?m)^ref: refs/heads/(.+)\tHEAD$", listing)
        head = re.findall(r"(?m)^(\w+)\tHEAD$", listing)

        def precedence(name: str) -> tuple[bool, ...]:
            is_head = name in named if named else found[name] in head
            return not is_head, name != "main", name != "master"

        theirs = sorted((name for name in found if not is_feedback(name)), key=precedence)
        branches = {name: found[name] for name in theirs[:MOST_BRANCHES]}
        self.fetch_commits(*branches.values())
        feedback = {name: id for name, id in found.items() if is_feedback(name)}
        return Tips(branches, theirs[0] if theirs else "", feedback)

    def fetch_commits(self, *ids: str) -> None:
        """Fetch those that the clone does not have whole."""
        wanted = [id for id in dict.fromkeys(ids) if id.encode() not in self._whole]
        if wanted:
            flags = ["--quiet", "--no-tags", "--no-recurse-submodules"]
            self.git("fetch", *flags, "--", self.url, *wanted)

    def push(self, commit: str, branch: str) -> None:
        """Never by force: it is refused if the branch has moved."""
        self.git("push", "--quiet", "--no-verify", "--", self.url, f"{commit}:refs/heads/{branch}")

    def git(self, *arguments: str, in_files: bool = False) -> str:
        """With `in_files`, it works on the clone's files too."""
        files = {
            "GIT_WORK_TREE": Path(self.clone.path),
            "GIT_INDEX_FILE": Path(self.clone.index_path()),
        }
        places = self.environment | (files if in_files else {})
        return git(*arguments, **{name: str(path.absolute()) for name, path in places.items()})


def git(*arguments: str, given: str = "", **environment: str) -> str:
    """Its output. A failure is Refused, with what git said."""
    inherited = {
        k: v for k, v in os.environ.items() if k not in ("GIT_WORK_TREE", "GIT_INDEX_FILE")
    }
    if sys.platform == "win32" and "GIT_SSH" not in inherited:  # elsewhere ssh has no terminal
        inherited.setdefault("GIT_SSH_COMMAND", "ssh -o BatchMode=yes")
    allowed = {"GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}
    try:
        done = subprocess.run(
            ["git", *(word for setting in SETTINGS for word in ("-c", setting)), *arguments],
            input=given,
            env=inherited | NO_PROMPTS | allowed | environment,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=PATIENCE,
            start_new_session=True,
        )
    except subprocess.TimeoutExpired:
        raise Refused(f"git {arguments[0]} had not finished after {PATIENCE} s.") from None
    if done.returncode:
        lines = [line.strip() for line in without_secrets(done.stderr).splitlines()]
        said = [line for line in lines if line.startswith(("fatal", "error", "remote", "!"))]
        raise Refused(" ".join((said or lines)[:3]) or f"git {arguments[0]} failed.")
    return done.stdout
