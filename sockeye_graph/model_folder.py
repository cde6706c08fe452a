"""What a model folder holds beside Sockeye's files, and reading any of its files with a clear error."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from sockeye import constants as C

from .errors import ModelError, SockeyeGraphError
from .files import PathLike, open_output
from .pipeline import Pipeline
from .subwords import Bpe, Words
from .vocabulary import Vocabulary

# Raise this with any change that an older release would misread, and keep reading every older format.
FORMAT = 1
INFO_NAME, BPE_NAME = "graph.json", "bpe.model"
SOURCE_VOCAB_NAME, TARGET_VOCAB_NAME = C.VOCAB_SRC_NAME % 0, C.VOCAB_TRG_NAME % 0


@dataclass(frozen=True)
class ModelInfo:
    """The content of graph.json."""

    pipeline: Pipeline
    source_format: str
    parser: str | None
    pretokenized: bool
    edge_types: list[str]
    bpe: bool
    join_bpe: bool
    copy: bool
    # The defaults for translating.
    beam_size: int
    replace_unk: bool

    def save(self, folder: Path) -> None:
        write_json(folder / INFO_NAME, {"format": FORMAT, **asdict(self)})


class ModelFolder:
    """Everything in a model folder that can be read without MXNet."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        if not self.path.is_dir():
            raise ModelError(f"{path}: no such model folder")
        if not (self.path / INFO_NAME).exists():
            raise ModelError(f"{self.path / INFO_NAME} is missing, so {path} is no sockeye-graph model")
        self.info: ModelInfo = self.read(INFO_NAME, _read_info)
        self.source_vocab: Vocabulary = self.read(SOURCE_VOCAB_NAME, read_vocabulary)
        self.target_vocab: Vocabulary = self.read(TARGET_VOCAB_NAME, read_vocabulary)
        self.bpe_model = self.read(BPE_NAME, Path.read_bytes) if self.info.bpe else None
        with reading(self.path / BPE_NAME):
            self.words = Words(self.info.join_bpe) if self.bpe_model is None else Bpe(self.bpe_model)

    def read(self, name: str, reader: Callable[[Path], Any]) -> Any:
        path = self.path / name
        if not path.exists():
            raise ModelError(f"{path} is missing")
        with reading(path):
            return reader(path)

    def _traits(self) -> dict[str, object]:
        info = self.info
        steps = {f"preprocessing ({f.name})": getattr(info.pipeline, f.name) for f in fields(Pipeline) if f.compare}
        return steps | {
            "parsers": (info.parser, info.pretokenized),
            "edge types": info.edge_types,
            "BPE models": (self.bpe_model, info.join_bpe),
            "source vocabularies": self.source_vocab.ids,
            "target vocabularies": self.target_vocab.ids,
        }


def open_ensemble(paths: Sequence[PathLike]) -> list[ModelFolder]:
    """Opens model folders that must read the same input and write the same tokens."""
    if not paths:
        raise ModelError("no model was given")
    first, *others = folders = [ModelFolder(path) for path in paths]
    for other in others:
        theirs = other._traits()
        for name, ours in first._traits().items():
            if ours != theirs[name]:
                values = f": {ours} and {theirs[name]}" if name.startswith("preprocessing") else ""
                raise ModelError(
                    f"{first.path} and {other.path} cannot form an ensemble: they differ in {name}{values}"
                )
    return folders


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Reports whatever goes wrong in the block as damage to `path`. Parsers fail in too many ways to list."""
    try:
        yield
    except SockeyeGraphError:
        raise
    except Exception as error:
        cause = "cut short or corrupt" if type(error).__name__ == "MXNetError" else " ".join(str(error).split())
        raise ModelError(f"{path} is damaged and cannot be read ({cause[:200] or type(error).__name__})") from error


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_json(path: Path, value: object) -> None:
    with open_output(path) as stream:
        json.dump(value, stream, ensure_ascii=False, indent=1)


def read_vocabulary(path: Path) -> Vocabulary:
    return Vocabulary(read_json(path))


def _read_info(path: Path) -> ModelInfo:
    values = read_json(path)
    if (found := values.pop("format")) > FORMAT:
        raise ModelError(
            f"{path} has model format {found}, newer than this release reads ({FORMAT}); upgrade sockeye-graph"
        )
    return ModelInfo(**{**values, "pipeline": Pipeline(**values["pipeline"])})
