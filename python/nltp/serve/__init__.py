"""The HTTP API and the visualiser. They need the `serve` extra."""

import asyncio
import ipaddress
import signal
import socket
import sys
import time
from collections.abc import Iterable

import uvicorn
from fastapi import FastAPI

from .app import STALL_SECONDS, create_app
from .hosts import HostGuard

__all__ = ["create_app", "listen", "run"]

_BACKLOG = 2048
_STALL_SECONDS_WHEN_STOPPING = 3
_SECONDS_BETWEEN_CHECKS = 0.5


def listen(host: str, port: int) -> socket.socket:
    """Takes the port before the model is opened, so that a mistake is named at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise OSError(f"cannot listen on {host}:{port} ({cause}): choose another --port or --host") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener


class _Server(uvicorn.Server):
    """uvicorn waits for ever for a client to take its answer, even to stop. This one drops such a client."""

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        dropping = asyncio.create_task(self._drop_stalled_clients())
        try:
            await super().serve(sockets)
        finally:
            dropping.cancel()

    async def _drop_stalled_clients(self) -> None:
        since: dict[tuple[asyncio.Transport, int], float] = {}  # by a connection and its unsent bytes
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
            now, transports = time.monotonic(), [connection.transport for connection in self.server_state.connections]
            states = [(transport, unsent) for transport in transports if (unsent := transport.get_write_buffer_size())]
            since = {state: since.get(state, now) for state in states}
            for (transport, _), start in since.items():
                if now - start >= (_STALL_SECONDS_WHEN_STOPPING if self.should_exit else STALL_SECONDS):
                    transport.abort()


def run(app: FastAPI, listener: socket.socket, *, allowed_hosts: Iterable[str] = ()) -> None:
    """Serves until SIGTERM or Ctrl-C, and then answers the requests that it has accepted.

    On a loopback address, a request for a foreign host or from a foreign page gets 403, unless `allowed_hosts` has it.
    """
    host, port = listener.getsockname()[:2]
    guarded = HostGuard(app, port, allowed_hosts) if ipaddress.ip_address(host).is_loopback else app
    # There is no access log, since a URL may hold a user's text.
    server = _Server(
        uvicorn.Config(guarded, access_log=False, log_level="error", backlog=_BACKLOG, ws="none", server_header=False)
    )
    # uvicorn raises the signal again once it has drained. With this handler that is a success.
    signal.signal(signal.SIGTERM, server.handle_exit)
    print(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}/", file=sys.stderr, flush=True)
    server.run([listener])
