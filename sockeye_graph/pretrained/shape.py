"""The sizes that every pretrained architecture has."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Shape:
    """The fields' names, and those of each subclass, are part of the model format."""

    width: int
    heads: int
    head_size: int
    feed_forward: int
    encoder_layers: int
    decoder_layers: int
    ties_output: bool = field(default=True, kw_only=True)  # only the weights can tell
