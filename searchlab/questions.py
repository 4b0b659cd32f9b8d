"""Reads questions.md: under each heading like `## D1. Title`, a quoted question and an answer."""

import itertools
import re
from pathlib import Path
from typing import NamedTuple

from searchlab.course import ROOT, Limits
from searchlab.errors import Failure
from searchlab.snapshot import Snapshot, as_snapshot

FILE = "questions.md"
HEADING = re.compile(r"^[ \t]*#+[ \t]*\**([A-Z]\d+)\b[.:)* \t]*(.*)$", re.I | re.M)
FILLER = re.compile(r"<!--.{0,200}?-->|YOUR ANSWER HERE", re.I | re.S)


class Entry(NamedTuple):
    title: str
    question: str
    answer: str


def originals(limits: Limits) -> dict[str, Entry]:
    """The course's own questions; in the master copy, with the model answers."""
    return parse(read_text(ROOT, limits))


def answers(folder: Snapshot | Path, limits: Limits) -> dict[str, Entry]:
    return parse(read_text(folder, limits), originals(limits))


def read_text(folder: Snapshot | Path, limits: Limits) -> str:
    """The folder's questions.md, whatever the case of its name; empty if there is none."""
    snapshot = as_snapshot(folder)
    for name in sorted(snapshot.entries(""), key=lambda name: name != FILE):
        if name.lower() == FILE:
            try:
                return decode(snapshot.read(name, limits.file_kb))
            except Failure as failure:
                return str(failure)
    return ""


def decode(content: bytes) -> str:
    return "\n".join(content.decode("utf-8-sig", "replace").splitlines())


def parse(text: str, known: dict[str, Entry] | None = None) -> dict[str, Entry]:
    """Each question by its id. Given the known ones, a quoted line that they lack is an answer."""
    entries: dict[str, Entry] = {}
    headings = [m for m in HEADING.finditer(text) if known is None or m[1].upper() in known]
    for heading, following in itertools.zip_longest(headings, headings[1:]):
        key = heading[1].upper()
        lines = text[heading.end() : following.start() if following else None].strip().splitlines()
        quoted = list(itertools.takewhile(lambda line: line.lstrip().startswith(">"), lines))
        asked = [line.strip().lstrip("> ") for line in quoted]
        added = [line for line in asked if known and line not in known[key].question]
        answer = FILLER.sub("", "\n".join(added + lines[len(quoted) :])).strip()
        if key in entries:  # the heading is there twice: lose neither answer
            answer = f"{entries[key].answer}\n\n{answer}".strip()
        entries[key] = Entry(heading[2].strip(), "\n".join(asked), answer)
    return entries
