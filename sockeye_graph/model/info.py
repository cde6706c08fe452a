"""graph.json: all that a model knows beyond Sockeye's config, its vocabularies and its parameters."""

from dataclasses import asdict, dataclass, field
from typing import Any

from ..codec.pipeline import Pipeline
from ..codec.splitting import CodecSettings
from ..codec.statistics import CorpusStatistics
from ..pretrained.architectures import ARCHITECTURES
from ..pretrained.shape import Shape

# Raise this with any change that an older release would misread, and add a function to upgrades.py.
FORMAT = 5

_SAVED_AS = {"statistics": "habits", "lexicalizations": "leads"}  # the fields whose keys in the file differ
_READ_AS = {key: name for name, key in _SAVED_AS.items()}


def _renamed(values: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    return {names.get(key, key): value for key, value in values.items()}


@dataclass(frozen=True)
class SearchDefaults:
    """How a model translates unless told otherwise. The fields are named after their flags."""

    beam_size: int = 5
    replace_unk: bool = True
    no_repeat_ngram: int = 0
    coverage_penalty: float = 0.0
    length_penalty_alpha: float = 1.0


@dataclass(frozen=True)
class Pretrained:
    """Where a model's first weights came from."""

    name: str
    revision: str
    shape: Shape


@dataclass(frozen=True)
class ModelInfo:
    # These five decide what the ids mean.
    pipeline: Pipeline = field(default_factory=Pipeline)
    codec: CodecSettings = field(default_factory=CodecSettings)
    tokenizer: str = "words"
    join_bpe: bool = False
    edge_types: list[str] = field(default_factory=list)

    statistics: CorpusStatistics | None = None  # None if training did not measure them
    output_size: int | None = None  # the first pieces, to which with a graph's own a search may be limited
    merges: int | None = None  # as --target-bpe asked for, where that is known
    source_format: str = ""
    parser: str | None = None
    pretokenized: bool = False
    preset: str | None = None
    pretrained: Pretrained | None = None
    search: SearchDefaults = field(default_factory=SearchDefaults)

    def to_json(self) -> dict[str, Any]:
        values = _renamed(asdict(self), _SAVED_AS)
        return {"format": FORMAT, **values, "habits": values["habits"] and _renamed(values["habits"], _SAVED_AS)}

    def meaning(self) -> list[Any]:
        """What a manifest pins. The rest, such as the search's defaults, may be edited."""
        pipeline = asdict(self.pipeline)
        if not self.pipeline.spell_values:  # manifests up to format 4 were made without it
            del pipeline["spell_values"]
        return [pipeline, asdict(self.codec), self.tokenizer, self.join_bpe, self.edge_types]

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "ModelInfo":
        values = _renamed(values, _READ_AS)
        pipeline, statistics, pretrained = values["pipeline"], values["statistics"], values["pretrained"]
        parts: dict[str, Any] = {
            "pipeline": Pipeline(**pipeline | {"node_factors": tuple(pipeline["node_factors"])}),
            "codec": CodecSettings(**values["codec"]),
            "statistics": statistics and CorpusStatistics(**_renamed(statistics, _READ_AS)),
            "search": SearchDefaults(**values["search"]),
            "pretrained": pretrained
            and Pretrained(**pretrained | {"shape": ARCHITECTURES[values["tokenizer"]].shape(**pretrained["shape"])}),
        }
        return cls(**{name: value for name, value in values.items() if name != "format"} | parts)
