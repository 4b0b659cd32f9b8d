"""HTTP to Canvas: where the token may go, what is tried again, and what a failure is called."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import requests
from canvasapi import exceptions
from requests.adapters import HTTPAdapter, Retry

from searchlab.errors import Refused, UsageError

TOKEN = "CANVAS_TOKEN"
COURSE_URL = re.compile(r"(?i)(https?://[\w.\-]+(?::\d+)?)/courses/(\d+)(?:[/?#].*)?")
LOOPBACK = {"localhost", "127.0.0.1"}
PAUSE = 1.0  # seconds, which double with each try
MOST_PAUSES = 7  # for throttling, so about two minutes
TIMEOUT = 60


class PassingError(Refused):
    """Canvas may or may not have done what was asked, and may do better next time."""


def split_course_url(url: str) -> tuple[str, int]:
    """The site, and the course's number there."""
    match = COURSE_URL.fullmatch(url.strip())
    if not match:
        raise UsageError("A Canvas course's address is like https://canvas.example.edu/courses/12.")
    site = match[1].lower()
    if site.startswith("http:") and urlsplit(site).hostname not in LOOPBACK:
        raise UsageError("The Canvas address must begin with https, to keep the token secret.")
    return site, int(match[2])


class Adapter(HTTPAdapter):
    """Every request passes through here, each step of a redirect too. Only this has the token."""

    def __init__(self, site: str) -> None:
        self.site, self._token = site, os.environ.get(TOKEN, "").strip()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise UsageError(
                f"Set {TOKEN} to an access token. In Canvas, make one under Account, Settings."
            )
        # A write is not repeated blindly, since each one adds a comment.
        retry = Retry(
            total=3,
            backoff_factor=PAUSE,
            allowed_methods={"GET"},
            status_forcelist={500, 502, 503, 504},
            raise_on_status=False,
        )
        super().__init__(max_retries=retry)

    def send(self, request: Any, *arguments: Any, **options: Any) -> requests.Response:
        request.headers.pop("Authorization", None)
        if self._is_ours(request.url):
            request.headers["Authorization"] = f"Bearer {self._token}"
        options["timeout"] = TIMEOUT
        response = super().send(request, *arguments, **options)
        for pauses in range(MOST_PAUSES):
            if _is_throttled(response):
                response.close()
                time.sleep(PAUSE * 2**pauses)
                response = super().send(request, *arguments, **options)
        if _is_throttled(response):
            raise Refused("Canvas is still throttling our requests. Try again later.")
        if "next" in response.links and not self._is_ours(response.links["next"]["url"]):
            raise Refused("Canvas's next page is on another site. Link the term to that address.")
        return response

    def _is_ours(self, url: str) -> bool:
        return url.startswith(f"{self.site}/")


@contextmanager
def trying_to(deed: str) -> Iterator[None]:
    """Names what goes wrong. No reply or address is quoted, since either may hold a secret."""
    try:
        yield
    except exceptions.InvalidAccessToken:
        raise UsageError(
            f"Canvas does not accept {TOKEN}. It has expired, or is mistyped. Make a new one."
        ) from None
    except (exceptions.Unauthorized, exceptions.Forbidden):
        raise Refused(f"In Canvas, the owner of {TOKEN} has no right to {deed}.") from None
    except exceptions.ResourceDoesNotExist:
        raise Refused(f"Could not {deed}: Canvas does not know it.") from None
    except (exceptions.BadRequest, exceptions.UnprocessableEntity, exceptions.Conflict):
        raise Refused(f"Could not {deed}: Canvas turned the request down.") from None
    except (exceptions.CanvasException, requests.RequestException) as error:
        why = f"Canvas failed or did not answer ({type(error).__name__})"
        raise PassingError(f"Could not {deed}: {why}.") from None


def _is_throttled(response: requests.Response) -> bool:
    """Some releases of Canvas say so with a 403."""
    status = response.status_code
    return status == 429 or (status == 403 and "Rate Limit Exceeded" in response.text)
