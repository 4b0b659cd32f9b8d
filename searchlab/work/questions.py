"""Reads questions.md: under each heading like `## D1. Title`, a quoted question and an answer."""

import itertools
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from searchlab.course import ROOT, Limits
from searchlab.errors import Failure
from searchlab.work.snapshot import Snapshot

FILE = "questions.md"
# Questions.MD, questions (1).md, hw2/questions.md.txt
NAMED_ALIKE = re.compile(r"(.*/)?questions( ?\(\d+\)|[ _-]\d+)?(\.md|\.markdown|\.txt)+", re.I)
MOST_FILES = 10  # of those, that are looked in for answers
# Each kind of heading has two groups: the question's key, and the rest of the line.
HEADING = re.compile(r"^[ \t]*#+[ \t]*\**([A-Z]\d+)\b[.:)* \t]*(.*)$", re.I | re.M)
REWORDED_HEADINGS = [
    # "## Question D1", "**My answer to D 1**"
    re.compile(r"^ *(?:#+|\*\*|__)[^\n]{0,60}?\b([A-Z] ?\d+)(?![^\W_])[.:)*_ ]*(.*)$", re.I),
    # "D1: because...", "Answer (D1)"
    re.compile(r"^ *(?:question |answer )?\(?([A-Z]\d+)(?:[.:)]| *$) *(.*)$", re.I),
]
LONGEST_HEADING = 300
OPENS_CODE = re.compile(r" *+(`{3,}+|~{3,}+)[^`]*")
CLOSES_CODE = re.compile(r" *+(`{3,}+|~{3,}+)[`~]*+ *")
INDENTED_COMMENT = re.compile("    +# ")
FILLER = re.compile(r"<!--(?:(?!<!--).){0,200}?-->|YOUR ANSWER HERE", re.I | re.S)


class Entry(NamedTuple):
    """What is under one question's heading."""

    title: str
    question: str
    answer: str


class Paper(NamedTuple):
    """One file of answers."""

    entries: dict[str, Entry]  # by the question's key, such as D1
    stray: str = ""  # the student's text that is under no question
    file: str = FILE  # where in the snapshot it is
    trouble: str = ""  # why it could not be read


class _Heading(NamedTuple):
    key: str
    title: str
    answer: str = ""  # the start of the answer, if that is on the heading's line


def originals() -> dict[str, Entry]:
    """The course's own questions; in the master copy, with the model answers."""
    return parse(_original_text())


def answers(snapshot: Snapshot, limits: Limits) -> dict[str, Entry]:
    """A student's entries, by the question's key."""
    return read_paper(snapshot, limits, originals()).entries


def read_paper(snapshot: Snapshot, limits: Limits, known: dict[str, Entry]) -> Paper:
    """The first file named like questions.md that has an answer to any of the known questions.

    If none has, it is the first that has other text or could not be read.
    """
    unanswered = []
    for name in itertools.islice(_file_names(snapshot), MOST_FILES):
        paper = _read(snapshot, name, limits, known)._replace(file=name)
        if any(entry.answer for entry in paper.entries.values()):
            return paper
        unanswered.append(paper)
    for paper in unanswered:
        if paper.trouble or paper.stray:
            return paper
    return unanswered[0] if unanswered else Paper({})


def decode(content: bytes) -> str:
    """A file's text, with Unix line endings."""
    return "\n".join(content.decode("utf-8-sig", "replace").splitlines())


def parse(text: str, known: dict[str, Entry] | None = None) -> dict[str, Entry]:
    """Each question by its key. Given the known ones, a quoted line that they lack is an answer."""
    return _parse(text, known).entries


def sections(text: str) -> dict[str, str]:
    """The text from each heading to the next, by its question's key."""
    key_at = {match.start(): match[1].upper() for match in HEADING.finditer(text)}
    bounds = itertools.pairwise([*key_at, len(text)])
    return {key_at[start]: text[start:end] for start, end in bounds}


def _file_names(snapshot: Snapshot) -> Iterator[str]:
    if FILE in snapshot.entries(""):  # first, which usually saves a search
        yield FILE
    for name in snapshot.names:
        if name != FILE and NAMED_ALIKE.fullmatch(name):
            yield name


def _read(snapshot: Snapshot, name: str, limits: Limits, known: dict[str, Entry]) -> Paper:
    try:
        content = snapshot.read(name, limits.file_kb)
    except Failure as failure:
        return Paper({}, trouble=str(failure))
    if b"\0" in content:
        return Paper({}, trouble=f"{name} is not UTF-8 text.")
    return _parse(decode(content), known)


@cache
def _original_text() -> str:
    return decode((ROOT / FILE).read_bytes()) if (ROOT / FILE).exists() else ""


