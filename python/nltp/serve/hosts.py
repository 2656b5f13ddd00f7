"""Keeps other sites' pages from using a server on loopback through the browser of whoever runs it."""

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


def _name_and_port(authority: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(f"//{authority}")
        return (parts.hostname or "").removesuffix("."), parts.port
    except ValueError:
        return authority, None


def _is_fixed(name: str) -> bool:
    """Whether no stranger's DNS server can point the name at this machine."""
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name in ("", "localhost") or name.endswith(".localhost")
    return True


class HostGuard:
    """Answers 403 to a foreign Host or Origin. `allowed` are more names, or `*` for all."""

    def __init__(self, app: ASGIApp, port: int, allowed: Iterable[str]) -> None:
        self._app, self._port = app, port
        self._allowed = {_name_and_port(name.rpartition("://")[2])[0] for name in allowed}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name = self._foreign_name(scope) if scope["type"] == "http" and "*" not in self._allowed else None
        if name is None:
            await self._app(scope, receive, send)
        else:
            cause = f"{name[:100]!r} is foreign to this server: if it is yours, start the server with --allow-host"
            await JSONResponse({"detail": cause}, 403)(scope, receive, send)

    def _foreign_name(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = name, port = _name_and_port(headers.get("host", ""))
        if not (_is_fixed(name) or name in self._allowed):
            # A page whose name is rebound to this machine can add a proxy's headers, but must name this server's port.
            is_proxied = scope["http_version"] == "1.0" or any(header in headers for header in _PROXY_HEADERS)
            if not is_proxied or (port or 80) == self._port:
                return name
        if "origin" not in headers:
            return None
        # Behind a proxy that rewrites Host, these tell our own page. Another site's can send none of them: the first
        # is the browser's, and the others need a preflight request, which fails.
        if headers.get("sec-fetch-site") == "same-origin" or "x-requested-with" in headers:
            return None
        origin = _name_and_port(headers["origin"].partition("://")[2] or headers["origin"])
        forwarded = _name_and_port(headers.get("x-forwarded-host", "").partition(",")[0].strip())
        if origin[0] in self._allowed or any(own in (origin, (origin[0], None)) for own in (host, forwarded)):
            return None
        return headers["origin"]
