"""--placeholders: each label gets a token of its own, which the decoder writes in the place of its spelling.

    graph    <entity 0> Alan Martin (footballer)   <relation 0> birth date   <entity 1> 1932-03-15
    target   <entity 0> was born on <as day first> <entity 1> .

The label's pieces stay in the graph as a hint, and a mention that is no known form of a label stays as words.
The tokens hold a space, so that no word of a text can be taken for one.
"""

import re
from collections.abc import Collection, Container, Iterator, Sequence

from ..values.finder import Fit, find_mentions, shared_parts
from ..values.forms import FORMS, PARTIAL_FORMS, USUAL, forms, is_faithful, spelling
from ..values.terms import AMOUNT, DATE, Term
from .pipeline import Example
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
        self.terms: dict[str, Term] = {}
        numbers: dict[str, dict[Term, int]] = {kind: {} for kind in KINDS}
        nodes = [node for node in range(len(example.nodes)) if not is_syntax(example, node)]
        for node in sorted(nodes, key=lambda n: (n in example.markers, example.positions[n], example.term(n))):
            kind, term = RELATION if node in example.markers else ENTITY, example.term(node)
            token = slot_token(kind, numbers[kind].setdefault(term, len(numbers[kind])))
            if vocabulary is None or token in vocabulary:
                self.of_node[node], self.terms[token] = token, term
        self.needed = {kind: len(numbers[kind]) for kind in KINDS}

    @property
    def labels(self) -> dict[str, str]:
        return {token: term.label for token, term in self.terms.items()}

    def cut_out(self, text: str, verbatim: bool = False) -> tuple[str, list[list[str]]]:
        """The text with a GAP for each mention, and the tokens that fill each gap."""
        tokens = list(self.terms)
        parts, fillers, end = [], [], 0
        is_plain = GAP not in text and WORD_START not in text
        for mention in find_mentions(text, list(self.terms.values())) if is_plain else ():
            is_same = mention.fit == Fit.EXACT and mention.form == USUAL
            if mention.fit > Fit.LOOSE or (verbatim and not is_same):
                continue
            parts += [text[end : mention.start], GAP]
            form = [] if mention.form == USUAL else [f"<as {mention.form}>"]
            fillers.append([*form, tokens[mention.term]])
            end = mention.end
        return "".join(parts) + text[end:], fillers

    def spell(self, tokens: Sequence[str], unspelled: Collection[str] = ()) -> Iterator[tuple[int, str, bool | None]]:
        """For each token that gives text: its index, the text, and for a label whether a space comes before it."""
        form, is_spaced, previous = USUAL, True, ""
        written: set[str] = set()
        for index, token in enumerate(tokens):
            if token == ATTACHED:
                is_spaced = False
                continue
            if token in _FORM_TOKENS:
                form = _FORM_TOKENS[token]
                continue
            if token in self.terms:
                previous = self._spelling(self.terms[token], form, token in written, unspelled)
                written.add(token)
                yield index, previous, is_spaced
            elif not _SLOT.fullmatch(token):
                if not (token == "." and previous.endswith(".")):  # "A.F.C." ends a sentence too
                    yield index, token, None
                previous = ""
            form, is_spaced = USUAL, True

    def _spelling(self, term: Term, form: str, is_repeated: bool, unspelled: Collection[str]) -> str:
        """A part serves for a name that it can only mean. Those of dates and amounts are completed with the text."""
        if form not in PARTIAL_FORMS or form not in forms(term):
            return spelling(term, form)
        part, kind = forms(term)[form], term.kind
        if kind in (DATE, AMOUNT) or kind in unspelled:
            return part
        is_enough = is_faithful(term, form) or (is_repeated and term.may_tidy)
        return part if is_enough and part not in shared_parts(list(self.terms.values())) else spelling(term)
