"""What keeps other sites from using the playground through a visitor's browser."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?", re.ASCII | re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class LocalOnly:
    """A site can point its own name at 127.0.0.1, but it cannot forge the Host or Origin header."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            if not _LOOPBACK.fullmatch(host := headers.get("host", "")):
                app = PlainTextResponse("The playground answers only to localhost and 127.0.0.1.", 400)
            elif headers.get("origin") not in (None, f"http://{host}"):
                app = PlainTextResponse("The playground answers only to its own page.", 403)
        await app(scope, receive, guarded)
