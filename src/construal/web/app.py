"""The playground's routes. Each question is answered in a process of its own, which can be killed."""

import asyncio
import json
import mimetypes
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import anyio
import anyio.to_process
from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect

from construal import limits
from construal.web import answers, requests
from construal.web.guards import LocalOnly
from construal.web.theories import describe_theories

_WARM_WORKERS = 2
_GRACE_SECONDS = 0.5
"""Abandoned work may run this long, since to replace its process would take longer."""

Reply = tuple[int, str]


def create_app(on_ready: Callable[[], None]) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with anyio.create_task_group() as tasks:
            for _ in range(_WARM_WORKERS):
                tasks.start_soon(anyio.to_process.run_sync, answers.warm_up)
        on_ready()
        yield

    # FastAPI's own pages load scripts from other hosts.
    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_middleware(LocalOnly)
    workers = anyio.CapacityLimiter(limits.REQUESTS_AT_ONCE)
    for name, kind in requests.KINDS.items():
        app.add_route(f"/api/{name}", _endpoint(name, kind, workers), ["POST"])
    app.add_api_route("/theories.json", describe_theories)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and then no module loads
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return app


def _endpoint(
    name: str, kind: type[BaseModel], workers: anyio.CapacityLimiter
) -> Callable[[Request], Awaitable[Response]]:
    async def reply(request: Request) -> Reply:
        # Another site's form can post without asking leave, but not with this type.
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return _refusal(415, "The request must be of the type application/json.")
        body = b""
        async for part in request.stream():
            if len(body := body + part) > limits.REQUEST_BYTES:
                return _refusal(
                    413, f"The request is too large; the limit is {limits.REQUEST_BYTES:,} bytes."
                )
        try:
            fields = kind.model_validate_json(body).model_dump()
        except ValidationError as error:
            problem = error.errors()[0]
            return _refusal(422, f"{'.'.join(map(str, problem['loc'])) or 'The request'}: {problem['msg']}.")
        if not workers.available_tokens:
            return _refusal(
                503, f"{limits.REQUESTS_AT_ONCE} questions are being answered already. Try again."
            )
        return await _while_wanted(request, name, fields, workers)

    async def endpoint(request: Request) -> Response:
        try:
            with anyio.fail_after(limits.REQUEST_SECONDS):
                status, text = await reply(request)
        except TimeoutError:
            advice = "The command line has no such limit."
            status, text = _refusal(504, f"There was no answer in {limits.REQUEST_SECONDS} seconds. {advice}")
        except ClientDisconnect:
            status, text = _refusal(400, "The request was cut short.")
        return Response(text, status, media_type="application/json")

    return endpoint


async def _while_wanted(request: Request, name: str, fields: Any, workers: anyio.CapacityLimiter) -> Reply:
    """The work is killed if the page stops waiting for it."""

    def watch() -> None:
        asyncio.ensure_future(request.receive()).add_done_callback(lambda _: scope.cancel())

    timer = asyncio.get_running_loop().call_later(_GRACE_SECONDS, watch)
    try:
        with anyio.CancelScope() as scope, suppress(anyio.BrokenWorkerProcess):
            return await anyio.to_process.run_sync(
                answers.reply, name, fields, cancellable=True, limiter=workers
            )
    finally:
        timer.cancel()
    return _refusal(500, "The work stopped before it had an answer. It may have run out of memory.")


def _refusal(status: int, message: str) -> Reply:
    return status, json.dumps({"error": message})
