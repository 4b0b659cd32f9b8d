"""The class, each student, overrides and extensions, and the exports."""

from flask import Blueprint, Response, g

from searchlab.errors import Refused
from searchlab.instructor.classroom import exports, extensions, sheets
from searchlab.instructor.classroom.grades import Grade
from searchlab.instructor.classroom.pages.site import PAIRS_PAGE, student_address
from searchlab.instructor.classroom.record import Decision, Kind
from searchlab.instructor.classroom.results import file_name
from searchlab.instructor.web import forms
from searchlab.instructor.web.forms import desk, found
from searchlab.writeup.markup import MEDIA_TYPES

views = Blueprint("reviewing", __name__)


@views.get("/")
@views.get("/report.html")
def the_class() -> str:
    return desk().site.class_page(marker=g.marker)


@views.get("/students/<page>.html")
def student(page: str) -> str:
    id = found(next((id for id in desk().site.by_student if file_name(id) == page), None))
    return desk().site.student_page(id, marker=g.marker)


@views.get(f"/{PAIRS_PAGE}")
def similar() -> bytes:
    """As `searchlab similar` last wrote it."""
    return found(next(desk().out.glob(PAIRS_PAGE), None)).read_bytes()


@views.get("/files/<name>")
def figure(name: str) -> Response:
    """An SVG is never served alone, where its scripts could run."""
    kind = found(None if name.endswith(".svg") else MEDIA_TYPES.get(name.rpartition(".")[2]))
    return Response(found(desk().term.kept.read(name)), mimetype=kind)


@views.get("/exports/<path:name>")
def export(name: str) -> Response:
    """From the very grades that the pages show."""
    table = found(exports.files(desk().site.grades).get(name))
    response = Response(sheets.encode(table), mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename=name.rpartition("/")[2])
    return response


@views.post("/override")
def override() -> dict[str, object]:
    """Of a check or, for work that was not handed in, of the total."""
    grade, about = _grade(), forms.text("about")
    most = grade.listing.checks if grade.version else {grade.listing.key: grade.out_of}
    points = forms.number("points", 0, found(most.get(about)))
    if points is None and not forms.text("withdraw"):
        raise Refused("Enter the points.")
    return _decide("override", grade, about, Decision(points, forms.text("reason")))


@views.post("/extension")
def extension() -> dict[str, object]:
    grade = _grade()
    fields = map(forms.text, ("due", "submitted", "commit", "reason"))
    what = extensions.decision(grade.listing.course, *fields)
    if not (what.due or what.submitted or what.commit or forms.text("withdraw")):
        raise Refused("Enter a new deadline, the time of handing in, or a commit.")
    return _decide("extension", grade, grade.listing.key, what)


def _grade() -> Grade:
    own = found(desk().site.by_student.get(forms.text("student")))
    return found(next((g for g in own if g.listing.key == forms.text("deliverable")), None))


def _decide(kind: Kind, grade: Grade, about: str, what: Decision) -> dict[str, object]:
    if forms.text("withdraw"):
        what = Decision()
    elif not what.comment:
        raise Refused("Give a reason.")
    forms.require_current(subject := desk().site.to_edit(kind, grade, about), what)
    desk().decide(g.marker, f"/{student_address(grade.person.id)}", {subject: what})
    return {"said": "Saved.", "reload": True}
