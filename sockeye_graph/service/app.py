"""The routes."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib import resources
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response

from ..errors import InputError, OptionError, SockeyeGraphError
from .answers import Answers, describe
from .asking import Question, StoppedError
from .guard import Guard, Json, announced_size, content_of
from .models import Models
from .notices import collected_warnings

_MOST_AT_ONCE, _MOST_LARGE, _LARGE = 200, 4, 1_000_000  # requests, of which so many may have more than so many bytes
_POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-ancestors 'none'"
_MEDIA = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_GRAPH = {"triples": [["Tarnwick", "mayor", "Ola_Velmor"]]}


def _body(example: dict[str, Any]) -> dict[str, Any]:
    """Describes a request's body for the OpenAPI page.

    The routes read their bodies themselves, as a number must keep its digits.
    """
    fields = {
        "graphs": {"type": "array", "items": {"type": "object"}, "description": "Each as a line of JSON lines."},
        "input": {"type": "string", "description": "In their place: a table, triples or Turtle, as in a file."},
        "file": {"type": "string", "description": "In their place: any file, such as a workbook, in base64."},
        "wording": {"type": "string", "description": "A wording file's content."},
    }
    content = {"schema": {"type": "object", "properties": fields}, "example": example}
    return {"requestBody": {"required": True, "content": {"application/json": content}}}


class _Runner:
    """Answers each request in a thread of its own, which does not keep the server from stopping."""

    def __init__(self) -> None:
        self._sizes: list[int] = []  # of the bodies that are arriving or being worked on

    async def __call__(self, request: Request, answer: Callable[[Question], Any]) -> Response:
        size, large = announced_size(request), sum(other > _LARGE for other in self._sizes)
        if len(self._sizes) >= _MOST_AT_ONCE or (size > _LARGE and large >= _MOST_LARGE):
            raise HTTPException(503, "the server is busy", {"Retry-After": "5"})
        self._sizes.append(size)
        try:
            content, stopped, loop = await content_of(request), threading.Event(), asyncio.get_running_loop()
        except BaseException:
            self._sizes.remove(size)
            raise
        reply: asyncio.Future[Any] = loop.create_future()

        def settle(outcome: Any) -> None:
            if not reply.done():
                reply.set_result(outcome)

        def work() -> None:
            try:
                outcome: Any = _response(answer, content, stopped)
            except Exception as error:
                outcome = error
            self._sizes.remove(size)
            if not loop.is_closed():
                loop.call_soon_threadsafe(settle, outcome)

        threading.Thread(target=work, daemon=True).start()
        gone = asyncio.ensure_future(request.receive())  # after the body, only a hang-up can come
        try:
            await asyncio.wait([reply, gone], return_when=asyncio.FIRST_COMPLETED)
        finally:
            gone.cancel()
            if not reply.done():
                stopped.set()
        if reply.done() and isinstance(reply.result(), Exception):
            raise reply.result()
        return reply.result() if reply.done() else Response(status_code=499)


def _response(answer: Callable[[Question], Any], content: bytes, stopped: threading.Event) -> Response:
    try:
        with collected_warnings() as warnings:
            reply = answer(Question(content, stopped))
    except InputError as error:
        return Json(describe(error), 422)
    except StoppedError:
        return Response(status_code=499)
    except SockeyeGraphError as error:
        return Json({"detail": str(error)}, 422 if isinstance(error, OptionError) else 503)
    return reply if isinstance(reply, Response) else Json(reply | {"warnings": warnings})


def create_app(models: Models, token: str | None) -> FastAPI:
    answers, run = Answers(models), _Runner()

    @asynccontextmanager
    async def forgetting(_: FastAPI) -> AsyncIterator[None]:
        async def forget() -> None:
            while True:
                await asyncio.sleep(60)
                answers.samples.forget_old()

        task = asyncio.create_task(forget())
        yield
        task.cancel()

    app = FastAPI(title="sockeye-graph", redoc_url=None, lifespan=forgetting)
    app.add_middleware(Guard, token=token)
    files = {file.name: file.read_bytes() for file in resources.files(__package__).joinpath("page").iterdir()}

    @app.post("/word", openapi_extra=_body({"input": "name,mayor\nTarnwick,Ola Velmor"}))
    async def word(request: Request) -> Response:
        """A drafted `wording`, or the one that is given with what the data needs added, and `notes` to look at."""
        return await run(request, answers.word)

    @app.post("/translate", openapi_extra=_body({"graphs": [_GRAPH]}))
    async def translate(request: Request) -> Response:
        """A text for each row or graph, with the fields of `--output-type json`."""
        return await run(request, answers.translate)

    @app.post("/check", openapi_extra=_body({"graphs": [_GRAPH | {"text": "Ola Velmor is the mayor of Tarnwick."}]}))
    async def check(request: Request) -> Response:
        """A verdict on each graph's `text`, or on each of `texts`, with the fields of `sockeye-graph-check --json`."""
        return await run(request, answers.check)

    @app.post("/preview", include_in_schema=False)
    async def preview(request: Request) -> Response:
        return await run(request, answers.preview)

    @app.head("/health", include_in_schema=False)
    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    @app.get("/page/{name}", include_in_schema=False)
    async def page(name: str = "index.html") -> Response:
        if name not in files:
            raise HTTPException(404)
        headers = {"Content-Security-Policy": _POLICY, "X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"}
        return Response(files[name], media_type=_MEDIA[name.rpartition(".")[2]], headers=headers)

    return app
