"""The HTTP API and the visualiser. They need the `serve` extra."""

import signal
import socket
import sys

import uvicorn
from fastapi import FastAPI

from .app import create_app

__all__ = ["create_app", "listen", "run"]

_BACKLOG = 2048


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


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serves until SIGTERM or Ctrl-C, and then answers the requests that it has accepted."""
    # There is no access log, since a URL may hold a user's text.
    config = uvicorn.Config(app, access_log=False, log_level="error", backlog=_BACKLOG, ws="none", server_header=False)
    server = uvicorn.Server(config)
    # uvicorn raises the signal again once it has drained. With this handler that is a success.
    signal.signal(signal.SIGTERM, server.handle_exit)
    host, port = listener.getsockname()[:2]
    print(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}/", file=sys.stderr, flush=True)
    server.run([listener])
