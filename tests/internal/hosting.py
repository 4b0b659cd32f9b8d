"""Git hosting for the tests: bare repositories, a server for them, and GitHub's activity API."""

import base64
import json
import os
import threading
from contextlib import contextmanager
from urllib.parse import parse_qs
from wsgiref.simple_server import make_server

from dulwich import web
from dulwich.server import FileSystemBackend

from searchlab.files import write_tree

from .helpers import commit_all, git
from .school import as_bytes

SECRET = "s3cret-token"
QUICK_HOST = """
[core]
compression = 0
[receive]
autogc = false
"""


class Host:
    """Each student has a bare repository here, and a clone on their own machine."""

    def __init__(self, school):
        self.school, self.folder = school, school.home / "host"
        self.pattern = str(self.folder / "hw-{username}.git")
        self.folder.mkdir()

    def bare(self, student):
        return self.folder / f"hw-{student}.git"

    def own(self, student):
        return self.school.home / "machines" / student

    def enrol(self, *students, header="username"):
        self.school.put({"roster.csv": "\n".join([header, *students])})

    def push(self, student, files, date, amend=False):
        if not self.bare(student).exists():
            git(self.folder, "init", "--bare", "--template=", "-b", "main", self.bare(student))
            with (self.bare(student) / "config").open("a") as config:
                config.write(QUICK_HOST)
        write_tree(own := self.own(student), as_bytes(files))
        if amend:
            git(own, "update-ref", "-d", "HEAD")
        id = commit_all(own, date=str(date))
        git(own, "push", self.bare(student), "+HEAD:main" if amend else "HEAD:main")
        return id

    def pull(self, student):
        git(self.own(student), "pull", "--ff-only", self.bare(student), "main")

    def show(self, student, what):
        return git(self.bare(student), "show", what)

    def refs(self, student):
        return git(self.bare(student), "for-each-ref", "--format=%(refname:short) %(objectname)")

    def collect(self, *flags, status=0):
        school = self.school
        files = ["--out", school.out, "--roster", school.home / "roster.csv"]
        return self.run(
            "collect", school.source, *files, "--url", self.pattern, *flags, status=status
        )

    def run(self, *arguments, status=0):
        got, said = self.school.run(*arguments)
        assert got == status, said
        return said


@contextmanager
def serving(app):
    server = make_server("127.0.0.1", 0, app, web.WSGIServerLogger, web.WSGIRequestHandlerLogger)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    with server:
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def git_server(folder):
    """It wants the password SECRET."""
    inner = web.make_wsgi_chain(_Repositories(folder))

    def app(environ, start_response):
        offered = base64.b64decode(environ.get("HTTP_AUTHORIZATION", "").removeprefix("Basic "))
        if offered.endswith(f":{SECRET}".encode()):
            return inner(environ, start_response)
        start_response("401 Unauthorized", [("WWW-Authenticate", 'Basic realm="git"')])
        return []

    return app


class _Repositories(FileSystemBackend):
    def open_repository(self, path):
        return super().open_repository(os.fsdecode(path).lstrip("/"))


def activity_server(pushes, asked):
    """A push to a page, newest first. The first request meets a rate limit."""

    def app(environ, start_response):
        asked.append((environ["PATH_INFO"], environ.get("HTTP_AUTHORIZATION")))
        if len(asked) == 1:
            start_response("429 Too Many Requests", [("Retry-After", "1")])
            return []
        place = int(parse_qs(environ["QUERY_STRING"]).get("after", [0])[0])
        onward = f"http://{environ['HTTP_HOST']}{environ['PATH_INFO']}?after={place + 1}"
        is_last = place + 1 == len(pushes)
        start_response("200 OK", [] if is_last else [("Link", f'<{onward}>; rel="next"')])
        keys = ("before", "after", "timestamp")
        return [json.dumps([dict(zip(keys, pushes[::-1][place]))]).encode()]

    return app
