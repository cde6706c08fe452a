"""Token ids, in Sockeye's layout: its four symbols, the words by frequency, any filler, then any pointers."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from sockeye import constants as C

PAD, UNK, BOS, EOS = range(4)

_RESERVED = re.compile(r"\\*<(?:pad[0-9]*|unk|/?s|ptr[0-9]+)>")
_POINTER = re.compile(C.POINTER_PATTERN)


class Vocabulary:
    """Maps tokens to ids. A token that looks like one of Sockeye's symbols is stored behind a backslash."""

    def __init__(self, ids: Mapping[str, int]) -> None:
        self.ids = {token: id for token, id in ids.items() if not _POINTER.fullmatch(token)}
        self._tokens = sorted(self.ids, key=self.ids.__getitem__)
        if self._tokens[:4] != C.VOCAB_SYMBOLS or sorted(self.ids.values()) != list(range(len(self.ids))):
            raise ValueError(f"ids must count from 0, starting with {' '.join(C.VOCAB_SYMBOLS)}")

    @classmethod
    def build(
        cls,
        counts: Mapping[str, int],
        min_count: int,
        most: int,
        multiple_of: int | None,
        extra: Sequence[str] = (),
        base: "Vocabulary | None" = None,
    ) -> "Vocabulary":
        """The tokens of `base` under their old ids, then the frequent ones, then `extra`."""
        frequent = sorted((t for t in counts if counts[t] >= min_count), key=lambda token: (-counts[token], token))
        new = map(_escape, [*frequent[: most or None], *extra])
        tokens = list(dict.fromkeys([*(base._tokens if base else C.VOCAB_SYMBOLS), *new]))
        while multiple_of and len(tokens) % multiple_of:
            tokens.append(C.PAD_FORMAT % len(tokens))
        return cls({token: id for id, token in enumerate(tokens)})

    def __len__(self) -> int:
        return len(self.ids)

    def encode(self, tokens: Iterable[str]) -> list[int]:
        return [self.ids.get(_escape(token), UNK) for token in tokens]

    def decode(self, id: int) -> str | None:
        """The token, or None for one of Sockeye's symbols."""
        token = self._tokens[id]
        if not _RESERVED.fullmatch(token):
            return token
        return token[1:] if token[0] == "\\" else None

    def by_id(self) -> list[str | None]:
        return list(map(self.decode, range(len(self))))

    def first(self, count: int) -> "Vocabulary":
        return Vocabulary({token: id for id, token in enumerate(self._tokens[:count])})

    def tokens(self) -> list[str]:
        """All but Sockeye's symbols."""
        return [token for token in self.by_id() if token is not None]

    def with_pointers(self, count: int) -> dict[str, int]:
        """The ids as Sockeye wants them, with `count` pointers at the end."""
        return self.ids | {C.POINTER_FORMAT % index: len(self) + index for index in range(count)}


def edge_encoder(edge_types: Sequence[str]) -> Callable[[Iterable[str]], list[int]]:
    """Numbers edge types from 0. All unknown ones get the number after the last."""
    ids = {edge_type: id for id, edge_type in enumerate(edge_types)}
    return lambda labels: [ids.get(label, len(ids)) for label in labels]


def _escape(token: str) -> str:
    return "\\" + token if token.endswith(">") and _RESERVED.fullmatch(token) else token
