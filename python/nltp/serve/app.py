"""The routes, and the limits on what they accept."""

import asyncio
import base64
import codecs
import hashlib
from contextlib import suppress
from importlib import resources
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import ValidationError
from starlette.types import ASGIApp, Receive, Scope, Send

from .._native import VERSION, with_drawing_code
from ..dating import dated
from ..ltp import LTP
from ..pages import naming_scheme
from .batching import Batcher
from .schemas import Document, Health, Problem, Query

STALL_SECONDS = 30  # for which a client may take none of its answer
_PART = 1 << 16  # bytes of an answer, sent together
_REQUEST_WEIGHT = 1024  # beside its body's bytes, so that tiny requests are bounded too
_UPLOAD_SECONDS = 30
_DISCARD_SECONDS = 2
_PROBLEMS = {
    400: "The body is not JSON in UTF-8.",
    403: "On a loopback address, the request's Host or Origin is foreign.",
    408: "The body did not arrive in time.",
    413: "The body is over the limit.",
    422: "A field or a task is wrong.",
    503: "The server is overloaded: try again.",
}


class _Refused(Exception):
    def __init__(self, status: int, cause: str, *, unread: bool = False) -> None:
        kind = _EarlyResponse if unread else JSONResponse
        self.response = kind({"detail": cause}, status, {"Retry-After": "1"} if status == 503 else None)


