"""When GitHub received each push, from its repository activity API."""

import os
import re
import threading
import time
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from searchlab.errors import Refused
from searchlab.instructor.git.command import git

if TYPE_CHECKING:
    from requests import PreparedRequest, Response

API = "https://api.github.com"
HOST = re.compile(r"(?i)(\w+://)?([^/]*@)?github\.com[:/]")
LONGEST_WAIT, MOST_TRIES, MOST_PAGES = 120, 3, 100
FIRST_PAUSE = 0.5  # seconds, after an error of GitHub's own
NO_TOKEN = "GitHub shows a private repository only with a token, and there is none. Set GH_TOKEN."
Id = Annotated[str, Meta(pattern="^[0-9a-f]{40}$")]


class Push(Struct):
    before: Id  # all zeros for a new branch
    after: Id  # and for a deleted one
    timestamp: Annotated[datetime, Meta(tz=True)]


class GitHub:
    def __init__(self, api: str, url: str) -> None:
        """`url` is any of the repositories', to find the credentials that git has for them."""
        import requests  # slow, and only GitHub needs it

        self.api, self.session = api.rstrip("/"), requests.Session()
        self.session.headers["Accept"] = "application/vnd.github+json"
        self._token = _token(url)
        self.session.auth = self._sign  # or requests would sign with whatever ~/.netrc has
        self._is_shut_out = False
        self._turn = threading.Lock()  # GitHub asks for one request at a time
        self._not_before = 0.0

    def pushes(self, url: str) -> list[Push]:
        """Oldest first."""
        name = "/".join(re.split("[/:]", url.rstrip("/").removesuffix(".git"))[-2:])
        page, found = f"{self.api}/repos/{name}/activity?per_page=100", list[Push]()
        for _ in range(MOST_PAGES):
            reply = self._get(page)
            found += msgspec.json.decode(reply.content, type=list[Push])
            if not (page := reply.links.get("next", {}).get("url", "")):
                found.reverse()  # for those within one second
                return sorted(found, key=lambda push: push.timestamp)
            if urlsplit(page)[:2] != urlsplit(self.api)[:2]:
                break  # which must not be sent the token
        raise Refused("GitHub's list of pushes did not come to an end.")

    def _sign(self, request: "PreparedRequest") -> "PreparedRequest":
        if self._token:
            request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _get(self, page: str) -> "Response":
        with self._turn:
            if self._is_shut_out:  # more of the same would only use up the rate limit
                raise Refused(NO_TOKEN)
            reply = self._ask(page)
            if reply.ok:
                return reply
            self._is_shut_out = not self._token and reply.status_code in (401, 404)
        if self._is_shut_out:
            raise Refused(NO_TOKEN)
        is_denied = reply.status_code in (401, 403, 404)
        advice = " Set GH_TOKEN to a token that can read it." if is_denied else ""
        raise Refused(f"GitHub's API answered {reply.status_code}.{advice}")

    def _ask(self, page: str) -> "Response":
        """The last reply, having waited out a short rate limit or a passing error."""
        for tries in range(1, MOST_TRIES + 1):
            wait = self._not_before - time.time()
            if wait > LONGEST_WAIT:
                advice = "" if self._token else " It is low without a token: set GH_TOKEN."
                raise Refused(f"GitHub's rate limit lasts {wait / 60:.0f} more minutes.{advice}")
            time.sleep(max(0, wait))
            reply = self.session.get(page, timeout=30)
            self._not_before = _may_ask_again(reply)
            if reply.status_code >= 500:
                self._not_before = max(self._not_before, time.time() + FIRST_PAUSE * tries)
            if reply.ok or not self._not_before:
                break
        return reply


def _may_ask_again(reply: "Response") -> float:
    """When, by the headers of this reply. 0 if no limit has been reached."""
    if seconds := reply.headers.get("retry-after"):
        return time.time() + int(seconds)
    if reply.headers.get("x-ratelimit-remaining") == "0":
        return int(reply.headers["x-ratelimit-reset"]) + 1
    is_limited = reply.status_code == 429 or (
        reply.status_code == 403 and "rate limit" in reply.text
    )
    return time.time() + 60 if is_limited else 0


def _token(url: str) -> str:
    """From the environment, or else git's own for that host, even if it is reached by SSH."""
    if token := os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN"):
        return token
    by_ssh = re.match(r"(?:ssh://)?(?:[^/@]+@)?([\w.-]+):?", url)
    if not url.startswith("http") and by_ssh:
        url = f"https://{by_ssh[1]}"
    with suppress(Refused):
        if url.startswith("http"):
            found = git("credential", "fill", given=f"url={url}\n\n", GIT_DIR=os.devnull)
            return "".join(re.findall("(?m)^password=(.*)", found))
    return ""
