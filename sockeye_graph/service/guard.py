"""What stands in front of the routes: the Host header, the token, and the body's type, size and pace."""

import asyncio
import ipaddress
import json
import secrets
import socket
from typing import Any

from fastapi import HTTPException, Request, Response
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

MOST_BYTES = 32_000_000
_TOO_LARGE = f"the body is larger than {MOST_BYTES:,} bytes"
_LONGEST_STALL = 30  # seconds, for a header, and between two parts of a body


class Json(Response):
    """A response in ASCII, so that half of a surrogate pair goes back as it came."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """Admits requests by their token or their host.

    Only a POST reaches data. With no token, another site's page must not reach it through a name of its own.
    """

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        try:
            await (refusal or self.app)(scope, receive, send)
        except ClientDisconnect:
            return
        except asyncio.CancelledError:  # the server is stopping, and has waited long enough
            if scope["type"] != "http":
                raise

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self.token:
            is_local = is_loopback(host if host.endswith("]") else host.rsplit(":", 1)[0])
            return None if is_local else Json({"detail": "with no token, this server answers only to localhost"}, 400)
        scheme, _, given = headers.get("authorization", "").partition(" ")
        given = given.strip() if scheme.lower() == "bearer" else ""
        if scope["method"] in ("GET", "HEAD") or secrets.compare_digest(given.encode("latin-1"), self.token.encode()):
            return None
        return Json({"detail": f"the token is {'wrong' if given else 'missing'}"}, 401, {"WWW-Authenticate": "Bearer"})


class PatientProtocol(H11Protocol):
    """Closes a connection whose header takes too long. uvicorn limits only the silence after a reply."""

    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._await_header()

    def on_response_complete(self) -> None:
        self._await_header()
        super().on_response_complete()

    def connection_lost(self, error: Exception | None) -> None:
        super().connection_lost(error)
        if self._deadline:
            self._deadline.cancel()

    def _await_header(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = self.loop.call_later(_LONGEST_STALL, self._close_if_still, self.cycle)

    def _close_if_still(self, cycle: object) -> None:
        if self.cycle is cycle:
            self.transport.close()


def announced_size(request: Request) -> int:
    """A body in chunks may be as large as any. Another site's page cannot send JSON's content type unasked."""
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "the Content-Type must be application/json")
    if (size := int(request.headers.get("content-length", MOST_BYTES))) > MOST_BYTES:
        raise HTTPException(413, _TOO_LARGE)
    return size


async def content_of(request: Request) -> bytes:
    content, parts = bytearray(), request.stream()
    while True:
        try:
            content += await asyncio.wait_for(anext(parts), _LONGEST_STALL)
        except StopAsyncIteration:
            return bytes(content)
        except asyncio.TimeoutError:
            raise HTTPException(408, f"the body stalled for {_LONGEST_STALL} seconds") from None
        if len(content) > MOST_BYTES:
            raise HTTPException(413, _TOO_LARGE)
