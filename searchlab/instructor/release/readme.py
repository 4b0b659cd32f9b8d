"""The students' README: a table of what is due, then the passages of docs/students.md that apply.

A passage that is true of only some releases stands between `<!--% if quiz %-->` and
`<!--% endif %-->`. Those are Jinja's tags, written as comments so that the page still reads as
Markdown in the master copy. `_conditions` lists what they can ask about.
"""

import re

import jinja2

from searchlab.deliverable import Deliverable
from searchlab.errors import UsageError
from searchlab.instructor.release.refresh import master_text, with_true_totals
from searchlab.instructor.release.rendering import render

GUIDE = "docs/students.md"
GUIDE_SYNTAX = jinja2.Environment(
    block_start_string="<!--%",
    block_end_string="%-->",
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)


def readme(parts: list[Deliverable], format: str) -> str:
    """The README of a release of these deliverables, which it lists in the order given."""
    course = parts[0].course
    guide = with_true_totals(_guide(parts, format), course)
    return render("README.md", course=course, parts=parts, guide=guide)


def _guide(parts: list[Deliverable], format: str) -> str:
    """What applies of docs/students.md, from its first section on."""
    try:
        page = GUIDE_SYNTAX.from_string(master_text(GUIDE)).render(_conditions(parts, format))
    except jinja2.TemplateSyntaxError as error:
        raise UsageError(f"{GUIDE}, line {error.lineno}: {error.message}") from None
    except jinja2.UndefinedError as error:
        raise UsageError(f"{GUIDE}: {error.message}.") from None
    from_first_section = re.sub(r"(?ms)\A.*?(?=^## )", "", page)
    return re.sub(r"\n{3,}", "\n\n", from_first_section).strip()


def _conditions(parts: list[Deliverable], format: str) -> dict[str, object]:
    """What this release has, by the names that the tags in docs/students.md use."""
    return {
        "format": format,
        "assignments": {part.name for part in parts},
        "questions": any(part.written for part in parts),
        "hidden_checks": any(part.hidden for part in parts),
        "heuristic": any(part.is_on_the_kit for part in parts),
        "quiz": any(part.has_module("quiz") for part in parts),
        "explore": any(part.has_module("explore") for part in parts),
        # Its tables and plots are evidence for the written questions.
        "analyze": any(part.written and part.has_module("analysis") for part in parts),
        # `searchlab packet` needs a --part.
        "packet": any(part.part and part.has_module("printout") for part in parts),
    }