def _parse(text: str, known: dict[str, Entry] | None) -> Paper:
    lines = text.split("\n")
    headings = _headings(text, known)
    entries: dict[str, Entry] = {}
    answers_to: dict[str, list[str]] = {}  # a heading may be there twice: lose neither answer
    for start, end in itertools.pairwise([*headings, len(lines)]):
        heading = headings[start]
        original = known[heading.key] if known else None
        entry = _entry(heading, lines[start + 1 : end], original)
        entries[heading.key] = entry
        if entry.answer:
            answers_to.setdefault(heading.key, []).append(entry.answer)
    for key, parts in answers_to.items():
        entries[key] = entries[key]._replace(answer="\n\n".join(parts))

    preamble = lines[: min(headings, default=len(lines))]
    if known:
        instructions = _instructions()
        preamble = [line for line in preamble if line not in instructions]
    return Paper(entries, stray=_without_filler(preamble))


def _entry(heading: _Heading, lines: list[str], original: Entry | None) -> Entry:
    """The lines under a heading, as the quoted question and the answer that follows it."""
    body = "\n".join([heading.answer, *lines]).strip().splitlines()
    quoted = list(itertools.takewhile(lambda line: line.lstrip().startswith(">"), body))
    question = [line.strip().lstrip("> ") for line in quoted]
    answer = body[len(quoted) :]
    if original:  # some students go on typing inside the quote
        answer = [line for line in question if line not in original.question] + answer
    return Entry(heading.title, "\n".join(question), _without_filler(answer))


def _instructions() -> set[str]:
    """The lines that the course's own file has before its first question."""
    before_first_heading = HEADING.split(_original_text(), maxsplit=1)[0]
    return set(before_first_heading.split("\n")) - {""}


def _without_filler(lines: list[str]) -> str:
    return FILLER.sub("", "\n".join(lines)).strip()


def _headings(text: str, known: dict[str, Entry] | None) -> dict[int, _Heading]:
    """The headings in order, by line number.

    A known question that has no heading of the usual kind is looked for in looser ways.
    """
    lines = _outside_code(re.sub(r"[^\S\n ]", " ", text).split("\n"))
    headings = {}
    for number, line in lines.items():
        match = HEADING.match(line)
        if match and (known is None or match[1].upper() in known):
            headings[number] = _Heading(match[1].upper(), match[2].strip())
    if known:
        for pattern in REWORDED_HEADINGS:
            unused = {number: line for number, line in lines.items() if number not in headings}
            headings |= _reworded_headings(unused, pattern, _missing(known, headings))
        headings |= _headings_by_title(lines, _missing(known, headings))
    return dict(sorted(headings.items()))


def _missing(known: dict[str, Entry], headings: dict[int, _Heading]) -> dict[str, Entry]:
    present = {heading.key for heading in headings.values()}
    return {key: entry for key, entry in known.items() if key not in present}


def _reworded_headings(
    lines: dict[int, str], pattern: re.Pattern[str], wanted: dict[str, Entry]
) -> dict[int, _Heading]:
    """For each wanted question, the first line that has its key in this pattern."""
    wanted = dict(wanted)
    headings = {}
    for number, line in lines.items():
        match = pattern.match(line, 0, LONGEST_HEADING)
        if not match:
            continue
        key = match[1].upper().replace(" ", "")
        if key in wanted:
            title = wanted.pop(key).title
            rest = line[match.start(2) :].strip("*_ ")
            is_title = line.lstrip().startswith("#") or rest.lower() == title.lower()
            headings[number] = _Heading(key, title, answer="" if is_title else rest)
    return headings


def _headings_by_title(lines: dict[int, str], wanted: dict[str, Entry]) -> dict[int, _Heading]:
    """For each wanted question, the first heading or bold line that is just its title."""
    key_of = {entry.title.lower(): key for key, entry in wanted.items()}
    headings = {}
    for number, line in lines.items():
        title = line.strip("#*_ .:)0123456789").lower()
        if line.startswith(("#", "**")) and title in key_of:
            key = key_of.pop(title)
            headings[number] = _Heading(key, wanted[key].title)
    return headings


def _outside_code(lines: list[str]) -> dict[int, str]:
    """The lines that are in no code block, by number. A fence that is never closed opens none."""
    closers = {}  # the fence on each line that could close a block
    for number, line in enumerate(lines):
        if match := CLOSES_CODE.fullmatch(line):
            closers[number] = match[1]
    last_closer = {fence[0]: number for number, fence in closers.items()}  # for ` and for ~

    prose = {}
    open_fence = ""
    for number, line in enumerate(lines):
        opener = OPENS_CODE.fullmatch(line)
        if open_fence:
            is_last_chance = number == last_closer[open_fence[0]]
            if is_last_chance or closers.get(number, "").startswith(open_fence):
                open_fence = ""
        elif opener and number < last_closer.get(opener[1][0], 0):
            open_fence = opener[1]
        elif not INDENTED_COMMENT.match(line):
            prose[number] = line
    return prose
