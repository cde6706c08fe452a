"""A checkpoint's config, tokeniser and weights, under our names."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from sockeye import constants as C

from ..errors import ModelError, SockeyeGraphError
from ..system.files import damage_to, read_json
from .architectures import ARCHITECTURES, weight_names
from .sources import INDEX, WEIGHTS, Files
from .t5 import PINNED, T5

_PICKLES = ("pytorch_model.bin", "pytorch_model.bin.index.json")
_EMBEDDINGS = ("shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight")
_OUTPUT, _OUTPUT_BIAS = "lm_head.weight", "final_logits_bias"
_NEVER = -1e4  # a logit's bias


def architecture_of(name: str) -> str | None:
    """A checkpoint's `model_type`, from its config alone. If None, `Checkpoint` gives the cause."""
    with suppress(SockeyeGraphError, ValueError, KeyError, TypeError):
        kind = T5 if name in PINNED else read_json(Files(name).require("config.json"))["model_type"]
        return kind if kind in ARCHITECTURES else None
    return None


class Checkpoint:
    """A hub name, with an optional `@revision`, or a folder. Making one fetches and checks its files, the weights last.

    Attributes:
        architecture: Its `model_type`.
        files: All that were read.
    """

    def __init__(self, name: str, is_known: bool = False) -> None:
        """A known one was checked when a model was trained on it. From the cache, it then needs no network."""
        self._files = files = Files(name, is_known or name in PINNED)
        self.name, self.files = files.source.name, files.fetched
        with damage_to(path := files.require("config.json")):
            config = read_json(path)
            self.architecture = config.get("model_type")
            if not (row := ARCHITECTURES.get(self.architecture)):
                raise files.fault(
                    f"the architecture {self.architecture}; only {' and '.join(ARCHITECTURES)} are supported"
                )
            for fault in row.faults(config):
                raise files.fault(fault)
            self.shape, self._special_ids = row.shape_of(config), row.special_ids(config)
        self.pieces = row.read_pieces(files)
        self._shards = self._find_weights()
        self._check_tensors()

    @cached_property
    def revision(self) -> str:
        return self._files.source.revision(self._shards)

    def _find_weights(self) -> list[Path]:
        if path := self._files.fetch(WEIGHTS, [INDEX]):
            return [path]
        if path := self._files.fetch(INDEX):
            with damage_to(path):
                names = sorted({Path(name).name for name in read_json(path)["weight_map"].values()})
            return [self._files.require(name) for name in names]
        if any(map(self._files.source.has, _PICKLES)):
            raise self._files.fault(
                f"only pickled weights ({_PICKLES[0]}), which can run code and are not read; "
                "save them as safetensors with transformers' save_pretrained"
            )
        raise self._files.fault(f"no {WEIGHTS}")

    def _check_tensors(self) -> None:
        from safetensors import safe_open

        names: set[str] = set()
        for shard in self._shards:
            with damage_to(shard), safe_open(shard, "numpy") as file:
                names.update(name.removeprefix("model.") for name in file.keys())  # noqa: SIM118
        missing = [name for name in weight_names(self.shape) if name not in names]
        if missing or names.isdisjoint(_EMBEDDINGS):
            raise ModelError(f"the weights of {self._files.given} lack {(missing or _EMBEDDINGS)[0]}")
        if _OUTPUT in names:  # whatever the config says, as in transformers 5
            tables = dict(self._tensors({_OUTPUT, min(names.intersection(_EMBEDDINGS), key=_EMBEDDINGS.index)}))
            self.shape = replace(self.shape, ties_output=np.array_equal(tables.pop(_OUTPUT), tables.popitem()[1]))

    def _tensors(self, names: Collection[str]) -> Iterator[tuple[str, np.ndarray]]:
        """Mapped in place, once safetensors has checked the files. Its own readers copy, or know no bfloat16."""
        for shard in self._shards:
            with damage_to(shard):
                content = np.asarray(np.memmap(shard, np.uint8, "r"))
                start = 8 + int(content[:8].view("<u8")[0])
                for name, tensor in json.loads(content[8:start].tobytes()).items():
                    if (name := name.removeprefix("model.")) in names:
                        data = content[start:][slice(*tensor["data_offsets"])]
                        yield name, _to_float32(data, tensor["dtype"]).reshape(tensor["shape"])

    def weights(self, tokens: Sequence[str | None]) -> Iterator[tuple[str, np.ndarray]]:
        """Each parameter under our name, with a row for each of `tokens`, of which the first are Sockeye's symbols."""
        tables = dict.fromkeys(_EMBEDDINGS, f"{C.SHARED_EMBEDDING_PREFIX}weight")
        if not self.shape.ties_output:
            tables[_OUTPUT] = f"{C.DEFAULT_OUTPUT_LAYER_PREFIX}weight"
        names, ids = weight_names(self.shape) | tables, self._ids(tokens)
        for name, array in self._tensors(names):
            yield names[name], self._rows(array, ids) if name in tables else array
        yield f"{C.DEFAULT_OUTPUT_LAYER_PREFIX}bias", self._output_bias(ids)

    def _ids(self, tokens: Sequence[str | None]) -> np.ndarray:
        """The checkpoint's id of each token, or -1."""
        pad, start, end = self._special_ids
        others = (self.pieces.ids.get(token or "", -1) for token in tokens[len(C.VOCAB_SYMBOLS) :])
        return np.array([pad, self.pieces.unknown, start, end, *others])

    def _rows(self, table: np.ndarray, ids: np.ndarray) -> np.ndarray:
        """A token that the checkpoint lacks gets a fresh one."""
        if ids.max() >= len(table):
            raise self._files.fault(f"embeddings for {len(table)} tokens, but a token with the id {ids.max()}")
        rows = table[ids]
        rows[ids < 0] = np.random.default_rng(0).normal(table.mean(0), table.std(0), rows[ids < 0].shape)
        return rows

    def _output_bias(self, ids: np.ndarray) -> np.ndarray:
        """Where the decoder starts from the id that ends a text, Sockeye's <s> must not share the chance of ending."""
        bias, (_, start, end) = np.zeros(len(ids), np.float32), self._special_ids
        for _, saved in self._tensors({_OUTPUT_BIAS}):
            bias[ids >= 0] = saved.ravel()[ids[ids >= 0]]
        if start == end:
            bias[C.VOCAB_SYMBOLS.index(C.BOS_SYMBOL)] = _NEVER
        return bias


def _to_float32(data: np.ndarray, kind: str) -> np.ndarray:
    if kind == "BF16":  # the upper half of a float32, which NumPy has no type for
        return (data.view("<u2").astype(np.uint32) << 16).view(np.float32)
    return data.view({"F16": "<f2", "F32": "<f4", "F64": "<f8"}[kind]).astype(np.float32, copy=False)
