"""Fills the templates from the grades. With a marker, the pages have their forms too."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from searchlab import questions
from searchlab.course import ROOT, Limits
from searchlab.feedback import printable
from searchlab.files import allowing
from searchlab.instructor.classroom import exports, kept, rubrics
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.kept import Kept
from searchlab.instructor.classroom.listing import Version
from searchlab.instructor.classroom.marks import old_mark
from searchlab.instructor.classroom.pages import code, overview, prose
from searchlab.instructor.classroom.pages.piles import Answer, Pile
from searchlab.instructor.classroom.record import Decision, Kind, Record, Subject
from searchlab.instructor.classroom.results import Store, file_name
from searchlab.instructor.classroom.totals import flag_on
from searchlab.result import Check
from searchlab.snapshot import Folder
from searchlab.writeup import markup

PAIRS_PAGE = "similar.html"
HERE = Path(__file__).parent
# They go into each page, so that one can be sent or saved alone.
ASSETS = {path.name: Markup(path.read_text("utf-8")) for path in sorted(HERE.glob("assets/*.*"))}


def student_address(id: str) -> str:
    return f"students/{quote(file_name(id))}.html"


def _hashes(suffix: str) -> str:
    return allowing(*(text for name, text in ASSETS.items() if name.endswith(suffix)))


POLICY = (
    f"default-src 'none'; style-src {_hashes('.css')}; script-src {_hashes('.js')}; "
    "img-src 'self' data: file:; connect-src 'self'; form-action 'self'; base-uri 'none'"
)
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    finalize=lambda value: (
        "" if value is None else f"{value:g}" if isinstance(value, float) else value
    ),
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters |= {
    "printable": printable,
    "legible": prose.legible,
    "gist": prose.gist,
    "prose": cache(prose.html),  # only for the course's own text
    "page": student_address,
    "when": lambda time: f"{time:%a %d %b %Y, %H:%M %Z}",
    "signed": lambda points: f"{points:+g}".replace("-", "\N{MINUS SIGN}"),
}
TEMPLATES.globals |= {"assets": ASSETS, "policy": POLICY, "overview": overview}
TEMPLATES.globals |= {"rubrics": rubrics, "old_mark": old_mark, "flag_on": flag_on}


class Evidence(NamedTuple):
    code: list[code.Excerpt]
    checks: list[Check]
    tables: dict[str, list[list[str]]]


class Site:
    def __init__(
        self,
        grades: list[Grade],
        record: Record,
        store: Store,
        kept: Kept,
        notices: list[str],
        show_hidden: str = "scores",
    ) -> None:
        self.show_hidden = show_hidden
        self.record, self.store, self.kept, self.notices = record, store, kept, notices
        self.title = grades[0].listing.course.title if grades else ""
        self.by_student: defaultdict[str, list[Grade]] = defaultdict(list)
        asked: defaultdict[str, list[Grade]] = defaultdict(list)
        for grade in grades:
            self.by_student[grade.person.id].append(grade)
            for id in grade.listing.questions:
                asked[id].append(grade)
        originals, unknown = questions.originals(Limits()), questions.Entry("", "", "")
        self.piles = {
            id: Pile(id, originals.get(id.partition("/")[2], unknown), record).fill(own)
            for id, own in asked.items()
        }

    @property
    def grades(self) -> list[Grade]:
        return [grade for own in self.by_student.values() for grade in own]

    def update(self, student: str, grades: list[Grade]) -> None:
        self.by_student[student] = grades
        for grade in grades:
            for id in grade.listing.questions:
                self.piles[id].take(grade)

    def class_page(self, **values: Any) -> str:
        by_deliverable: defaultdict[str, list[Grade]] = defaultdict(list)
        for grade in (grades := self.grades):
            by_deliverable[grade.listing.key].append(grade)
        values |= {"grades": grades, "by_deliverable": by_deliverable}
        values["exports"] = exports.files(grades)
        values["has_pairs"] = (self.store.out / PAIRS_PAGE).exists()
        return self.render("report.html", root="", **values)

    def student_page(self, student: str, **values: Any) -> str:
        grades = self.by_student[student]
        entries = self.record.about(student, *(grade.work.owner for grade in grades))
        return self.render("student.html", grades=grades, entries=entries, **values)

    def question_page(self, pile: Pile, **values: Any) -> str:
        return self.render("answers.html", pile=pile, **values)

    def render(self, template: str, root: str = "../", marker: str = "", **values: Any) -> str:
        return TEMPLATES.get_template(template).render(
            values, site=self, record=self.record, root="/" if marker else root, marker=marker
        )

    def prose(self, text: str, version: Version, root: str) -> Markup:
        def address(link: str) -> str | None:
            if (name := version.figures.get(link, "")).endswith(".svg"):
                # As a file of its own it would run its scripts, if somebody opened it in a tab.
                return prose.inline(name, self.kept.read(name) or b"")
            return name and f"{root}{kept.FOLDER}/{name}"

        return prose.html(text, address)

    def model_answer(self, pile: Pile) -> Markup:
        return _model_answer(pile.asked.answer)

    def lines_of(self, check: Check, version: Version) -> code.Excerpt | None:
        """A check that is about no one function is placed at line 1, which shows nothing."""
        content = self.kept.read(version.code.get(check.file or "", ""))
        if not (content and check.file and check.line) or (check.line, check.feedback.where) == (
            1,
            (),
        ):
            return None
        return code.around(check.file, content, check.line)

    def sources(self, version: Version) -> dict[str, str]:
        return {name: code.numbered(content) for name, content in self._code(version).items()}

    def evidence(self, answer: Answer) -> Evidence:
        guide = rubrics.guides().get(answer.subject.about, rubrics.Guide())
        result = self.store(answer.listing, answer.work, answer.version)
        checks = {c.id.partition("/")[2]: c for c in result.checks} if result else {}
        tables = result.evidence if result else {}
        return Evidence(
            [
                excerpt
                for name, content in self._code(answer.version).items()
                for excerpt in code.functions(name, content, guide.functions)
            ],
            [
                checks[name]
                for name in guide.checks
                if name in checks and checks[name].status != "skipped"
            ],
            {caption: tables[caption] for caption in guide.tables if tables.get(caption)},
        )

    def errors(self, grade: Grade) -> list[str]:
        """The grader's own, which are why it has no result."""
        result = grade.version and self.store.get(grade.listing, grade.work, grade.version)
        return result.errors if result else []

    def to_edit(self, kind: Kind, grade: Grade, about: str) -> Subject:
        """A decision is for the whole group, unless this member has one of their own."""
        own = Subject(kind, grade.person.id, about)
        has_own = any(what != Decision() for what in self.record.decisions(own))
        return own if has_own or not grade.version else Subject(kind, grade.work.owner, about)

    def _code(self, version: Version) -> dict[str, bytes]:
        return {name: self.kept.read(copy) or b"" for name, copy in version.code.items()}


@cache
def _model_answer(text: str) -> Markup:
    def address(link: str) -> str | None:
        path = markup.path_of(link)
        if not (Folder(ROOT).has(path) and path.lower().endswith(markup.PICTURES)):
            return None
        return prose.inline(path, Folder(ROOT).read(path, markup.LARGEST_FIGURE_KB))

    return prose.html(text, address)
