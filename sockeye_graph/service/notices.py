"""The warnings that arise from one request's input, for its reply."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_MOST = 100
_collected: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


class _Collector(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if (messages := _collected.get()) is not None and len(messages) < _MOST:
            messages.append(record.getMessage())


logging.getLogger("sockeye_graph").addHandler(_Collector(logging.WARNING))


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)
