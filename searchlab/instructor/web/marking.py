"""Marking one question across the class, an answer at a time."""

import secrets
from urllib.parse import urlsplit

from flask import Blueprint, g, redirect, request
from msgspec.structs import replace
from werkzeug.wrappers import Response

from searchlab.errors import Refused
from searchlab.files import digest
from searchlab.instructor.edits import rubrics
from searchlab.instructor.facts.decisions import ALONE, Item, RubricItem
from searchlab.instructor.web import forms, undo
from searchlab.instructor.web.forms import Reply, found, session
from searchlab.instructor.web.pages.answers import Answer, QuestionAnswers
from searchlab.instructor.web.session import Outdated
from searchlab.instructor.wording import counted

views = Blueprint("marking", __name__)


@views.get("/answers/<page>.html")
def answers(page: str) -> str:
    named = "names" in request.args
    return session().site.question_page(_question(page), marker=g.marker, named=named)


@views.get("/mark/<page>/<id>")
def show(page: str, id: str) -> str:
    question, answer = _answer(page, id)
    session().visit(g.marker, answer)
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
    session().visit(g.marker, there)
    return redirect(_address(question, there))


@views.post("/mark/<page>/<id>")
def mark(page: str, id: str) -> Reply:
    question, answer = _answer_as_shown(page, id)
    rubric, given = _rubric(question), set(request.form.getlist("item"))
    items = tuple(item for item in rubric if item.id in given)
    typed, is_alone = forms.number("points"), bool(forms.text("alone"))
    points = rubrics.earned(items, answer.subject.out_of) if typed is None else typed
    what = replace(answer.subject, points=points, comment=forms.text("comment"), items=items)
    twins = question.marked_together(answer)
    if is_alone:
        what = replace(what, batch=ALONE)
    elif twins and not what.is_blank:
        what = replace(what, batch=_batch(answer))
    what = replace(what, typed=typed is not None)
    forms.require_current(what)
    if len(items) < len(given):
        raise Refused("One of these items has been taken out of the rubric. Reload the page.")
    if not is_alone and len(twins) > (forms.number("together") or 0):
        why = "More answers are identical to this one than the page says."
        raise Outdated(why, _address(question, answer))
    if items:
        _adopt(question)
    was, record = session().visit(g.marker, answer).was, session().record
    if is_alone:  # ticked late, it takes back what this visit gave the others
        others = [was[twin.subject] for twin in twins if twin.subject in was]
    else:
        others = [replace(what, student=twin.subject.student) for twin in twins]
    before = {one.blank(): record.current(one.blank()) for one in others}
    session().decide(g.marker, _address(question, answer), [what, *others])
    for subject, mark in before.items():
        was.setdefault(subject, mark)
    if is_alone:
        was.clear()
    return {
        "seen": session().site.token(what),
        "shown": {
            "total": "\N{EN DASH}" if points is None else f"{points:g}",
            "marked": len(question.marked),
            "by": f"Marked by {g.marker}" if points is not None else "Not marked yet",
        },
        "said": "Saved. The identical answers are as they were." if is_alone and others else "",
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
    question = _question(page)
    if forms.text("which") != question.blanks_digest():
        why = "The blank answers are no longer those that this page shows."
        raise Outdated(why, f"/answers/{page}.html")
    zeros = [replace(a.subject, points=0.0, comment="No answer.") for a in question.blanks()]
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
    forms.require_confirmed(why if marks else "", str(len(marks)))
    _adopt(question)
    answer = question.by_id.get(forms.text("answer"))
    back = _address(question, answer) if answer else f"/answers/{page}.html"
    session().decide(g.marker, back, [what, *marks], rubrics.REMARKED)
    return {"said": f"Rubric saved. Answers re-marked: {len(marks)}.", "reload": True}


@views.post("/undo")
def take_back() -> Reply:
    step, site = session().last_step(g.marker), session().site
    undoing = undo.plan(step, site, g.marker)
    in_view = urlsplit(request.referrer or "").path.removesuffix("report.html")
    why = undo.warning(step, undoing, in_view, site)
    forms.require_confirmed(why, digest(repr(undoing).encode())[:12])
    session().undo(g.marker, undoing)
    return {"said": undoing.outcome, "go": step.page}


def _question(page: str) -> QuestionAnswers:
    questions = session().site.questions.values()
    return found(next((question for question in questions if question.page == page), None))


def _answer(page: str, id: str) -> tuple[QuestionAnswers, Answer]:
    question = _question(page)
    if id not in question.by_id and id in session().once_shown:
        _refuse_as_changed(question, session().once_shown[id])
    return question, found(question.by_id.get(id))


def _answer_as_shown(page: str, id: str) -> tuple[QuestionAnswers, Answer]:
    """The answer, unless newer work has taken its place since the page was opened."""
    question, answer = _answer(page, id)
    has_newer_work = forms.text("versions") != str(len(answer.grade.share.work.versions))
    if has_newer_work and not answer.counts_for:
        _refuse_as_changed(question, answer)
    return question, answer


def _refuse_as_changed(question: QuestionAnswers, answer: Answer) -> None:
    new = question.counting_for(answer)
    if new:
        why = "The student has changed this answer since the page was opened."
        raise Outdated(why, _address(question, new))


def _batch(answer: Answer) -> str:
    """The one that it is in, or else a new one, which is the same if this request is sent twice."""
    own = session().record.current(answer.subject).batch
    return (
        own if own not in ("", ALONE) else digest(f"{answer.id} {forms.text('seen')}".encode())[:12]
    )


def _address(question: QuestionAnswers, answer: Answer) -> str:
    return f"/mark/{question.page}/{answer.id}"


def _rubric(question: QuestionAnswers) -> list[Item]:
    return rubrics.rubric(session().record, question.id, question.out_of)


def _adopt(question: QuestionAnswers) -> None:
    items = rubrics.adoption(session().record, question.id, question.out_of)
    session().store(g.marker, items, rubrics.FILE)