class _EarlyResponse(JSONResponse):
    """Answers at once, then discards the request's body: closing on a client that is still sending loses the answer."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": True})
        with suppress(TimeoutError):
            async with asyncio.timeout(_DISCARD_SECONDS):
                while (await receive()).get("more_body"):
                    pass
        await send({"type": "http.response.body"})


class _Deferred(Response):
    """Hands the whole exchange to `handle`, so that one block can cover both the work and the sending."""

    def __init__(self, handle: ASGIApp) -> None:
        super().__init__()
        self._handle = handle

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._handle(scope, receive, send)


async def _deliver(content: bytes, send: Send) -> None:
    """Sends JSON no faster than the client takes it."""
    headers = [(b"content-length", b"%d" % len(content)), (b"content-type", b"application/json")]
    patience = 2 * STALL_SECONDS  # `nltp serve` drops a stalled client sooner; under another server, this gives up
    with suppress(TimeoutError):
        async with asyncio.timeout(patience) as limit:
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            for start in range(0, len(content), _PART):
                if start:
                    limit.reschedule(asyncio.get_running_loop().time() + patience)
                end = start + _PART
                await send({"type": "http.response.body", "body": content[start:end], "more_body": end < len(content)})


class _Service:
    def __init__(self, ltp: LTP, max_body: int, max_waiting: int) -> None:
        self._batcher = Batcher(ltp)
        self._max_body, self._max_waiting = max_body, max_waiting
        self._waiting = 0

    async def analyze(self) -> Response:
        return _Deferred(self._exchange)

    async def _exchange(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            return await self._serve(Request(scope, receive), send)
        except _Refused as refusal:
            response = refusal.response  # the traceback would keep the body while this is sent
        await response(scope, receive, send)

    async def _serve(self, request: Request, send: Send) -> None:
        """A request keeps its place until its client has taken the answer."""
        body = bytearray()
        self._waiting += _REQUEST_WEIGHT
        try:
            await self._read(request, body)
            await _deliver(await self._answer(_parsed(body), request.receive), send)
        finally:
            self._waiting -= _REQUEST_WEIGHT + len(body)

    async def _read(self, request: Request, body: bytearray) -> None:
        """Bytes count as waiting from when they arrive, so that many uploads at once cannot fill the memory."""
        self._admit(int(request.headers.get("content-length", 0)), 0, unread=True)
        try:
            async with asyncio.timeout(_UPLOAD_SECONDS):
                more = True
                while more:
                    message = await request.receive()
                    if message["type"] == "http.disconnect":
                        raise _Refused(400, "the body ended early")
                    chunk, more = message.get("body", b""), message.get("more_body", False)
                    self._admit(len(body) + len(chunk), len(body), unread=more)
                    body += chunk
                    self._waiting += len(chunk)
        except TimeoutError:
            raise _Refused(408, f"the body did not arrive within {_UPLOAD_SECONDS} seconds") from None

    def _admit(self, size: int, counted: int, unread: bool) -> None:
        if size > self._max_body:
            raise _Refused(
                413, f"the body is over the limit of {self._max_body} bytes: send it in parts", unread=unread
            )
        others = self._waiting - counted - _REQUEST_WEIGHT
        if others and others + size + _REQUEST_WEIGHT > self._max_waiting:
            raise _Refused(503, "the server is overloaded: try again shortly", unread=unread)

    async def _answer(self, query: Query, receive: Receive) -> bytes:
        texts = [query.text] if query.text is not None else query.texts or []
        try:
            async with asyncio.timeout(None) as interest:
                watching = asyncio.create_task(_expire_on_disconnect(interest, receive))
                try:
                    # A bad time is refused here, before it can fail a batch that others share.
                    documents = await self._batcher.analyze([*dated(texts, query.now)], query.tasks, query.split)
                finally:
                    watching.cancel()
        except TimeoutError:
            raise _Refused(400, "the client has gone") from None
        except ValueError as error:
            raise _Refused(422, str(error)) from None
        except RuntimeError as error:
            raise _Refused(500, str(error)) from None
        return documents[0] if query.text is not None else b"[%b]" % b",".join(documents)


async def _expire_on_disconnect(interest: asyncio.Timeout, receive: Receive) -> None:
    if (await receive())["type"] == "http.disconnect":
        interest.reschedule(0)


def _parsed(body: bytearray) -> Query:
    try:
        query = Query.model_validate_json(body.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        if first["type"] == "json_invalid":
            raise _Refused(400, f"the body must be JSON in UTF-8. {first['msg']}") from None
        place = ".".join(map(str, first["loc"])) or "the body"
        if first["type"] == "extra_forbidden":
            raise _Refused(422, f"unknown field {place!r}: use {', '.join(Query.model_fields)}") from None
        raise _Refused(422, f"{place}: {first['msg']}") from None
    if (query.text is None) == (query.texts is None):
        raise _Refused(422, "give either text, a string, or texts, a list of strings")
    return query


def _page(scheme: str) -> tuple[bytes, dict[str, str]]:
    """The visualiser, and headers that let it run only its own script and reach only this server."""
    page = with_drawing_code(resources.files(__package__).joinpath("page.html").read_text("utf-8"))
    page = page.replace("\r\n", "\n")  # as a browser does before it checks the digest; Git may have written CRLF
    script = page.partition("<script>")[2].rpartition("</script>")[0]
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data: blob:; connect-src 'self'; base-uri 'none'"
    )
    headers = {"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff"}
    return naming_scheme(page.encode(), scheme), headers


def create_app(ltp: LTP, *, max_body: int = 1 << 20, max_waiting: int = 4 << 20) -> FastAPI:
    """An ASGI application. A body over `max_body` bytes gets 413, and one beyond `max_waiting` unanswered gets 503."""
    # FastAPI's documentation pages load their scripts from the internet.
    app = FastAPI(title="nltp", version=VERSION, docs_url=None, redoc_url=None)
    problems: dict[int | str, dict[str, Any]] = {
        status: {"model": Problem, "description": description} for status, description in _PROBLEMS.items()
    }
    body = {"required": True, "content": {"application/json": {"schema": Query.model_json_schema()}}}
    app.post(
        "/analyze",
        description=f"A document for `text`, or a list of them for `texts`. The body's limit is {max_body} bytes.",
        response_model=Document | list[Document],
        responses=problems,
        openapi_extra={"requestBody": body},
    )(_Service(ltp, max_body, max_waiting).analyze)
    page, headers = _page(ltp.scheme)

    @app.get("/health")
    async def health() -> Health:
        return Health(
            status="ok", version=VERSION, model=ltp.name, scheme=ltp.scheme, tasks=ltp.tasks, device=ltp.device
        )

    @app.get("/", include_in_schema=False)
    async def visualiser() -> HTMLResponse:
        return HTMLResponse(page, headers=headers)

    return app
