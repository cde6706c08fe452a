"""The errors that users can act on. Commands print them as one line; programs can catch them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

E = TypeVar("E", bound="InputError")


class Origin(NamedTuple):
    """Where a graph was read."""

    file: str
    line: int | None = None
    id: str | None = None

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place} (graph {self.id})" if self.id else place


class SockeyeGraphError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(SockeyeGraphError, ValueError):
    """A file or a graph cannot be used."""

    is_skippable = False  # whether it is about one graph, which --skip-invalid would leave out

    def __init__(self, cause: str, origin: Origin | None = None) -> None:
        super().__init__(f"{origin}: {cause}" if origin else cause)
        self.cause = cause
        self.origin = origin
        self.record: Sequence[tuple[str | None, Any]] = ()

    def of(self: E, record: Sequence[tuple[str | None, Any]]) -> E:
        """Notes the cells of the row that it is about, each with its column's name."""
        self.record = record
        return self


class StrayTextError(InputError):
    """Text between graphs. Skipping it leaves no gap, as it stands in no graph's place."""


class NoGraphError(InputError):
    """A file holds no graph, which is no fault among other files."""


class PassedOver(InputError):
    """A row that is no record and no fault, such as an empty one. It keeps its place in a table that is written."""


class WordingError(InputError):
    """A wording file has a mistake."""


class OptionError(SockeyeGraphError, ValueError):
    """An option is unknown, has a bad value, or cannot apply."""


class ModelError(SockeyeGraphError):
    """A model folder cannot be loaded, resumed or combined with another."""


class TrainingError(SockeyeGraphError):
    """Training could not go on."""


class SetupError(SockeyeGraphError):
    """A library, a parser model or a device is missing or unusable."""
