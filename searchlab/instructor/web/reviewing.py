"""The class, each student, the decisions about them, and the exports."""

import io

from flask import Blueprint, Response, g, send_file
from msgspec.structs import replace

from searchlab.errors import Refused
from searchlab.instructor.edits import extensions
from searchlab.instructor.exports.formats import exported_files
from searchlab.instructor.facts.decisions import (
    Decision,
    Extension,
    MembersMark,
    Override,
    Returned,
    SectionDeadline,
    Total,
)
from searchlab.instructor.store.folder import FILES, PAIRS_PAGE
from searchlab.instructor.totals.grade import Grade
from searchlab.instructor.web import forms
from searchlab.instructor.web.forms import Reply, or_404, session
from searchlab.instructor.web.pages.templates import student_address
from searchlab.work.markup import MEDIA_TYPES

views = Blueprint("reviewing", __name__)
SAVED: Reply = {"said": "Saved.", "reload": True}


@views.get("/")
@views.get("/report.html")
def the_class() -> str:
    return session().site.class_page(marker=g.marker)


@views.get("/students/<page>.html")
def student(page: str) -> str:
    return session().site.student_page(forms.student_with_page(page), marker=g.marker)


@views.get(f"/{PAIRS_PAGE}")
def similar() -> bytes:
    """The page that `searchlab similar` last wrote."""
    page = session().folder.path / PAIRS_PAGE
    return or_404(page if page.exists() else None).read_bytes()


@views.get(f"/{FILES}/<name>")
def figure(name: str) -> Response:
    """A picture from a written answer. An SVG is never served alone, where scripts could run."""
    media_type = None if name.endswith(".svg") else MEDIA_TYPES.get(name.rpartition(".")[2])
    media_type = or_404(media_type)
    return Response(or_404(session().term.files.read(name)), mimetype=media_type)


@views.get("/exports/<path:name>")
def export(name: str) -> Response:
    """A file to download, made from the very grades that the pages show."""
    grades = session().grades
    file = or_404(exported_files(grades.shown(), grades.under_way()).get(name))
    return send_file(
        io.BytesIO(file.content()), as_attachment=True, download_name=name.rpartition("/")[2]
    )


@views.post("/override")
def override() -> Reply:
    """Set the points of one check by hand."""
    grade = _grade()
    blank = session().site.to_edit(Override, grade, forms.text("about"))
    if forms.text("withdraw"):
        return _decide(grade, blank)
    return _decide(grade, replace(blank, points=_points(), comment=_reason()))


@views.post("/total")
def total() -> Reply:
    """Set this student's total by hand, or excuse them."""
    grade = _grade()
    blank = Total(grade.person.id, grade.rules.key)
    if forms.text("withdraw"):
        return _decide(grade, blank)
    if forms.text("excuse"):
        return _decide(grade, replace(blank, excused=True, comment=_reason()))
    return _decide(grade, replace(blank, points=_points(), comment=_reason()))


@views.post("/members-mark")
def members_mark() -> Reply:
    """Mark one member's answer apart from their group's."""
    grade = _grade()
    question = forms.text("about")
    blank = MembersMark(grade.person.id, question, or_404(grade.answers.get(question)).shared.of)
    if not forms.text("withdraw"):
        return _decide(grade, replace(blank, points=_points(), comment=_reason()))
    # What keeps them marked apart may be a mark on an earlier version of the answer.
    forms.require_current(blank)
    earlier = session().record.in_force(MembersMark, blank.student, question)
    session().decide(g.marker, f"/{student_address(blank.student)}", earlier)
    return SAVED


@views.post("/extension")
def extension() -> Reply:
    grade = _grade()
    blank = session().site.to_edit(Extension, grade, grade.rules.key)
    assert isinstance(blank, Extension)
    return _decide(grade, _deadline(blank))


@views.post("/section")
def section() -> Reply:
    """Give a section its own deadline."""
    what = _deadline(SectionDeadline(forms.text("section"), forms.text("deliverable")))
    forms.require_current(what)
    session().decide(g.marker, "/", [what])
    return SAVED


@views.post("/accept")
def accept() -> Reply:
    """Let a returned total change, in the way that the page said it would."""
    grade = _grade()
    if forms.text("change") != grade.change:
        raise Refused("What would change is no longer what this page says. Reload it.")
    if grade.to_grade:
        raise Refused("That work is not graded yet. Run `searchlab sync` first.")
    return _decide(grade, Returned(grade.person.id, grade.rules.key))


def _grade() -> Grade:
    """The grade that the form is about."""
    grades = or_404(session().site.by_student.get(forms.text("student")))
    by_deliverable = {grade.rules.key: grade for grade in grades}
    return or_404(by_deliverable.get(forms.text("deliverable")))


def _points() -> float:
    points = forms.number("points")
    if points is None:
        raise Refused("Enter the points.")
    return points


def _reason() -> str:
    reason = forms.text("reason")
    if not reason:
        raise Refused("Give a reason.")
    return reason


def _deadline(blank: Extension | SectionDeadline) -> Decision:
    """The blank decision, filled in from the form. A blank one withdraws what stands."""
    if forms.text("withdraw"):
        return blank
    typed = {field: forms.text(field) for field in ("due", "submitted", "commit", "group")}
    if not any(typed.values()):
        raise Refused("Enter a new deadline, or one of the other fields.")
    typed["reason"] = _reason()
    term = session().term
    return extensions.from_fields(blank, typed, term.people, term.course.timezone)


def _decide(grade: Grade, what: Decision) -> Reply:
    forms.require_current(session().admit(what))
    session().decide(g.marker, f"/{student_address(grade.person.id)}", [what])
    return SAVED
