"""The app: one request at a time in the session, and a plain word for whatever goes wrong."""

import threading

from flask import Flask, g, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from searchlab.errors import Refused, UsageError
from searchlab.instructor.web import marking, quizzing, reviewing
from searchlab.instructor.web.forms import Unconfirmed
from searchlab.instructor.web.pages.templates import TEMPLATES
from searchlab.instructor.web.publisher import Publisher
from searchlab.instructor.web.session import MarkingSession, Outdated, Stale

ELSEWHERE = {"marking.answers", "marking.go", "reviewing.the_class", "reviewing.student"}
LARGEST_REQUEST = 200_000  # bytes


class App(Flask):
    def __init__(self, session: MarkingSession, publisher: Publisher) -> None:
        super().__init__(__name__, static_folder=None)
        self._session, self._publisher, self._lock = session, publisher, threading.Lock()

    def dispatch_request(self) -> ResponseReturnValue:
        """This runs only for a request that the guard has let through."""
        if request.endpoint == "reviewing.export":
            self._publisher.read_edited_sheets()
        with self._lock:
            self._session.refresh()
            g.session = self._session
            if request.endpoint in ELSEWHERE:
                self._session.leaves(g.marker)
            return super().dispatch_request()


def create_app(session: MarkingSession, publisher: Publisher) -> Flask:
    app = App(session, publisher)
    for views in (marking.views, reviewing.views, quizzing.views):
        app.register_blueprint(views)
    for kind in (HTTPException, Refused, UsageError):
        app.register_error_handler(kind, _explain)
    return app


def _explain(error: Exception) -> ResponseReturnValue:
    match error:
        case HTTPException():
            status, reply = error.code or 500, {"error": error.description or ""}
        case Stale():
            status, reply = 409, {"error": str(error), "seen": error.token}
        case Outdated():
            status, reply = 409, {"error": str(error), "link": error.address}
        case Unconfirmed():
            status, reply = 428, {"error": str(error), "count": error.count}
        case _:
            status, reply = 422 if isinstance(error, Refused) else 503, {"error": str(error)}
    if request.method == "POST":
        return reply, status
    return TEMPLATES.get_template("error.html").render(reply), status
