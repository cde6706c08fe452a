"""The pretrained architectures that can be fine-tuned. docs/development.md says how to add one."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from . import bart, pieces, t5
from .pieces import Pieces
from .shape import Shape
from .sources import Files

Config = Mapping[str, Any]


class Architecture(NamedTuple):
    shape: type[Shape]
    faults: Callable[[Config], Iterator[str]]
    shape_of: Callable[[Config], Shape]
    special_ids: Callable[[Config], tuple[Any, Any, Any]]
    weight_names: Callable[[Any], dict[str, str]]
    read_pieces: Callable[[Files], Pieces]
    presets: tuple[str, str]  # for training all of it, and for --low-rank


# By the `model_type` of their configs, which also names their encoders, decoders and tokenisers.
ARCHITECTURES = {
    t5.T5: Architecture(
        t5.T5Shape, t5.faults, t5.shape_of, t5.special_ids, t5.weight_names, pieces.unigram, ("pretrained", "low-rank")
    ),
    bart.BART: Architecture(
        bart.BartShape,
        bart.faults,
        bart.shape_of,
        bart.special_ids,
        bart.weight_names,
        pieces.byte_level,
        ("bart", "bart-low-rank"),
    ),
}


def weight_names(shape: Shape) -> dict[str, str]:
    return next(row for row in ARCHITECTURES.values() if isinstance(shape, row.shape)).weight_names(shape)
