"""Turns what an LMS or a git host downloads into a folder for each student."""

import re
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from searchlab.errors import Refused, UsageError
from searchlab.instructor.classroom import archives
from searchlab.snapshot import Folder

CANVAS = re.compile(r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>\d+)_(?P<order>\d+)_(?P<file>.+)", re.I)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")


@dataclass
class Delivery:
    """One student's or one group's files."""

    label: str  # what DIR calls it
    folder: Path
    name: str = ""
    id_column: str = ""  # the roster's column for the LMS's own number
    id: str = ""
    has_history: bool = False  # a .git in it may be read
    attention: list[str] = field(default_factory=list)
    may_be_late: str = ""
    return_as: str = ""  # the name under which its LMS takes a file of feedback back


@dataclass
class Download:
    name: str
    staging: Path
    deliveries: dict[str, Delivery] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add_folder(self, path: Path) -> None:
        self.deliveries[path.name] = delivery = Delivery(path.name, path, has_history=True)
        names = [] if (path / ".git").exists() else Folder(path).names
        if any(map(_is_zip, names)):
            delivery.folder = self._new_folder()
            self._add_contents(delivery, path, names)

    def add_upload(self, path: Path, match: re.Match[str], id_column: str) -> None:
        if (key := f"{id_column} {match['id']}") not in self.deliveries:
            label = f"{match['name']}_{match['id']}"
            delivery = Delivery(label, self._new_folder(), match["name"], id_column, match["id"])
            self.deliveries[key] = delivery
        delivery = self.deliveries[key]
        if id_column == "participant":
            folder = f"{match['name']}_{match['id']}_assignsubmission_file"
            is_old_style = path.name.startswith(f"{folder}_")
            delivery.return_as = f"{folder}{'_' * is_old_style}/feedback.txt"
        elif _shows_text(path.name) >= _shows_text(delivery.return_as):
            delivery.return_as = path.name  # Canvas shows it under the name of this attachment
        if match.groupdict().get("late"):
            delivery.may_be_late = "Canvas marks it as late, but its download has no times."
        if path.is_dir():
            self._add_contents(delivery, path, Folder(path).names)
        else:
            # Canvas numbers a file that is handed in again, as dc-1.py.
            name = (
                re.sub(r"-\d+(?=\.(py|md)$)", "", match["file"])
                if id_column == "id"
                else match["file"]
            )
            self._add_file(delivery, path, name or path.name)
            if (
                id_column == "id"
                and (plain := re.sub(r"-\d+(?=\.\w+$)", "", name)) != name
                and not _is_zip(name)
            ):
                self._add_file(delivery, path, plain)

    def add_zip(self, path: Path) -> None:
        self.deliveries[path.name] = delivery = Delivery(path.stem, self._new_folder())
        self._add_file(delivery, path, path.name)

    def _add_contents(self, delivery: Delivery, folder: Path, names: list[str]) -> None:
        for name in sorted(names, key=lambda name: not _is_zip(name)):  # a loose file wins
            self._add_file(delivery, folder / name, name)

    def _add_file(self, delivery: Delivery, path: Path, name: str) -> None:
        if path.is_symlink() or not path.is_file():
            delivery.attention.append(f"{name} is not an ordinary file, and was not read.")
        elif _is_zip(name):
            try:
                archives.unpack(
                    path, unpacked := self._new_folder(), archives.STUDENTS_OWN, unwrap=True
                )
            except Refused as why:
                delivery.attention.append(str(why))
                self.problems.append(f"{delivery.label}: {why}")
                return
            for inner in Folder(unpacked).names:
                _place(delivery, unpacked / inner, inner, path.name)
        else:
            _place(delivery, path, name, path.name)

    def _new_folder(self) -> Path:
        self.staging.mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(dir=self.staging))


def gather(source: Path, staging: Path, ours: list[Path]) -> Download:
    """Whatever has to be unpacked or renamed goes in `staging`. Paths in `ours` are no work."""
    download = Download(source.resolve().name.removesuffix(".zip"), staging)
    if source.is_file() and _is_zip(source.name):
        try:
            archives.unpack(source, staging / "download", archives.DOWNLOAD, unwrap=False)
        except Refused as why:
            raise UsageError(str(why)) from None
        source = staging / "download"
        if len(inside := list(source.iterdir())) == 1 and _is_a_wrapper(inside[0]):
            source, download.name = inside[0], inside[0].name
    elif not source.is_dir():
        raise UsageError(f"{source} is not a folder or a zip file.")
    excluded, passed_over = {path.resolve() for path in ours}, []
    for path in sorted(source.iterdir(), key=_oldest_upload_first):
        if path.name in archives.JUNK or path.resolve() in excluded:
            continue
        if path.name.startswith((".", "__")):
            passed_over.append(path.name)
        elif match := MOODLE.fullmatch(path.name):
            download.add_upload(path, match, "participant")
        elif path.is_dir():
            download.add_folder(path)
        elif match := CANVAS.fullmatch(path.name):
            download.add_upload(path, match, "id")
        elif _is_zip(path.name):
            download.add_zip(path)
        else:
            passed_over.append(path.name)
    if passed_over:
        download.notes.append(f"Passed over, as nobody's work: {', '.join(passed_over)}")
    if not download.deliveries:
        found = f" {download.notes[0]}" if passed_over else ""
        raise UsageError(f"{download.name} has no subfolders or uploads of students'.{found}")
    return download


def _place(delivery: Delivery, path: Path, name: str, origin: str) -> None:
    target = delivery.folder / name
    try:
        if target.is_file() and target.read_bytes() != path.read_bytes():
            delivery.attention.append(f"{name} was handed in twice. The one from {origin} counts.")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        delivery.attention.append(f"{name} is both a file and a folder. One was not read.")


def _shows_text(name: str) -> int:
    """The higher, the better a file of this name suits text."""
    return {".md": 3, ".txt": 3, ".py": 2, ".zip": 1}.get(Path(name).suffix.lower(), 0)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _is_a_wrapper(path: Path) -> bool:
    """A folder around the class, as opposed to a class of one."""
    if not path.is_dir() or MOODLE.fullmatch(path.name) or (path / ".git").exists():
        return False
    return all(CANVAS.fullmatch(module.name) for module in path.glob("*.py"))


def _oldest_upload_first(path: Path) -> tuple[int, str]:
    return int(match["order"]) if (match := CANVAS.fullmatch(path.name)) else 0, path.name
