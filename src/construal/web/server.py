"""Serving the playground on loopback."""

import os
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from construal.errors import InputError
from construal.processes import WORKER_ENVIRONMENT
from construal.web.app import create_app


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise InputError(f"Cannot listen on port {port}: {reason}. Choose another with --port.") from None
    # Otherwise a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Until the process is interrupted."""
    os.environ.update(WORKER_ENVIRONMENT)
    # Of Uvicorn's two parsers, only h11 limits the size of headers.
    config = uvicorn.Config(
        create_app(on_ready), http="h11", ws="none", log_level="error", proxy_headers=False, use_colors=False
    )
    with listener, suppress(KeyboardInterrupt):
        _Server(config).run([listener])


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Hanging up ends each request's work, so that Ctrl+C does not wait for it.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)
