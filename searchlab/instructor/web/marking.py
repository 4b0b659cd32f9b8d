"""Marking one question across the class, an answer at a time."""

import secrets

from flask import Blueprint, g, redirect, request
from msgspec.structs import replace
from werkzeug.wrappers import Response

from searchlab.errors import Refused
from searchlab.instructor.edits import rubrics
from searchlab.instructor.facts.decisions import Item, RubricItem
from searchlab.instructor.web import forms
from searchlab.instructor.web.forms import Reply, found, session
from searchlab.instructor.web.pages.answers import Answer, QuestionAnswers
from searchlab.instructor.wording import counted

views = Blueprint("marking", __name__)


@views.get("/answers/<page>.html")
def answers(page: str) -> str:
    named = "names" in request.args
    return session().site.question_page(_question(page), marker=g.marker, named=named)


@views.get("/mark/<page>/<id>")
def show(page: str, id: str) -> str:
    question, answer = _answer(page, id)
    session().opens(g.marker, answer)
    return session().site.render(
        "mark.html",
        marker=g.marker,
        question=question,
        answer=answer,
        items=_rubric(question),
        others=session().others_at(g.marker, answer),
        named="names" in request.args,
    )


@views.get("/go/<page>/<any(next, previous, unmarked, flagged):where>")
def go(page: str, where: str) -> Response:
    """Each marker is sent to an answer that no other has open."""
    question = _question(page)

    def is_free(answer: Answer) -> bool:
        return answer in question.unmarked and not session().others_at(g.marker, answer)

    here = question.by_id.get(request.args.get("from", ""))
    if where == "flagged":
        there = question.after(here, question.flagged.__contains__)
    elif where == "unmarked" or not here:
        there = question.after(here, is_free)
    else:
        there = question.neighbor(here, 1 if where == "next" else -1)
    if not there:
        return redirect(f"/answers/{page}.html")
    session().opens(g.marker, there)
    return redirect(_address(question, there))


@views.post("/mark/<page>/<id>")
def mark(page: str, id: str) -> Reply:
    question, answer = _answer(page, id)
    rubric, given = _rubric(question), set(request.form.getlist("item"))
    items = tuple(item for item in rubric if item.id in given)
    typed = forms.number("points")
    points = rubrics.earned(items, answer.subject.out_of) if typed is None else typed
    what = replace(answer.subject, points=points, comment=forms.text("comment"), items=items)
    forms.require_current(what)
    if len(items) < len(given):
        raise Refused("One of these items has been taken out of the rubric. Reload the page.")
    twins = [] if forms.text("alone") else question.marked_together(answer)
    if items:
        _adopt(question)
    marks = [replace(what, student=one.subject.student) for one in [answer, *twins]]
    session().decide(g.marker, _address(question, answer), marks)
    return {
        "seen": session().site.token(what),
        "shown": {
            "total": "\N{EN DASH}" if points is None else f"{points:g}",
            "marked": len(question.marked),
            "by": f"Marked by {g.marker}" if points is not None else "Not marked yet",
        },
        "reload": forms.text("rubric") != rubrics.version(rubric),
    }


@views.post("/flag/<page>/<id>")
def flag(page: str, id: str) -> Reply:
    question, answer = _answer(page, id)
    note = forms.text("note") or "A second opinion, please."
    what = replace(answer.flag, comment=note if forms.text("flag") else "")
    forms.require_current(what)
    session().decide(g.marker, _address(question, answer), [what])
    return {"seen": session().site.token(what)}


@views.post("/blanks/<page>")
def blanks(page: str) -> Reply:
    zeros = [replace(a.subject, points=0.0, comment="No answer.") for a in _question(page).blanks()]
    session().decide(g.marker, f"/answers/{page}.html", zeros)
    return {"said": f"Blank answers given 0: {len(zeros)}.", "reload": True}


@views.post("/rubric/<page>")
def change_rubric(page: str) -> Reply:
    """Add an item, change one or remove it, and re-mark everyone who has it."""
    question, record = _question(page), session().record
    id, says = forms.text("id") or secrets.token_hex(3), " ".join(forms.text("says").split())
    points, items = forms.number("points"), {item.id: item for item in _rubric(question)}
    if forms.text("remove"):
        what = RubricItem(question.id, id)
        items.pop(id, None)
    elif points is None or not says:
        raise Refused("An item needs its points, and a sentence for the student.")
    else:
        what, items[id] = RubricItem(question.id, id, points, says), Item(id, points, says)
    session().admit(what)
    if forms.text("id") and not rubrics.is_as_it_started(record, what):
        forms.require_current(what)
    marks = rubrics.remarked(record, question.id, list(items.values()))
    why = f"This re-marks {counted(len(marks), 'answer')}."
    lost = sum(mark.points is None for mark in marks)
    if lost:
        why += f" {lost} will have no item left, and will need marking again."
    forms.require_confirmed(len(marks), why)
    _adopt(question)
    answer = question.by_id.get(forms.text("answer"))
    back = _address(question, answer) if answer else f"/answers/{page}.html"
    session().decide(g.marker, back, [what, *marks], rubrics.REMARKED)
    return {"said": f"Rubric saved. Answers re-marked: {len(marks)}.", "reload": True}


@views.post("/undo")
def undo() -> Reply:
    page, said = session().undo(g.marker)
    return {"said": said, "go": page}


def _question(page: str) -> QuestionAnswers:
    questions = session().site.questions.values()
    return found(next((question for question in questions if question.page == page), None))


def _answer(page: str, id: str) -> tuple[QuestionAnswers, Answer]:
    question = _question(page)
    return question, found(question.by_id.get(id))


def _address(question: QuestionAnswers, answer: Answer) -> str:
    return f"/mark/{question.page}/{answer.id}"


def _rubric(question: QuestionAnswers) -> list[Item]:
    return rubrics.rubric(session().record, question.id, question.out_of)


def _adopt(question: QuestionAnswers) -> None:
    items = rubrics.adoption(session().record, question.id, question.out_of)
    session().store(g.marker, items, rubrics.FILE)
