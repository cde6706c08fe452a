"""A checkpoint's config, tokeniser and weights, under our names."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import sentencepiece
from sockeye import constants as C

from ..errors import ModelError
from ..system.files import damage_to, read_json
from . import t5
from .pieces import added_tokens, from_tokenizer_json
from .sources import open_source

_WEIGHTS, _INDEX = "model.safetensors", "model.safetensors.index.json"
_PICKLES = ("pytorch_model.bin", "pytorch_model.bin.index.json")
_TOKENIZER = "tokenizer.json"
_TOKEN_LISTS = ("tokenizer_config.json", "added_tokens.json")


class Checkpoint:
    """A hub name, with an optional `@revision`, or a folder. Making one fetches and checks its files, the weights last.

    Attributes:
        pieces: Its tokeniser, as a serialised sentencepiece model.
        files: All that were read.
    """

    def __init__(self, name: str, is_known: bool = False) -> None:
        """A known one was checked when a model was trained on it. From the cache, it then needs no network."""
        self._source = open_source(name)
        self._given, self.name = name, self._source.name
        self.files: list[Path] = []
        with damage_to(path := self._require("config.json")):
            config = read_json(path)
            for fault in t5.faults(config):
                raise self._has(fault)
            self.shape, self._special_ids = t5.shape_of(config), t5.special_ids(config)
        self._read_pieces()
        if not (is_known or name in t5.PINNED):
            self._refuse_added_tokens()
        self._shards = self._find_weights()
        self._check_tensors()

    @cached_property
    def revision(self) -> str:
        return self._source.revision(self._shards)

    def _has(self, fault: str) -> ModelError:
        return ModelError(f"{self._given} has {fault}")

    def _fetch(self, file: str, others: Sequence[str] = ()) -> Path | None:
        if path := self._source.fetch(file, others):
            self.files.append(path)
        return path

    def _require(self, file: str) -> Path:
        if path := self._fetch(file):
            return path
        raise self._has(f"no {file}")

    def _read_pieces(self) -> None:
        path = self._fetch(t5.PIECES_NAME, [_TOKENIZER]) or self._fetch(_TOKENIZER)
        if not path:
            raise self._has(f"neither {t5.PIECES_NAME} nor {_TOKENIZER}")
        with damage_to(path):
            values = read_json(path) if path.name == _TOKENIZER else None
            try:
                self.pieces = from_tokenizer_json(values) if values else path.read_bytes()
            except ValueError as error:
                raise self._has(f"{error}, which is not supported") from None
            self.processor = sentencepiece.SentencePieceProcessor(model_proto=self.pieces)

    def _refuse_added_tokens(self) -> None:
        for name in (_TOKENIZER, *_TOKEN_LISTS):
            if path := self._fetch(name, [_WEIGHTS, _INDEX]):
                with damage_to(path):
                    added = list(added_tokens([(name, read_json(path))], len(self.processor)))
                if added:
                    raise self._has(f"added tokens ({' '.join(added)[:60]}) in {name}, which are not supported")

    def _find_weights(self) -> list[Path]:
        if path := self._fetch(_WEIGHTS, [_INDEX]):
            return [path]
        if path := self._fetch(_INDEX):
            with damage_to(path):
                names = sorted({Path(name).name for name in read_json(path)["weight_map"].values()})
            return [self._require(name) for name in names]
        if any(map(self._source.has, _PICKLES)):
            raise self._has(
                f"only pickled weights ({_PICKLES[0]}), which can run code and are not read; "
                "save them as safetensors with transformers' save_pretrained"
            )
        raise self._has(f"no {_WEIGHTS}")

    def _check_tensors(self) -> None:
        from safetensors import safe_open

        names: set[str] = set()
        for shard in self._shards:
            with damage_to(shard), safe_open(shard, "numpy") as file:
                names.update(file.keys())
        missing = [name for name in t5.weight_names(self.shape) if name not in names]
        if missing or names.isdisjoint(t5.EMBEDDINGS):
            raise ModelError(f"the weights of {self._given} lack {(missing or t5.EMBEDDINGS)[0]}")
        if t5.OUTPUT in names:  # whatever the config says, as in transformers 5
            tables = dict(self._tensors({t5.OUTPUT, min(names.intersection(t5.EMBEDDINGS), key=t5.EMBEDDINGS.index)}))
            self.shape = replace(self.shape, ties_output=np.array_equal(tables.pop(t5.OUTPUT), tables.popitem()[1]))

    def _tensors(self, names: Collection[str]) -> Iterator[tuple[str, np.ndarray]]:
        """Mapped in place, once safetensors has checked the files. Its own readers copy, or know no bfloat16."""
        for shard in self._shards:
            with damage_to(shard):
                content = np.asarray(np.memmap(shard, np.uint8, "r"))
                start = 8 + int(content[:8].view("<u8")[0])
                for name, tensor in json.loads(content[8:start].tobytes()).items():
                    if name in names:
                        data = content[start:][slice(*tensor["data_offsets"])]
                        yield name, _to_float32(data, tensor["dtype"]).reshape(tensor["shape"])

    def weights(self, tokens: Sequence[str | None]) -> Iterator[tuple[str, np.ndarray]]:
        """Each parameter under our name, with a row for each of `tokens`, of which the first are Sockeye's symbols."""
        tables = dict.fromkeys(t5.EMBEDDINGS, f"{C.SHARED_EMBEDDING_PREFIX}weight")
        if not self.shape.ties_output:
            tables[t5.OUTPUT] = f"{C.DEFAULT_OUTPUT_LAYER_PREFIX}weight"
        names = t5.weight_names(self.shape) | tables
        for name, array in self._tensors(names):
            yield names[name], self._rows(array, tokens) if name in tables else array

    def _rows(self, table: np.ndarray, tokens: Sequence[str | None]) -> np.ndarray:
        """A token that the checkpoint lacks gets a fresh one."""
        (pad, start, end), unknown = self._special_ids, self.processor.unk_id()
        rows = np.array([self.processor.piece_to_id(token or "") for token in tokens])
        is_new = rows == unknown
        rows[: len(C.VOCAB_SYMBOLS)], is_new[: len(C.VOCAB_SYMBOLS)] = (pad, unknown, start, end), False
        if rows.max() >= len(table):
            raise self._has(f"embeddings for {len(table)} tokens, but a token with the id {rows.max()}")
        result = table[rows]
        result[is_new] = np.random.default_rng(0).normal(table.mean(0), table.std(0), result[is_new].shape)
        return result


def _to_float32(data: np.ndarray, kind: str) -> np.ndarray:
    if kind == "BF16":  # the upper half of a float32, which NumPy has no type for
        return (data.view("<u2").astype(np.uint32) << 16).view(np.float32)
    return data.view({"F16": "<f2", "F32": "<f4", "F64": "<f8"}[kind]).astype(np.float32, copy=False)
