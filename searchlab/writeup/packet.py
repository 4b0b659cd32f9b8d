"""`searchlab packet`: the cover sheet, the answers, the runs and the code, in that order."""

import itertools
import re
import sys
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from searchlab import questions
from searchlab.course import ROOT, Course
from searchlab.errors import Failure, Fault, UsageError
from searchlab.files import write_whole
from searchlab.result import printable
from searchlab.snapshot import Folder
from searchlab.worker.student import Student
from searchlab.writeup.bench import open_student
from searchlab.writeup.pdf import Pages

MARKDOWN = (
    MarkdownIt("commonmark", {"html": False}).enable("table").disable(["reference", "lheading"])
)
IMAGE = re.compile(r"!\[([^\]]*)\]\(<?([^)>]+)>?\)")


def packet(
    course: Course,
    folder: Path,
    student_name: str,
    out: Path,
    boards: list[Path] | None,
    font: Path | None,
    seconds: float,
) -> bool:
    """Write the PDF, and say whether it is whole. What it lacks is listed as a warning."""
    name, assignment = next(iter(course.assignments.items()))
    if out.suffix.lower() != ".pdf":
        raise UsageError(f"--out should name a .pdf file, not {out}.")
    boards = boards or [ROOT / board for board in assignment.parts[assignment.part or ""].boards]
    pages = Pages(f"{student_name} · {course.heading(name)}", font)
    pages.cover(course.heading(name), student_name, course.title, f"{date.today():%d %B %Y}")
    with open_student(course, name, folder, seconds) as student:
        if not student.submission.files:
            raise UsageError(str(student.submission.fault))
        gaps = [*_answers(pages, course, name, folder), *_runs(pages, student, boards)]
    pages.chapter("Code")
    for file, source in student.submission.files.items():
        pages.heading(file)
        pages.listing(questions.decode(source), numbered=True)
    write_whole(out, bytes(pages.output()))

    if pages.unprintable:
        lacking = printable(" ".join(sorted(pages.unprintable)), 40)
        gaps.append(f"The font lacks {lacking}, so their numbers are shown. Try --font.")
    for gap in gaps:
        print(f"Warning: {gap}", file=sys.stderr)
    print(f"Wrote {out}: {pages.page_no()} pages.")
    return not gaps


def _answers(pages: Pages, course: Course, name: str, folder: Path) -> Iterator[str]:
    asked, answered = questions.originals(course.limits), questions.answers(folder, course.limits)
    if keys := [key for key in course.points(name, "written") if key in asked]:
        pages.chapter("Questions and answers")
    for key in keys:
        pages.heading(f"{key}. {asked[key].title}")
        pages.prose(" ".join(asked[key].question.split()), style="I")
        if key in answered and answered[key].answer:
            yield from _markdown(pages, answered[key].answer, folder)
        else:
            pages.prose("(No answer.)")
            yield f"{key} has no answer in {questions.FILE}."


def _markdown(pages: Pages, text: str, folder: Path) -> Iterator[str]:
    """Markdown's blocks are laid out. Within a block, every character stays as it was typed."""
    lines = text.split("\n")
    for block in SyntaxTreeNode(MARKDOWN.parse(text)).children:
        source = "\n".join(lines[slice(*block.map or (0, 0))]).strip()
        if block.type in ("fence", "code_block"):
            pages.listing(block.content.rstrip("\n"))
        elif block.type == "heading":
            pages.prose(block.children[0].content, style="B")
        elif block.type == "table" and len(source) < 20_000:
            rows = [row for row in block.walk() if row.type == "tr"]
            try:
                pages.grid([[cell.children[0].content for cell in row.children] for row in rows])
            except ValueError:  # a row is taller than a page
                pages.listing(source)
        else:
            # Lines of a paragraph flow together; an item of a list starts a line.
            flowing = re.sub(r"\n[ \t]*+(?!([-*+>]|\d+[.)]) )", " ", source)
            pieces = iter(IMAGE.split(flowing))
            for words, caption, link in itertools.zip_longest(pieces, pieces, pieces):
                if words.strip():
                    pages.prose(words.strip())
                if link:
                    yield from _figure(pages, folder, unquote(link), caption)


def _figure(pages: Pages, folder: Path, link: str, caption: str) -> Iterator[str]:
    try:
        picture = Folder(folder).read(link, most_kb=20_000)
        if not picture.startswith((b"\x89PNG", b"\xff\xd8")):
            raise ValueError
        pages.figure(picture, caption)
    except (Failure, OSError, ValueError):
        pages.prose(f"[Missing figure: {link}] {caption}", style="I")
        yield f"{printable(link, 200)} is not a PNG or JPEG file inside {folder.resolve()}."


def _runs(pages: Pages, student: Student, boards: list[Path]) -> Iterator[str]:
    if not (printout := student.deliverable.module("printout")):
        return
    pages.chapter("Runs on the assigned boards")
    for board in boards:
        pages.heading(board.name)
        try:
            pages.listing(printout.run(student, board, student.assignment.part).rstrip())
        except Fault as fault:
            pages.listing(str(fault))
            yield f"The run on {board.name} failed.\n{printable(str(fault))}"
