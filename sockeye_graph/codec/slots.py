"""--placeholders: each label gets a token of its own, which the decoder writes in the place of its spelling.

    graph    <entity 0> Alan Martin (footballer)   <relation 0> birth date   <entity 1> 1932-03-15
    target   <entity 0> was born on <as day first> <entity 1> .

The label's pieces stay in the graph as a hint, and a mention that is no known form of a label stays as words.
The tokens hold a space, so that no word of a text can be taken for one.
"""

import re
from collections.abc import Container, Iterator, Sequence

from ..transforms.pipeline import Example
from ..transforms.spellings import FORMS, USUAL, find_labels, spellings
from .tokenizers import GAP, WORD_START

ENTITY, RELATION = KINDS = "entity", "relation"
ATTACHED = "<no space>"
_FORM_TOKENS = {f"<as {form}>": form for form in FORMS if form != USUAL}
MODIFIERS = [ATTACHED, *_FORM_TOKENS]
_SLOT = re.compile(rf"<({ENTITY}|{RELATION}) [0-9]+>")
_SYNTAX = re.compile(r":\S+|<\w>|\W*")


def slot_token(kind: str, number: int) -> str:
    return f"<{kind} {number}>"


def known_slots(kind: str, vocabulary: Container[str]) -> list[str]:
    tokens: list[str] = []
    while slot_token(kind, len(tokens)) in vocabulary:
        tokens.append(slot_token(kind, len(tokens)))
    return tokens


def is_syntax(example: Example, node: int) -> bool:
    """Roles, tags and brackets are no words."""
    return node in example.markers and bool(_SYNTAX.fullmatch(example.nodes[node]))


class Slots:
    """One graph's placeholders. They are numbered by position and label, and so not by the order of a graph's file."""

    def __init__(self, example: Example, vocabulary: Container[str] | None = None) -> None:
        """Labels beyond the placeholders that `vocabulary` has get none."""
        self.of_node: dict[int, str] = {}
        self.labels: dict[str, str] = {}
        numbers: dict[str, dict[str, int]] = {kind: {} for kind in KINDS}
        nodes = [node for node in range(len(example.nodes)) if not is_syntax(example, node)]
        for node in sorted(nodes, key=lambda n: (n in example.markers, example.positions[n], example.nodes[n])):
            kind, label = RELATION if node in example.markers else ENTITY, example.nodes[node]
            token = slot_token(kind, numbers[kind].setdefault(label, len(numbers[kind])))
            if vocabulary is None or token in vocabulary:
                self.of_node[node], self.labels[token] = token, label
        self.needed = {kind: len(numbers[kind]) for kind in KINDS}

    def cut_out(self, text: str) -> tuple[str, list[list[str]]]:
        """The text with a GAP for each mention, and the tokens that fill each gap."""
        tokens = list(self.labels)
        parts, fillers, end = [], [], 0
        is_plain = GAP not in text and WORD_START not in text
        for mention in find_labels(text, list(self.labels.values())) if is_plain else ():
            parts += [text[end : mention.start], GAP]
            form = [] if mention.form == USUAL else [f"<as {mention.form}>"]
            fillers.append([*form, tokens[mention.label]])
            end = mention.end
        return "".join(parts) + text[end:], fillers

    def spell(self, tokens: Sequence[str]) -> Iterator[tuple[int, str, bool | None]]:
        """For each token that gives text: its index, the text, and for a label whether a space comes before it."""
        form, is_spaced, previous = USUAL, True, ""
        for index, token in enumerate(tokens):
            if token == ATTACHED:
                is_spaced = False
                continue
            if token in _FORM_TOKENS:
                form = _FORM_TOKENS[token]
                continue
            if token in self.labels:
                forms = spellings(self.labels[token])
                previous = forms.get(form, forms[USUAL])
                yield index, previous, is_spaced
            elif not _SLOT.fullmatch(token):
                if not (token == "." and previous.endswith(".")):  # "A.F.C." ends a sentence too
                    yield index, token, None
                previous = ""
            form, is_spaced = USUAL, True
