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
    from requests import Response

API = "https://api.github.com"
HOST = re.compile(r"(?i)(\w+://)?([^/]*@)?github\.com[:/]")
LONGEST_WAIT, MOST_TRIES, MOST_PAGES = 120, 3, 100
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
        if token := _token(url):
            self.session.headers["Authorization"] = f"Bearer {token}"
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

    def _get(self, page: str) -> "Response":
        with self._turn:
            for _ in range(MOST_TRIES):
                if (wait := self._not_before - time.time()) > LONGEST_WAIT:
                    raise Refused(f"GitHub's rate limit lasts for another {wait / 60:.0f} minutes.")
                time.sleep(max(0, wait))
                reply = self.session.get(page, timeout=30)
                self._not_before = _may_ask_again(reply)
                if reply.ok:
                    return reply
                if not self._not_before:
                    break
        advice = " Set GH_TOKEN to one that can read it." * (reply.status_code in (401, 403, 404))
        raise Refused(f"GitHub's API answered {reply.status_code}.{advice}")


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
    if token := os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN"):
        return token
    with suppress(Refused):
        if url.startswith("http"):
            found = git("credential", "fill", given=f"url={url}\n\n", GIT_DIR=os.devnull)
            return "".join(re.findall("(?m)^password=(.*)", found))
    return ""
