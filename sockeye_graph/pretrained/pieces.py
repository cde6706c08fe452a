"""A checkpoint's tokeniser, from any of the files that transformers saves."""

import base64
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import sentencepiece

from ..system.files import damage_to, read_json
from .bart import START
from .sources import INDEX, WEIGHTS, Files
from .t5 import PIECES_NAME

_TOKENIZER = "tokenizer.json"
_SENTINEL = re.compile(r"<extra_id_[0-9]+>")
_BYTE = re.compile(r"<0x[0-9A-F]{2}>")
_SPACES = re.compile(r"(?: |\\s)(?:[+]|\{[0-9,]+\})?")


class Pieces(NamedTuple):
    model: bytes  # as a model folder keeps it
    ids: Mapping[str, int]
    unknown: int


def unigram(files: Files) -> Pieces:
    """T5's pieces, as a serialised sentencepiece model."""
    if not (path := files.fetch(PIECES_NAME, [_TOKENIZER]) or files.fetch(_TOKENIZER)):
        raise files.fault(f"neither {PIECES_NAME} nor {_TOKENIZER}")
    with damage_to(path):
        values = read_json(path) if path.name == _TOKENIZER else None
        try:
            model = from_tokenizer_json(values) if values else path.read_bytes()
        except ValueError as error:
            raise files.fault(f"{error}, which is not supported") from None
        processor = sentencepiece.SentencePieceProcessor(model_proto=model)
    for name in () if files.is_known else (_TOKENIZER, "tokenizer_config.json", "added_tokens.json"):
        if path := files.fetch(name, [WEIGHTS, INDEX]):
            with damage_to(path):
                added = list(added_tokens([(name, read_json(path))], len(processor)))
            if added:
                raise files.fault(f"added tokens ({' '.join(added)[:60]}) in {name}, which are not supported")
    names = processor.id_to_piece(list(range(len(processor))))
    return Pieces(model, {name: id for id, name in enumerate(names)}, processor.unk_id())


def byte_level(files: Files) -> Pieces:
    """BART's pieces and merges, as JSON. They spell any text, so tokens that were added to them are not needed."""
    path = files.fetch(_TOKENIZER, ["vocab.json"]) or files.require("vocab.json")
    with damage_to(path):
        if path.name == _TOKENIZER:
            values = read_json(path)
            if (
                values["model"].get("type", "BPE") != "BPE"
                or (values["pre_tokenizer"] or {}).get("type") != "ByteLevel"
            ):
                raise files.fault("a tokeniser that is no byte-level BPE, which is not supported")
            ids, merges = values["model"]["vocab"], values["model"]["merges"]
        else:
            lines = files.require("merges.txt").read_text(encoding="utf-8").split("\n")
            ids, merges = read_json(path), [line for line in lines if line and not line.startswith("#version")]
        pairs = [merge.split(" ") if isinstance(merge, str) else merge for merge in merges]
        special = {name: ids.pop(name) for name in ("<s>", "<pad>", "</s>", "<unk>")}
        ids.pop("<mask>", None)  # only pretraining uses it, and some fine-tuned checkpoints have no embedding for it
    model = json.dumps({"pieces": sorted(ids, key=ids.get), "merges": pairs}, ensure_ascii=False)
    return Pieces(model.encode(), {START: special["<s>"], **ids}, special["<unk>"])


def from_tokenizer_json(values: Mapping[str, Any]) -> bytes:
    """Raises ValueError, with the cause, for what sentencepiece would split otherwise."""
    from sentencepiece import sentencepiece_model_pb2

    model, proto = values["model"], getattr(sentencepiece_model_pb2, "ModelProto")()  # noqa: B009
    if model.get("type", "Unigram") != "Unigram":
        raise ValueError(f"a {model['type']} tokeniser, where T5 has a Unigram one")
    special = {token["content"] for token in values.get("added_tokens", ()) if token.get("special")}
    has_bytes = proto.trainer_spec.byte_fallback = bool(model.get("byte_fallback"))
    kinds = proto.SentencePiece
    for id, (piece, score) in enumerate(model["vocab"]):
        kind = (
            kinds.BYTE if has_bytes and _BYTE.fullmatch(piece) else kinds.CONTROL if piece in special else kinds.NORMAL
        )
        if not _SENTINEL.fullmatch(piece):  # they come last
            proto.pieces.add(piece=piece, score=score, type=kinds.UNKNOWN if id == model["unk_id"] else kind)
    normalizer = values.get("normalizer") or {"normalizers": []}
    for step in normalizer.get("normalizers", [normalizer]):
        if step["type"] == "Precompiled":
            proto.normalizer_spec.precompiled_charsmap = base64.b64decode(step["precompiled_charsmap"] or "")
        elif not _is_harmless(step):
            raise ValueError(f"a tokeniser with the normaliser {step['type']}")
    return proto.SerializeToString()


def _is_harmless(step: Mapping[str, Any]) -> bool:
    """Whether it changes only white space, which never reaches the tokeniser."""
    if step["type"] != "Replace":
        return step["type"] == "Strip"
    return step["content"] in (" ", "▁") and all(map(_SPACES.fullmatch, step["pattern"].values()))


def added_tokens(files: Iterable[tuple[str, Any]], num_pieces: int) -> Iterator[str]:
    """The tokens beyond sentencepiece's, other than T5's sentinels, from a tokeniser's JSON files by name."""
    for name, values in files:
        pairs = list(values.items()) if name == "added_tokens.json" else []
        pairs += [(token["content"], token["id"]) for token in values.get("added_tokens", ())]
        pairs += [(token["content"], int(id)) for id, token in values.get("added_tokens_decoder", {}).items()]
        yield from (token for token, id in pairs if id >= num_pieces and not _SENTINEL.fullmatch(token))
