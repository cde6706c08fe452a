"""The routes, and the guards in front of them."""

import asyncio
import ipaddress
import json
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from importlib import resources
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse

from ..errors import InputError, Origin
from ..formats.base import ReadSettings
from ..formats.labels import WrittenNumber
from ..formats.objects import checked, graphs_in_text, records_of
from ..graph import Graph
from ..inference.checking import judge_texts
from ..inference.generating import Generator
from .notices import collected_warnings
from .queue import Queue, QueueFullError, Work

MOST_BYTES, _ROOM = 1_000_000, 5000
_OPEN = ("/", "/health", "/docs", "/openapi.json")  # they hold no data, and need no token
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; connect-src 'self'"
_GRAPH = {"triples": [["Tarnwick", "mayor", "Ola_Velmor"]]}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _body(example: dict[str, Any]) -> dict[str, Any]:
    """For the OpenAPI page. The routes read their bodies themselves, as a number must keep its digits."""
    fields = {
        "graphs": {"type": "array", "items": {"type": "object"}, "description": "Each as a line of JSON lines."},
        "input": {"type": "string", "description": "In their place: a table, triples or Turtle, as in a file."},
    }
    content = {"schema": {"type": "object", "properties": fields}, "example": example}
    return {"requestBody": {"required": True, "content": {"application/json": content}}}


def create_app(generator: Generator, reading: ReadSettings, token: str | None, is_local: bool) -> FastAPI:
    app, queue = FastAPI(title="sockeye-graph", redoc_url=None), Queue(_ROOM)
    page = resources.files(__package__).joinpath("page.html").read_text(encoding="utf-8")

    def translate(graphs: list[Graph]) -> list[dict[str, Any]]:
        return [translation.to_json() for translation in generator.translate(graphs)]

    def check(graphs: list[Graph]) -> list[dict[str, Any]]:
        return [verdict.to_json() for verdict in judge_texts(graphs, generator.judge)]

    async def answer(request: Request, work: Work) -> tuple[Sequence[Any], list[str]]:
        content = await _content(request)
        try:
            with collected_warnings() as warnings:
                graphs = await run_in_threadpool(_graphs, content, replace(reading, needs_texts=work is check))
            return await asyncio.wrap_future(queue.submit(work, graphs)), warnings
        except InputError as error:
            raise HTTPException(422, str(error).encode(errors="backslashreplace").decode()) from None
        except QueueFullError:
            raise HTTPException(503, "the queue is full", {"Retry-After": "5"}) from None

    @app.middleware("http")
    async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        host = request.headers.get("host", "")
        if is_local and not is_loopback(host if host.endswith("]") else host.rsplit(":", 1)[0]):
            return JSONResponse({"detail": "this server answers only to localhost"}, 400)
        given = request.headers.get("authorization", "").encode(errors="replace")
        if (
            token
            and request.scope["path"] not in _OPEN
            and not secrets.compare_digest(given, f"Bearer {token}".encode())
        ):
            return JSONResponse({"detail": "the token is missing or wrong"}, 401, {"WWW-Authenticate": "Bearer"})
        return await proceed(request)

    @app.post("/translate", openapi_extra=_body({"graphs": [_GRAPH]}))
    async def translate_graphs(request: Request) -> JSONResponse:
        """A text for each graph, with the fields of `--output-type json`."""
        results, warnings = await answer(request, translate)
        numbered = [each | {"sentence_id": number} for number, each in enumerate(results, 1)]
        return JSONResponse({"results": numbered, "warnings": warnings})

    @app.post("/check", openapi_extra=_body({"graphs": [_GRAPH | {"text": "Ola Velmor is the mayor of Tarnwick."}]}))
    async def check_texts(request: Request) -> JSONResponse:
        """A verdict on each graph's `text`, or on each of `texts`, with the fields of `sockeye-graph-check --json`."""
        results, warnings = await answer(request, check)
        return JSONResponse({"results": results, "warnings": warnings})

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def index() -> HTMLResponse:
        return HTMLResponse(page, headers={"Content-Security-Policy": _POLICY})

    return app


async def _content(request: Request) -> bytes:
    """Another site's page cannot send JSON's content type without asking first, and is not answered then."""
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "the Content-Type must be application/json")
    too_large, content = HTTPException(413, f"the body is larger than {MOST_BYTES:,} bytes"), bytearray()
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise too_large
    async for part in request.stream():
        content += part
        if len(content) > MOST_BYTES:
            raise too_large
    return bytes(content)


def _graphs(content: bytes, reading: ReadSettings) -> list[Graph]:
    try:
        body = json.loads(content, parse_float=WrittenNumber)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the body is not valid JSON ({str(error)[:100]})") from None
    if isinstance(body, dict) and isinstance(body.get("input"), str):
        graphs = graphs_in_text(body["input"], "input", replace(reading, per_subject=True))
    elif isinstance(body, dict) and isinstance(body.get("graphs"), list):
        graphs = checked(records_of(body["graphs"], reading))
    else:
        raise InputError('the body must be {"graphs": [...]}, or {"input": "..."}')
    if (texts := body.get("texts")) is None:
        return graphs
    if not isinstance(texts, list) or len(texts) != len(graphs):
        raise InputError(f'"texts" must be a list of {len(graphs)}, one for each graph')
    given = (Graph(["text"], text=text, origin=Origin("texts")).references for text in texts)
    return list(map(Graph.with_texts, graphs, given))
