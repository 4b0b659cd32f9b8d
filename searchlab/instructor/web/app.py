"""The app: one request at a time at the desk, and a plain word for whatever goes wrong."""

import threading

from flask import Flask, g, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from searchlab.errors import Refused, UsageError
from searchlab.instructor.classroom.pages.site import TEMPLATES
from searchlab.instructor.web import marking, reviewing
from searchlab.instructor.web.desk import Desk, Stale
from searchlab.instructor.web.forms import Unconfirmed
from searchlab.instructor.web.publisher import Publisher

LARGEST_REQUEST = 200_000  # bytes


class App(Flask):
    def __init__(self, desk: Desk, publisher: Publisher) -> None:
        super().__init__(__name__, static_folder=None)
        self._desk, self._publisher, self._lock = desk, publisher, threading.Lock()

    def dispatch_request(self) -> ResponseReturnValue:
        """This runs only for a request that the guard has let through."""
        if request.endpoint == "reviewing.export":
            self._publisher.read_edited_sheets()
        with self._lock:
            self._desk.refresh()
            g.desk = self._desk
            return super().dispatch_request()


def create_app(desk: Desk, publisher: Publisher) -> Flask:
    app = App(desk, publisher)
    for views in (marking.views, reviewing.views):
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
        case Unconfirmed():
            status, reply = 428, {"error": str(error), "count": str(error.count)}
        case _:
            status, reply = 422 if isinstance(error, Refused) else 503, {"error": str(error)}
    if request.method == "POST":
        return reply, status
    return TEMPLATES.get_template("error.html").render(reply), status
