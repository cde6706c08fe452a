"""T5 checkpoints in the Hugging Face layout: fetching them, and their weights under our names."""

import hashlib
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sockeye import constants as C

from ..codec.t5_pieces import T5Pieces
from ..codec.vocabulary import BOS, EOS, PAD, UNK, Vocabulary
from ..errors import ModelError, SetupError
from .info import Pretrained, T5Shape
from .storage import damage_to, read_json

_WEIGHTS, _INDEX = "model.safetensors", "model.safetensors.index.json"
_PICKLES = ("pytorch_model.bin", "pytorch_model.bin.index.json")
_EMBEDDINGS = ("shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight")
_SYMBOL_ROWS = {PAD: 0, UNK: 2, BOS: 0, EOS: 1}  # T5 starts its decoder with its padding
_ATTENTION = {"q": "query", "k": "key", "v": "value", "o": "output"}


class Checkpoint:
    """A hub name, with an optional `@revision`, or a folder. Making one fetches its files and checks them."""

    def __init__(self, name: str) -> None:
        try:
            import safetensors  # noqa: F401

            self._source = _Folder(name) if os.path.exists(name) or name.startswith(("/", ".", "~")) else _Hub(name)
        except ImportError:
            raise SetupError(
                "--pretrained needs the extra `pretrained`; install it with: pip install huggingface_hub safetensors"
            ) from None
        self.name = name
        with damage_to(path := self._require("config.json")):
            config = read_json(path)
            _check_architecture(name, config)
        self._shards = self._find_weights()
        with damage_to(path):
            shape = _shape(config, has_output="lm_head.weight" in self._tensors)
        self._check_tensors(shape)
        with damage_to(path := self._require(T5Pieces.file_name)):
            self.tokenizer = T5Pieces(path.read_bytes())
        self.pretrained = Pretrained(self._source.name, self._source.revision(self._shards), shape)

    @property
    def files(self) -> list[Path]:
        return [*self._shards, self._require("config.json"), self._require(T5Pieces.file_name)]

    def _require(self, file: str) -> Path:
        if path := self._source.fetch(file):
            return path
        raise ModelError(f"--pretrained: {self.name} has no {file}")

    def _find_weights(self) -> list[Path]:
        if path := self._source.fetch(_WEIGHTS):
            shards = [path]
        elif path := self._source.fetch(_INDEX):
            with damage_to(path):
                names = sorted({Path(name).name for name in read_json(path)["weight_map"].values()})
            shards = [self._require(name) for name in names]
        elif any(map(self._source.has, _PICKLES)):
            raise ModelError(
                f"--pretrained: {self.name} has only pickled weights ({_PICKLES[0]}), which can run code and are "
                "not read; save them as safetensors with transformers' save_pretrained"
            )
        else:
            raise ModelError(f"--pretrained: {self.name} has no {_WEIGHTS}")
        from safetensors import safe_open

        self._tensors: dict[str, list[int]] = {}
        for shard in shards:
            with damage_to(shard), safe_open(shard, "numpy") as file:
                self._tensors |= {name: file.get_slice(name).get_shape() for name in file.keys()}  # noqa: SIM118
        return shards

    def _check_tensors(self, shape: T5Shape) -> None:
        missing = [name for name in _renaming(shape) if name not in self._tensors]
        if missing or not any(name in self._tensors for name in _EMBEDDINGS):
            raise ModelError(f"--pretrained: the weights of {self.name} lack {(missing or _EMBEDDINGS)[0]}")

    def weights(self, vocabulary: Vocabulary) -> Iterator[tuple[str, np.ndarray]]:
        """Each parameter under our name. Rows follow the vocabulary; a token that T5 lacks gets a fresh one."""
        from safetensors import deserialize

        shape = self.pretrained.shape
        names = _renaming(shape) | dict.fromkeys(_EMBEDDINGS, f"{C.SHARED_EMBEDDING_PREFIX}weight")
        if not shape.ties_output:
            names["lm_head.weight"] = f"{C.DEFAULT_OUTPUT_LAYER_PREFIX}weight"
        for shard in self._shards:
            with damage_to(shard):
                tensors = deserialize(shard.read_bytes())
            while tensors:
                name, tensor = tensors.pop()
                if name in names:
                    with damage_to(shard):
                        array = _to_float32(tensor)
                        has_tokens = name in (*_EMBEDDINGS, "lm_head.weight")
                        array = self._rows(array, vocabulary) if has_tokens else array
                    yield names[name], array

    def _rows(self, table: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
        processor = self.tokenizer.processor
        rows = np.array([processor.piece_to_id(vocabulary.decode(id) or "") for id in range(len(vocabulary))])
        is_new = rows == processor.unk_id()
        for id, row in _SYMBOL_ROWS.items():
            rows[id], is_new[id] = row, False
        result = table[rows]
        result[is_new] = np.random.default_rng(0).normal(table.mean(0), table.std(0), result[is_new].shape)
        return result


class _Folder:
    def __init__(self, name: str) -> None:
        self.path = Path(name).expanduser()
        self.name = self.path.resolve().name
        if not self.path.is_dir():
            raise ModelError(f"--pretrained: {name} is no folder")

    def has(self, file: str) -> bool:
        return (self.path / file).is_file()

    def fetch(self, file: str) -> Path | None:
        return self.path / file if self.has(file) else None

    def revision(self, shards: list[Path]) -> str:
        digest = hashlib.sha256()
        for shard in shards:
            with shard.open("rb") as file:
                while block := file.read(1 << 20):
                    digest.update(block)
        return f"sha256:{digest.hexdigest()}"


class _Hub(_Folder):
    def __init__(self, name: str) -> None:
        import huggingface_hub

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # its retries would bury the one error
        self.hub = huggingface_hub
        self.name, _, revision = name.partition("@")
        self._commit = revision or None

    def has(self, file: str) -> bool:
        try:
            return bool(self.hub.file_exists(self.name, file, revision=self._commit))
        except Exception:  # this only chooses between two messages
            return False

    def fetch(self, file: str) -> Path | None:
        from huggingface_hub import errors

        try:
            path = Path(self.hub.hf_hub_download(self.name, file, revision=self._commit))
        except errors.LocalEntryNotFoundError as error:
            if file == _WEIGHTS and isinstance(
                self.hub.try_to_load_from_cache(self.name, _INDEX, revision=self._commit), str
            ):
                return None
            if isinstance(error.__cause__, errors.HfHubHTTPError):
                raise self._refused(error.__cause__) from None
            raise SetupError(
                f"--pretrained: {file} of {self.name} is not in the cache, and the hub cannot be reached (no network, "
                "or HF_HUB_OFFLINE is set); connect once, or name a folder with the model"
            ) from None
        except errors.EntryNotFoundError:
            return None
        except (errors.HfHubHTTPError, errors.HFValidationError) as error:
            raise self._refused(error) from None
        except Exception as error:  # its HTTP library has errors of its own
            raise SetupError(f"--pretrained: {file} of {self.name} could not be downloaded ({error})") from None
        self._commit = path.parent.name  # so that all files are of one revision
        return path

    def _refused(self, error: Any) -> ModelError:
        status = getattr(getattr(error, "response", None), "status_code", "no valid name")
        return ModelError(
            f"--pretrained: {self.name} is no folder, and the hub gives no such model or revision ({status}); "
            "check the name, such as google-t5/t5-small, or set HF_TOKEN for a private one"
        )

    def revision(self, shards: list[Path]) -> str:
        return str(self._commit)


def _check_architecture(name: str, config: dict[str, Any]) -> None:
    kind, activation = config.get("model_type"), config.get("feed_forward_proj", "relu")
    if kind != "t5":
        raise ModelError(f"--pretrained: {name} has the architecture {kind}; only T5 and flan-t5 are supported")
    if activation not in ("relu", "gated-gelu"):
        raise ModelError(
            f"--pretrained: {name} has the activation {activation}; only relu and gated-gelu are supported"
        )


def _shape(config: dict[str, Any], has_output: bool) -> T5Shape:
    is_tied = config.get("tie_word_embeddings", True)
    scales_output = config.get("scale_decoder_outputs", is_tied)  # transformers 5 tells the two apart by this alone
    return T5Shape(
        width=int(config["d_model"]),
        heads=int(config["num_heads"]),
        head_size=int(config["d_kv"]),
        feed_forward=int(config["d_ff"]),
        encoder_layers=int(config["num_layers"]),
        decoder_layers=int(config.get("num_decoder_layers") or config["num_layers"]),
        position_buckets=int(config.get("relative_attention_num_buckets", 32)),
        position_reach=int(config.get("relative_attention_max_distance", 128)),
        epsilon=float(config.get("layer_norm_epsilon", 1e-6)),
        is_gated=config.get("feed_forward_proj") == "gated-gelu",
        scales_output=bool(scales_output),
        ties_output=not has_output or bool(is_tied and scales_output),
    )


def _renaming(shape: T5Shape) -> dict[str, str]:
    """From the checkpoint's names to those of encoders/t5.py and decoders/t5.py."""
    inputs = {"wi_0": "gate", "wi_1": "inner"} if shape.is_gated else {"wi": "inner"}
    own, cross = ("self", "SelfAttention", _ATTENTION), ("cross", "EncDecAttention", _ATTENTION)
    feed = ("feed", "DenseReluDense", inputs | {"wo": "outer"})
    names = {}
    for stack, prefix, layers, parts in (
        ("encoder", "encoder_graph_", shape.encoder_layers, (own, feed)),
        ("decoder", "decoder_t5_", shape.decoder_layers, (own, cross, feed)),
    ):
        names[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"] = f"{prefix}position_weight"
        names[f"{stack}.final_layer_norm.weight"] = f"{prefix}final_gamma"
        for layer in range(layers):
            for index, (part, module, matrices) in enumerate(parts):
                theirs, ours = f"{stack}.block.{layer}.layer.{index}", f"{prefix}{layer}_{part}"
                names[f"{theirs}.layer_norm.weight"] = f"{ours}_gamma"
                names |= {f"{theirs}.{module}.{old}.weight": f"{ours}_{new}_weight" for old, new in matrices.items()}
    return names


def _to_float32(tensor: dict[str, Any]) -> np.ndarray:
    if tensor["dtype"] == "BF16":  # the upper half of a float32, which NumPy has no type for
        values = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
    else:
        values = np.frombuffer(tensor["data"], {"F16": "<f2", "F32": "<f4", "F64": "<f8"}[tensor["dtype"]])
    return values.astype(np.float32, copy=False).reshape(tensor["shape"])
