"""How an encoder declares its settings. Each is a field of its Config, and may come from a flag."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple


class Option(NamedTuple):
    field: str
    flag: str
    default: Any
    help: str | None  # None if the flag is Sockeye's
    lowest: int = 1
    choices: Sequence[str] | None = None
    is_dropout: bool = False

    @property
    def name(self) -> str:
        return self.flag.removeprefix("--").replace("-", "_")


def option(
    flag: str,
    default: Any,
    help: str,
    *,
    lowest: int = 1,
    choices: Sequence[str] | None = None,
    is_dropout: bool = False,
) -> Any:
    """A field with a flag of its own, whose type is that of `default`. Several encoders may declare the same flag.

    With `is_dropout` it is a rate below 1, which is 0 in translating and may change in fine-tuning.
    """
    return field(default=default, metadata={"option": Option("", flag, default, help, lowest, choices, is_dropout)})


def sockeye_option(flag: str, default: Any, *, is_dropout: bool = False) -> Any:
    """A field that one of Sockeye's flags sets. Of a pair x:y it takes the encoder's half."""
    return field(default=default, metadata={"option": Option("", flag, default, None, is_dropout=is_dropout)})


@dataclass(frozen=True, kw_only=True)
class EncoderConfig:
    """What every graph encoder has. The fields' names, here and in subclasses, are part of the model format."""

    num_embed: int
    num_layers: int
    edge_types: Sequence[str]
    num_hidden: int = option("--graph-num-hidden", 512, "Size of a node's state.")

    @property
    def num_edge_types(self) -> int:
        return len(self.edge_types)

    @classmethod
    def options(cls) -> Iterator[Option]:
        for declared in fields(cls):
            if "option" in declared.metadata:
                yield declared.metadata["option"]._replace(field=declared.name)
