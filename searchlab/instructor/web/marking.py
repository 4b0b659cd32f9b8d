"""Marking one question across the class, an answer at a time."""

import secrets

from flask import Blueprint, g, redirect, request
from werkzeug.wrappers import Response

from searchlab.errors import Refused
from searchlab.instructor.classroom import rubrics
from searchlab.instructor.classroom.pages.piles import Answer, Pile
from searchlab.instructor.classroom.record import Decision, Item
from searchlab.instructor.classroom.totals import flag_on
from searchlab.instructor.web import forms
from searchlab.instructor.web.forms import desk, found

views = Blueprint("marking", __name__)
Reply = dict[str, object]


@views.get("/answers/<page>.html")
def question(page: str) -> str:
    return desk().site.question_page(_pile(page), marker=g.marker, named="names" in request.args)


@views.get("/mark/<page>/<id>")
def show(page: str, id: str) -> str:
    pile, answer = _answer(page, id)
    desk().opens(g.marker, answer)
    return desk().site.render(
        "mark.html",
        marker=g.marker,
        pile=pile,
        answer=answer,
        items=_rubric(pile),
        others=desk().others_at(g.marker, answer),
        named="names" in request.args,
    )


@views.get("/go/<page>/<any(next, previous, unmarked, flagged):where>")
def go(page: str, where: str) -> Response:
    """Each marker is sent to an answer that no other has open."""
    pile = _pile(page)
    here = pile.by_id.get(request.args.get("from", ""))
    if where == "flagged":
        there = pile.after(here, pile.flagged.__contains__)
    elif where == "unmarked" or not here:
        there = pile.after(here, lambda a: a in pile.unmarked and not desk().others_at(g.marker, a))
    else:
        there = pile.neighbor(here, 1 if where == "next" else -1)
    if not there:
        return redirect(f"/answers/{page}.html")
    desk().opens(g.marker, there)
    return redirect(_address(pile, there))


@views.post("/mark/<page>/<id>")
def mark(page: str, id: str) -> Reply:
    pile, answer = _answer(page, id)
    out_of, rubric = int(answer.subject.of.rpartition("x")[2]), _rubric(pile)
    given = set(request.form.getlist("item"))
    items = tuple(item for item in rubric if item.id in given)
    typed = forms.number("points", 0, out_of)
    points = rubrics.earned(items, out_of) if typed is None else typed
    what = Decision(points, forms.text("comment"), items=items)
    forms.require_current(answer.subject, what)
    if len(items) < len(given):
        raise Refused("One of these items has been taken out of the rubric. Reload the page.")
    twins = [] if forms.text("alone") else pile.marked_together(answer)
    if items:
        _adopt(pile)
    desk().decide(g.marker, _address(pile, answer), {a.subject: what for a in [answer, *twins]})
    return {
        "seen": desk().record.token(answer.subject),
        "shown": {
            "total": "\N{EN DASH}" if points is None else f"{points:g}",
            "marked": len(pile.marked_by),
            "by": f"Marked by {g.marker}" if points is not None else "Not marked yet",
        },
        "reload": forms.text("rubric") != rubrics.version(rubric),
    }


@views.post("/flag/<page>/<id>")
def flag(page: str, id: str) -> Reply:
    pile, answer = _answer(page, id)
    note = forms.text("note") or "A second opinion, please."
    subject, what = flag_on(answer.subject), Decision(comment=note if forms.text("flag") else "")
    forms.require_current(subject, what)
    desk().decide(g.marker, _address(pile, answer), {subject: what})
    return {"seen": desk().record.token(subject)}


@views.post("/blanks/<page>")
def blanks(page: str) -> Reply:
    changes = {answer.subject: Decision(0.0, "No answer.") for answer in _pile(page).blanks()}
    desk().decide(g.marker, f"/answers/{page}.html", changes)
    return {"said": f"Blank answers given 0: {len(changes)}.", "reload": True}


@views.post("/rubric/<page>")
def change_rubric(page: str) -> Reply:
    """Add an item, change one or remove it, and re-mark everyone who has it."""
    pile = _pile(page)
    id, says = forms.text("id") or secrets.token_hex(3), " ".join(forms.text("says").split())
    points = forms.number("points", -pile.out_of, pile.out_of)
    items, subject = {item.id: item for item in _rubric(pile)}, rubrics.subject_of(pile.id, id)
    if forms.text("remove"):
        what = Decision()
        items.pop(id, None)
    elif points is None or not says:
        raise Refused("An item needs its points, and a sentence for the student.")
    else:
        what, items[id] = Decision(points, says), Item(id, points, says)
    if forms.text("id") and not rubrics.is_as_it_started(desk().record, subject):
        forms.require_current(subject, what)
    marks = rubrics.remarked(desk().record, pile.id, list(items.values()))
    why = f"This re-marks {len(marks)} answer{'s' * (len(marks) != 1)}."
    if lost := sum(mark.points is None for mark in marks.values()):
        why += f" {lost} will have no item left, and will need marking again."
    forms.require_confirmed(len(marks), why)
    _adopt(pile)
    answer = pile.by_id.get(forms.text("answer"))
    back = _address(pile, answer) if answer else f"/answers/{page}.html"
    desk().decide(g.marker, back, {subject: what} | marks, rubrics.REMARKED)
    return {"said": f"Rubric saved. Answers re-marked: {len(marks)}.", "reload": True}


@views.post("/undo")
def undo() -> Reply:
    page, said = desk().undo(g.marker)
    return {"said": said, "go": page}


def _pile(page: str) -> Pile:
    return found(next((pile for pile in desk().site.piles.values() if pile.page == page), None))


def _answer(page: str, id: str) -> tuple[Pile, Answer]:
    return (pile := _pile(page)), found(pile.by_id.get(id))


def _address(pile: Pile, answer: Answer) -> str:
    return f"/mark/{pile.page}/{answer.id}"


def _rubric(pile: Pile) -> list[Item]:
    return rubrics.rubric(desk().record, pile.id, pile.out_of)


def _adopt(pile: Pile) -> None:
    desk().store(g.marker, rubrics.adoption(desk().record, pile.id, pile.out_of), rubrics.FILE)
