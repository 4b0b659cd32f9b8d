"""Picks a student's own files out of a folder, without running or trusting any of them."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from searchlab.course import ROOT, Assignment, Limits
from searchlab.errors import Failure
from searchlab.files import Tree, digest, read_tree

MANIFEST = "provided.json"  # in a release: the digest of each provided file
NOT_THE_STUDENTS = {"searchlab", "tests"}


@dataclass
class Submission:
    folder: Path
    files: Tree = field(default_factory=dict)  # empty if there is nothing to grade
    fault: Failure | None = None  # what is wrong with the way it was handed in
    notes: list[str] = field(default_factory=list)
    absent: bool = False  # nothing in the folder even looks like the module
    main: str = ""  # where in the folder the module was found

    def as_handed_in(self) -> Tree:
        """The files by their paths in the folder, which differ if the module was misplaced."""
        main = PurePosixPath(self.main)
        paths = [main, *(main.parent / name for name in list(self.files)[1:])]
        return dict(zip(map(str, paths), self.files.values()))

    def line(self, file: str, number: int) -> str:
        lines = self.files.get(file, b"").splitlines()
        return lines[number - 1].decode("utf-8-sig", "replace") if 0 < number <= len(lines) else ""


def collect(folder: Path, assignment: Assignment, limits: Limits) -> Submission:
    """The assignment's module, and those of the student's other modules that it imports."""
    submission, module = Submission(folder), assignment.module
    try:
        if not (candidates := _candidates(folder, module)):
            submission.absent = True
            raise Failure(f"There is no {module} in your submission.", hint="did you push it?")
        path, *others = candidates
        name = submission.main = path.relative_to(folder).as_posix()
        submission.files = _with_imports(folder, path, assignment, limits)
    except Failure as failure:
        failure.cause = "no file"
        submission.fault = failure
        return submission
    if name != module:
        submission.fault = Failure(
            f"There is no {module} at the top of your submission, so {name} was graded.",
            hint=f"rename or move {name} so that it is {module}.",
        )
    for other in others:
        if other.parent == folder:
            submission.notes.append(f"{module} was graded, and {other.name} was not.")
    return submission


def read_own_file(folder: Path, path: Path, limits: Limits) -> bytes:
    """The contents of a file that really is in the folder, and is not too big."""
    name = path.relative_to(folder).as_posix()
    try:
        if not path.resolve().is_relative_to(folder.resolve()):
            raise Failure(f"{name} is a link that points out of your submission: it was not read.")
        if not path.is_file():
            raise Failure(f"{name} is not an ordinary file.")
        if (kb := path.stat().st_size // 1024) > limits.file_kb:
            raise Failure(f"{name} is {kb:,} KB, and the limit is {limits.file_kb:,} KB.")
        return path.read_bytes()
    except (OSError, RuntimeError) as error:  # RuntimeError: a loop of links
        raise Failure(f"{name} cannot be read ({type(error).__name__}).") from None


def changed_files(folder: Path, assignments: list[Assignment]) -> list[str]:
    """The provided files that are in the folder but are not as they were handed out."""
    if (ROOT / MANIFEST).exists():
        provided: dict[str, str] = json.loads((ROOT / MANIFEST).read_bytes())
    else:
        originals = read_tree(ROOT, *(name for a in assignments for name in a.support + a.extras))
        provided = {name: digest(content) for name, content in originals.items()}

    def differs(name: str) -> bool:
        try:
            content = read_own_file(folder, folder / name, Limits(file_kb=32 * 1024))
        except Failure:
            return True
        return digest(content) != provided[name]

    return [name for name in provided if (folder / name).exists() and differs(name)]


def _candidates(folder: Path, module: str) -> list[Path]:
    """The file to grade, then others named like it: DC.py, dc (1).py, dc.py.txt, hw2/dc.py."""
    stem = re.escape(module.removesuffix(".py"))
    alike = re.compile(rf"{stem}( ?\(\d+\)|[ _-]\d+|[ -]+copy)?(\.py)+(\.txt)?", re.IGNORECASE)
    for pattern in ("*", "[!.]*/*"):
        found = sorted(path for path in folder.glob(pattern) if alike.fullmatch(path.name))
        found.sort(key=lambda path: path.name != module)
        if len(found) == 1 or (found and found[0].relative_to(folder).as_posix() == module):
            return found
        if found:
            names = ", ".join(path.relative_to(folder).as_posix() for path in found[:5])
            raise Failure(
                f"There is no {module} at the top of your submission. Is it one of {names}?",
                hint=f"rename or move the right one so that it is {module}.",
            )
    return []


def _with_imports(folder: Path, main: Path, assignment: Assignment, limits: Limits) -> Tree:
    files = {assignment.module: read_own_file(folder, main, limits)}
    seen = NOT_THE_STUDENTS | {Path(name).stem for name in [assignment.module, *assignment.support]}
    unread = list(files.values())
    while unread:
        lines = b" ".join(line for line in unread.pop().splitlines() if b"import" in line)
        names = set(re.findall(r"\b[A-Za-z_]\w{0,60}\b", lines.decode("ascii", "ignore"))) - seen
        seen |= names
        for name in sorted(names):
            for path in [*main.parent.glob(f"{name}.py"), *main.parent.glob(f"{name}/**/*.py")]:
                content = read_own_file(folder, path, limits)
                files[path.relative_to(main.parent).as_posix()] = content
                unread.append(content)
                if sum(map(len, files.values())) > limits.file_kb * 1024:
                    raise Failure(f"Your modules together pass the limit of {limits.file_kb:,} KB.")
    return files
