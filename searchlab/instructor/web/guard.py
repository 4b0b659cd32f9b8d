"""Who may use the app, and what a browser may do with its pages."""

import hmac
import ipaddress
import socket
from contextlib import suppress
from urllib.parse import urlsplit

from flask import Flask, abort, g, redirect, request
from werkzeug.wrappers import Response

from searchlab.instructor.web.pages.templates import POLICY

LOOPBACK = {"localhost", "127.0.0.1", "::1"}
EVERYWHERE = {"0.0.0.0", "::"}
HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guard(app: Flask, secrets: dict[str, str], host: str, port: int) -> None:
    """`secrets` has each marker's. A request that gets through has g.marker."""
    cookie = f"searchlab-{port}"  # a browser shares its cookies among a host's ports

    @app.before_request
    def admit() -> Response | None:
        if not is_ours(request.host, host):
            abort(400, "This server does not go by that name.")
        origin, reads = request.headers.get("Origin"), request.method in ("GET", "HEAD")
        if origin != request.host_url.rstrip("/") and (origin or not reads):
            abort(403, "That request came from another site.")
        offered = request.args.get("secret") or request.cookies.get(cookie, "")
        fits = (
            n for n, own in secrets.items() if hmac.compare_digest(own.encode(), offered.encode())
        )
        if not (marker := next(fits, None)):
            abort(403, "Open your own link, which `searchlab mark` printed when it last started.")
        g.marker = marker
        if "secret" not in request.args:
            return None
        response = redirect("/")  # so that the secret does not stay in the address bar
        response.set_cookie(cookie, offered, httponly=True, samesite="Lax")
        return response

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response


def is_ours(asked: str, host: str) -> bool:
    """Another site can point its own name at this machine. Any port will do, for a tunnel."""
    with suppress(ValueError):
        name = urlsplit(f"//{asked}").hostname or ""
        if name in LOOPBACK or name == host.lower():
            return True
        if host in EVERYWHERE:
            return name == socket.gethostname().lower() or bool(ipaddress.ip_address(name))
    return False
