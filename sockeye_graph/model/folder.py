"""Which files make a model, and that they belong together."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from sockeye import constants as C

from ..codec.codec import TOKENIZERS, Codec
from ..codec.pipeline import Pipeline
from ..codec.statistics import CorpusStatistics
from ..codec.tokenizers import WORD_START
from ..codec.vocabulary import EOS, Vocabulary
from ..errors import InputError, ModelError, OptionError
from ..formats.json.files import LINES as PLAIN_GRAPHS
from ..formats.registry import FORMATS
from ..graphs.graph import Graph
from ..graphs.kinds import kind_of
from ..system.files import PathLike, damage_to, whole_file, write_json
from ..system.runtime import mx
from . import config_file
from .base import BASE_NAME, LEARNED_NAME, put_together, split_off
from .info import FORMAT, ModelInfo
from .storage import INFO_NAME, OUR_FILES, RUN_NAME, Storage
from .upgrades import upgraded_config, upgraded_info

MANIFEST_NAME = "manifest.json"
AVERAGE_NAME = C.PARAMS_PREFIX + "average"
_LARGE_BYTES = 10_000_000
_TARGET_VOCAB_NAME = C.VOCAB_TRG_NAME % 0


class CodecFiles:
    """graph.json, the vocabularies and any subword model: a model's, or those of a run's prepared data."""

    def __init__(self, path: PathLike) -> None:
        self.storage = storage = Storage(path)
        self.path = storage.path
        self.format, self.info = storage.read(INFO_NAME, self._parse_info)
        self._verify()
        info = self.info
        source, *factors, target = (storage.read(name, parse_vocabulary) for name in _vocabulary_names(info))
        kind = TOKENIZERS[info.tokenizer]
        tokenizer = storage.read(kind.file_name, kind) if kind.file_name else kind(join_bpe=info.join_bpe)
        statistics = info.statistics or CorpusStatistics.guessed(target.tokens(), bool(info.pretrained))
        self.codec = Codec(info.pipeline, info.codec, tokenizer, source, target, info.edge_types, factors, statistics)

    def _verify(self) -> None:
        """Prepared data has no manifest."""

    def _parse_info(self, content: bytes) -> tuple[int, ModelInfo]:
        values = json.loads(content)
        if values["format"] > FORMAT:
            raise ModelError(
                f"{self.path / INFO_NAME} has model format {values['format']}, newer than this release reads "
                f"({FORMAT}); upgrade sockeye-graph"
            )
        info = upgraded_info(values)
        if info.tokenizer not in TOKENIZERS:
            raise ValueError(f"unknown tokeniser {info.tokenizer}")
        return values["format"], info

    def traits(self) -> dict[str, object]:
        """What must be equal for ids to mean the same, by the names that a message gives them."""
        info, codec = self.info, self.codec
        steps = {f.name: getattr(info.pipeline, f.name) for f in fields(Pipeline) if f.compare}
        steps |= {name: value for name, value in asdict(info.codec).items() if name != "copy"}
        return {f"preprocessing ({name})": value for name, value in steps.items()} | {
            "parsers": (info.parser, info.pretokenized),
            "edge types": info.edge_types,
            "BPE models": (codec.tokenizer.model, info.join_bpe),
            "source vocabularies": [vocab.ids for vocab in (codec.source_vocab, *codec.factor_vocabs)],
            "target vocabularies": codec.target_vocab.ids,
        }


class ModelFolder(CodecFiles):
    """A trained model, in a folder or an archive. Only its parameters need MXNet."""

    def __init__(self, path: PathLike) -> None:
        super().__init__(path)
        with damage_to(self.path / C.CONFIG_NAME):
            self._check_sizes()

    @cached_property
    def config(self) -> config_file.Section:
        return self.storage.read(C.CONFIG_NAME, lambda content: upgraded_config(config_file.parse(content), self.info))

    @property
    def file_names(self) -> list[str]:
        """All that translating needs."""
        manifest = [MANIFEST_NAME] if self.storage.has(MANIFEST_NAME) else []
        weights = [LEARNED_NAME, BASE_NAME] if self._lacks_base else [C.PARAMS_BEST_NAME]
        return [INFO_NAME, *manifest, *_pinned_names(self.info), *weights]

    @property
    def _lacks_base(self) -> bool:
        return self.storage.has(BASE_NAME) and bool(self.info.pretrained)

    @property
    def has_untouched_base(self) -> bool:
        """Whether its pretrained weights are still as they were published."""
        return bool(self.config["config_encoder"].get("options", {}).get("low_rank"))

    def without_base(self) -> dict[str, bytes]:
        if not (self.info.pretrained and self.has_untouched_base):
            raise OptionError(f"--without-base cannot be used: {self.path} was not trained with --low-rank")
        arrays = {name: array.asnumpy() for name, array in self.parameters().items()}
        return split_off(arrays, self.info.pretrained, self._own_rows())

    def _own_rows(self) -> list[int]:
        pieces = set(self.codec.tokenizer.inventory())
        return [id for id, token in enumerate(self.codec.target_vocab.by_id()) if id > EOS and token not in pieces]

    @property
    def precedence(self) -> tuple[int, str]:
        """Orders an ensemble's members. The first one's statistics are used, and a later format has more of those."""
        return -self.format, str(self.path.resolve())

    def require_kind(self, graph: Graph) -> None:
        """Refuses a graph of another kind than the model learned from, for which it would write nonsense."""
        learned, given = FORMATS.get(self.info.source_format, PLAIN_GRAPHS).kind.family, kind_of(graph).family
        if learned != given and ((learned and given) or self.storage.is_built_in):
            name = "the ready model" if self.storage.is_built_in else str(self.path)
            cause = f"{name} learned from {learned}, and cannot read {given or 'graphs of nodes and edges'}"
            raise InputError(f"{cause}; sockeye-graph-train makes a model for those, and -m names it", graph.origin)

    @property
    def is_large(self) -> bool:
        return self._lacks_base or self.storage.size(C.PARAMS_BEST_NAME) >= _LARGE_BYTES

    def paths(self) -> list[Path]:
        """All that the model and its run have on disk, which no output may replace."""
        if self.storage.is_archive:
            return [self.path]
        ours = [path for path in self.path.iterdir() if OUR_FILES.fullmatch(path.name) or path.name == RUN_NAME]
        return [file for path in ours for file in (path.rglob("*") if path.is_dir() else [path])]

    def parameters(self, name: str = C.PARAMS_BEST_NAME) -> dict[str, Any]:
        if self.info.pretrained and self._lacks_base and name == C.PARAMS_BEST_NAME:
            files = {file: self.storage.read(file, bytes) for file in (LEARNED_NAME, BASE_NAME)}
            tokens = self.codec.target_vocab.by_id()
            with damage_to(self.path / LEARNED_NAME):
                weights = put_together(files, self.info.pretrained, tokens, self._own_rows(), self.path.parent)
            return {key: mx.nd.array(weights.pop(key)) for key in list(weights)}
        arrays = self.storage.read(name, lambda content: dict(mx.nd.load_frombuffer(content)))
        return {key.removeprefix("arg:"): array for key, array in arrays.items()}

    def _verify(self) -> None:
        if self.format == 1 and not self.storage.has(MANIFEST_NAME):
            return
        pinned = self.storage.read(MANIFEST_NAME, lambda content: dict(json.loads(content)["sha256"]))
        if pinned.get(INFO_NAME) != _meaning_hash(self.info):
            raise self._foreign(INFO_NAME, f"it does not match {MANIFEST_NAME}")
        for name in _pinned_names(self.info):
            if pinned.get(name) != self.storage.read(name, _hash):
                raise self._foreign(name, f"it does not match {MANIFEST_NAME}")

    def _check_sizes(self) -> None:
        """All that can be asked of format 1, which has no manifest. Loading holds the parameters to the config."""
        config, codec = self.config, self.codec
        pointers, encoder = config["num_pointers"], config["config_encoder"]
        is_shared = codec.source_vocab.ids == codec.target_vocab.ids
        if config["vocab_target_size"] != len(codec.target_vocab) + pointers:
            raise self._foreign(_TARGET_VOCAB_NAME, "the parameters are for a vocabulary of another size")
        if config["vocab_source_size"] - len(codec.source_vocab) not in ((0, pointers) if is_shared else (0,)):
            raise self._foreign(C.VOCAB_SRC_NAME % 0, "the parameters are for a vocabulary of another size")
        num_edge_types = len(encoder["options"]["edge_types"]) if "options" in encoder else 0
        is_graph_encoder = "options" in encoder
        expected = len(codec.edge_types) if is_graph_encoder else 0, codec.settings.copy, codec.pipeline.has_edges
        if (num_edge_types, bool(pointers), is_graph_encoder) != expected:
            raise self._foreign(INFO_NAME, "the parameters are for other edge types, or another kind of model")
        if self.format == 1 and not is_shared and (name := codec.tokenizer.file_name):
            # A token that starts a word may have been kept whole; any other is a piece.
            pieces = {token for token in codec.target_vocab.tokens() if not token.startswith(WORD_START)}
            if not pieces <= set(codec.tokenizer.inventory()):
                raise self._foreign(name, "it lacks pieces of the target vocabulary")

    def _foreign(self, name: str, sign: str) -> ModelError:
        return ModelError(f"{self.path / name} is damaged, or does not belong to this model: {sign}")


def open_ensemble(paths: Iterable[PathLike]) -> list[ModelFolder]:
    """Opens models that must read the same input and write the same tokens."""
    if not (folders := [ModelFolder(path) for path in paths]):
        raise ModelError("no model was given")
    first, *others = folders
    for other in others:
        if difference := first_difference(first, other):
            raise ModelError(f"{first.path} and {other.path} cannot form an ensemble: they differ in {difference}")
    return folders


def first_difference(one: CodecFiles, other: CodecFiles, ignored: tuple[str, ...] = ()) -> str | None:
    theirs = other.traits()
    for name, ours in one.traits().items():
        if ours != theirs[name] and not name.startswith(ignored):
            return f"{name}: {ours} and {theirs[name]}" if name.startswith("preprocessing") else name
    return None


def save_codec(folder: Path, info: ModelInfo, codec: Codec) -> None:
    """Writes what CodecFiles reads."""
    vocabularies = codec.source_vocab, *codec.factor_vocabs, codec.target_vocab
    for name, vocabulary in zip(_vocabulary_names(info), vocabularies, strict=True):
        write_json(folder / name, vocabulary.ids)
    _save_tokenizer(folder, codec)
    write_json(folder / INFO_NAME, info.to_json())


def publish(folder: Path, data: CodecFiles) -> None:
    """Completes a folder in which Sockeye has written the config and the vocabularies."""
    _save_tokenizer(folder, data.codec)
    hashes = {name: _hash((folder / name).read_bytes()) for name in _pinned_names(data.info)}
    write_json(folder / MANIFEST_NAME, {"sha256": {INFO_NAME: _meaning_hash(data.info), **hashes}})
    write_json(folder / INFO_NAME, data.info.to_json())  # last, as it makes an older folder need its manifest


def parse_vocabulary(content: bytes) -> Vocabulary:
    return Vocabulary(json.loads(content))


def _save_tokenizer(folder: Path, codec: Codec) -> None:
    if codec.tokenizer.file_name:
        with whole_file(folder / codec.tokenizer.file_name) as partial:
            partial.write_bytes(codec.tokenizer.model)


def _vocabulary_names(info: ModelInfo) -> list[str]:
    return [*(C.VOCAB_SRC_NAME % index for index in range(1 + len(info.pipeline.node_factors))), _TARGET_VOCAB_NAME]


def _pinned_names(info: ModelInfo) -> list[str]:
    """The parameters are not among them, so that an average may take their place."""
    subwords = TOKENIZERS[info.tokenizer].file_name
    return [C.CONFIG_NAME, *_vocabulary_names(info), *([subwords] if subwords else [])]


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _meaning_hash(info: ModelInfo) -> str:
    return _hash(json.dumps(info.meaning(), sort_keys=True).encode())
