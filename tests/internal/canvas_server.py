"""A Canvas course on loopback, written from Canvas's API docs, with a second host for its files."""

import logging
import threading
from dataclasses import dataclass, field
from urllib.parse import urlencode

from flask import Flask, abort, jsonify, redirect, request
from werkzeug.serving import make_server

TOKEN, TEACHER, PAGE = "7~a-secret-token", 9000, 10
DUE = "2021-03-05T04:59:59Z"
COURSE = "/api/v1/courses/7"


@dataclass
class Submission:
    attempts: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    entered: float | None = None
    excused: bool = False
    late_policy_status: str | None = None
    own_due: str | None = ""  # empty for the class's


class CanvasServer:
    """`trouble` sees each request first, and `afterwards` last. Either may answer in its place."""

    def __init__(self, page=PAGE):
        self.students, self.groups, self.files, self.submissions = {}, {}, {}, {}
        self.assignments = {50: {"name": "DOGCAT", "points_possible": 100, "due_at": DUE}}
        self.log, self.elsewhere, self.page = [], [], page  # requests here, and to the other host
        self.trouble = self.afterwards = lambda: None
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._servers = [
            make_server("127.0.0.1", 0, app, threaded=True) for app in (self._api(), self._store())
        ]
        self.site, self.other_site = (f"http://127.0.0.1:{one.port}" for one in self._servers)
        self.url = f"{self.site}/courses/7"
        for server in self._servers:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def enrol(self, *numbers, section=1):
        for n in numbers:
            self.students[n] = {
                "id": n,
                "name": f"Student {n:02}",
                "login_id": f"student{n:02}",
                "email": f"student{n:02}@example.edu",
                "enrollments": [{"course_section_id": section}],
            }

    def of(self, student, assignment=50):
        return self.submissions.setdefault((assignment, student), Submission())

    def hand_in(self, student, files, time, assignment=50):
        attempts, attachments = self.of(student, assignment).attempts, []
        for name, text in files.items():
            self.files[id := len(self.files) + 900] = content = text.encode()
            url = f"{self.site}/files/{id}/download?verifier=v"
            attachments.append({"id": id, "display_name": name, "url": url, "size": len(content)})
        number = len(attempts) + 1
        attempts.append({"attempt": number, "submitted_at": time, "attachments": attachments})

    def shown(self, student, assignment=50):
        """As the API gives it. The course's late policy takes 25 points."""
        one = self.of(student, assignment)
        due = self.assignments[assignment]["due_at"] if one.own_due == "" else one.own_due
        is_late = due and one.attempts and one.attempts[-1]["submitted_at"] > due
        lost = 25 if is_late and one.late_policy_status != "none" else 0
        found = {
            "user_id": student,
            "cached_due_date": due,
            "entered_score": one.entered,
            "score": None if one.entered is None else one.entered - lost,
            "excused": one.excused,
            "late_policy_status": one.late_policy_status,
        }
        history = one.attempts or [{"attempt": None, "submitted_at": None}]
        extras = {"submission_history": history, "submission_comments": one.comments}
        asked = request.args.getlist("include[]") if request else extras
        return found | {name: value for name, value in extras.items() if name in asked}

    def _paged(self, rows):
        page = int(request.args.get("page", 1))
        size = min(int(request.args.get("per_page", 10)), self.page)
        reply = jsonify(rows[(page - 1) * size : page * size])
        if page * size < len(rows):
            query = urlencode(request.args.to_dict(flat=False) | {"page": page + 1}, doseq=True)
            reply.headers["Link"] = f'<{request.base_url}?{query}>; rel="next"'
        return reply

    def _grade(self, student, assignment):
        one, form = self.of(student, assignment), request.form
        if "submission[posted_grade]" in form:
            one.entered, one.excused = float(form["submission[posted_grade]"]), False
        if form.get("submission[excuse]") == "true":
            one.entered, one.excused = None, True
        one.late_policy_status = form.get("submission[late_policy_status]", one.late_policy_status)
        if text := form.get("comment[text_comment]"):
            one.comments.append({"id": len(self.log), "author_id": TEACHER, "comment": text})

    def _api(self):
        app = Flask("canvas")

        @app.before_request
        def first():
            self.log.append((request.method, request.path))
            if request.headers.get("Authorization") != f"Bearer {TOKEN}":
                said = {"errors": [{"message": "Invalid access token."}]}
                return said, 401, {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
            return self.trouble()

        @app.after_request
        def last(reply):
            return app.make_response(self.afterwards() or reply)

        @app.get(f"{COURSE}/search_users")
        @app.get(f"{COURSE}/users")
        def users():
            return self._paged(list(self.students.values()))

        @app.get(f"{COURSE}/sections")
        def sections():
            return self._paged([{"id": 1, "name": "Monday"}, {"id": 2, "name": "Friday"}])

        @app.get(f"{COURSE}/assignments")
        def assignments():
            return self._paged([{"id": id} | one for id, one in self.assignments.items()])

        @app.get("/api/v1/group_categories/3/groups")
        def groups():
            return self._paged([{"id": id, "name": f"Team {id}"} for id in self.groups])

        @app.get("/api/v1/groups/<int:id>/users")
        def members(id):
            return self._paged([self.students[n] for n in self.groups[id]])

        @app.get(f"{COURSE}/assignments/<int:assignment>/submissions")
        def submissions(assignment):
            return self._paged([self.shown(n, assignment) for n in self.students])

        one = f"{COURSE}/assignments/<int:assignment>/submissions/<int:student>"

        @app.route(one, methods=["GET", "PUT"])
        def submission(assignment, student):
            if student not in self.students:
                abort(404)
            if request.method == "PUT":
                self._grade(student, assignment)
            return self.shown(student, assignment)

        @app.get("/files/<int:id>/download")
        def download(id):
            return redirect(f"{self.other_site}/{id}")

        return app

    def _store(self):
        app = Flask("files")

        @app.before_request
        def first():
            self.elsewhere.append(f"{request.url} {request.headers}")

        @app.get("/<int:id>")
        def file(id):
            return self.files[id]

        return app
