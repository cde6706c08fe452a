"""A checkpoint's tokeniser as a sentencepiece model, from either of the files that transformers saves."""

import base64
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_SENTINEL = re.compile(r"<extra_id_[0-9]+>")
_BYTE = re.compile(r"<0x[0-9A-F]{2}>")
_SPACES = re.compile(r"(?: |\\s)(?:[+]|\{[0-9,]+\})?")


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
