"""The check of an AMR's text: its names, numbers, dates and negations. The rest of its meaning is not checked."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from decimal import Decimal
from functools import cached_property, partial
from itertools import chain

from ...graphs.amr import Amr
from ...values.finder import Text
from ...values.forms import MONTHS
from ...values.numerals import Numeral, numerals
from ...values.words import WORD, looks_english, word_list
from ..english.lexicon import FUNCTION_WORDS, stem
from ..english.places import is_of_place, other_names
from ..results import OMITTED, Fact, Span, Verdict
from .negation import negations

POLARITY = ":polarity"
_NUMBER = re.compile(r"-?([0-9]{1,30}(?:\.[0-9]{1,30})?)")
_SENSE = re.compile(r"-[0-9]{2,3}$")
_NOT_SAID = (":wiki", ":li", ":mode", ":polite", ":refer-number", ":refer-person")
_NOT_ONLY = re.compile(r"\bnot(?= only| just)", re.IGNORECASE)
_NEGATIVE_PREFIX = re.compile("un|non|dis|in|im|il|ir")
_TAG_START, _TAG_END = re.compile(r"(?:, \w+ ?(?:\w+ )?|\bor )$"), re.compile(r"(?: \w+)? ?\?")
_REACH = 4  # words, from a negation to what it negates


def check_amr(graph: Amr, text: str, allowed: Collection[str] = ()) -> Verdict:
    check = _Check(graph, text, allowed)
    denials, stray = check.negations()
    facts = [*check.names(), *check.numbers(), *denials]
    added = sorted([*check.added_numbers(), *stray])
    return Verdict(graph.origin.id if graph.origin else None, text, facts, added, added_values=added)


class _Check:
    def __init__(self, graph: Amr, text: str, allowed: Collection[str]) -> None:
        self.graph, self.text, self.allowed = graph, text, " ; ".join(allowed)
        self.words = list(WORD.finditer(text))
        self.numerals = list(numerals(text))
        self.concepts = [_SENSE.sub("", label) if "-" in label else label for label in graph.nodes]
        self.parents = {b: a for a, b, _ in reversed(graph.edges)}
        self.constants = [(a, b, role.lower()) for a, b, role in graph.edges if b in graph.constants]

    @cached_property
    def prepared(self) -> Text:
        return Text(self.text)

    @cached_property
    def is_english(self) -> bool:
        """AMR's concepts are English, so an English text has some of them."""
        words = [word[0].lower() for word in self.words]
        stems = (stem(concept) for node, concept in enumerate(self.concepts) if node not in self.graph.constants)
        is_latin = 2 * sum(word.isascii() for word in words) >= len(words)
        return is_latin and (len(words) < 4 or looks_english(words) or not set(stems).isdisjoint(map(stem, words)))

    def _fact(
        self, node: int, role: str, value: str, span: Span | None, reason: str = "", checked: bool = True
    ) -> Fact:
        fact = partial(Fact, self.graph.nodes[node], role, value, span and (0, len(self.text)), value_span=span)
        if span or not checked:
            return fact() if checked else fact(checks=())
        return fact(reason=reason or f"{value!r} is not in the text", score=0.0, finding=OMITTED, is_sure=True)

    def names(self) -> Iterator[Fact]:
        parts: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for a, b, role in self.constants:
            if self.concepts[a] == "name" and re.fullmatch(":op[0-9]{1,9}", role):
                parts[a].append((int(role[3:]), self.graph.nodes[b]))
        for node, numbered in parts.items():
            name = " ".join(part for _, part in sorted(numbered))
            span = self._name(name)
            yield self._fact(self.parents.get(node, node), ":name", name, span, checked=bool(span) or self.is_english)

    def _name(self, name: str) -> Span | None:
        """Whole, by another of its names, or with each of its words in some form."""
        for spelling in (name, *other_names(name)):
            for start, end, _ in chain(self.prepared.find(spelling), self.prepared.find(f"{spelling}s")):
                return start, end
        spans = []
        for wanted in (word for word in WORD.findall(name.lower()) if word not in FUNCTION_WORDS):
            akin = (
                w
                for w in self.words
                if (stem(w[0]) == stem(wanted) and not other_names(wanted)) or is_of_place(w[0], wanted)
            )
            if not (spelled := next(akin, None)):
                return None
            spans.append(spelled.span())
        return (min(spans)[0], max(spans)[1]) if spans else None

    def numbers(self) -> Iterator[Fact]:
        for a, b, role in self.constants:
            match = _NUMBER.fullmatch(label := self.graph.nodes[b])
            if match and role not in _NOT_SAID and self.concepts[a] != "name" and label != "-1":  # -1 is "the last"
                span = self._number(Decimal(match[1]), role)
                yield self._fact(a, role, label, span, checked=bool(span) or self.is_english)

    def _number(self, value: Decimal, role: str) -> Span | None:
        if role == ":month" and value in range(1, 13):
            month = MONTHS[int(value) - 1].lower()
            for word in self.words:
                if len(word[0]) > 2 and month.startswith(word[0].lower()):
                    return word.span()
        for numeral in self.numerals:
            if value in numeral.values or (role in (":year", ":decade") and value % 100 in numeral.values):
                return numeral.start, numeral.end
            if role in (":year", ":month", ":day") and f"{int(value):02}" in self._packed_date(numeral):
                return numeral.start, numeral.end
        return None

    def _packed_date(self, numeral: Numeral) -> list[str]:
        """The parts of 20020915 or 020915."""
        digits = self.text[numeral.start : numeral.end]
        is_packed = len(digits) in (6, 8) and digits.isdecimal()
        return [digits[:-4], f"20{digits[:-4]}", f"19{digits[:-4]}", digits[-4:-2], digits[-2:]] if is_packed else []

    def added_numbers(self) -> Iterator[Span]:
        if not any(numeral.is_sure for numeral in self.numerals):
            return
        source = " ; ".join([*self.concepts, self.allowed])
        known = {value for numeral in numerals(source) for value in numeral.values}
        known |= {value % 100 for value in known if 1000 <= value <= 2100}
        known |= {value - 12 for value in known if 12 < value < 24 and ":" in source}  # hours
        has_date = "date-entity" in self.concepts
        for numeral in self.numerals if self.is_english else ():
            is_given = max(numeral.values) in known or (len(numeral.values) > 1 and min(numeral.values) in known)
            if numeral.is_sure and not is_given and not (has_date and self._packed_date(numeral)):
                yield numeral.start, numeral.end

    def negations(self) -> tuple[list[Fact], list[Span]]:
        """One word may negate all parts of an `and` or an `or`."""
        negated = [a for a, b, role in self.constants if role == POLARITY and self.graph.nodes[b] == "-"]
        plain = [negation.span() for negation in negations(self.text)]
        if not (negated or plain) or not self.is_english:
            return [self._fact(node, POLARITY, "-", None, checked=False) for node in negated], []
        labels = " ; ".join([*(concept for concept in self.concepts if concept != "amr-unknown"), self.allowed])
        in_labels = len(negations(labels.replace("-", " "), weak=True))
        free = sorted({negation.span() for negation in negations(self.text, weak=True) if self._is_negative(negation)})
        free += [m.span() for m in _NOT_ONLY.finditer(self.text)]
        facts = self._matched(negated, free)
        left = [span for span in free if span in plain and self.text[slice(*span)].lower() != "nor"]
        return facts, [span for span in left if not self._is_tag(span)][in_labels:]

    def _matched(self, negated: list[int], free: list[Span]) -> list[Fact]:
        """Finds a word for each negated node, and takes that out of `free`."""
        by_group: dict[int, Span] = {}
        facts = []
        for node in negated:
            parent = self.parents.get(node, node)
            group = parent if self.concepts[parent] in ("and", "or") else node
            span = self._affixed(node) or next((negation for negation in free if self._negates(negation, node)), None)
            span = span or by_group.get(group) or next(iter(free), None)
            if span:
                by_group[group], free[:] = span, [other for other in free if other != span]
            facts.append(self._fact(node, POLARITY, "-", span, "the text does not negate it"))
        return facts

    def _is_tag(self, negation: Span) -> bool:
        """The AMR of "It is late, isn't it?" has no polarity."""
        return bool(_TAG_END.match(self.text, negation[1]) and _TAG_START.search(self.text, 0, negation[0]))

    def _is_negative(self, word: re.Match[str]) -> bool:
        """A weak negation that is a concept of its own, as `fail-01` is, stands for no polarity."""
        return word[0].lower() in word_list("negations") or stem(word[0]) not in map(stem, self.concepts)

    def _affixed(self, node: int) -> Span | None:
        """As in "unkind" and "harmless", and in "invisible" for what is not possible."""
        root = stem(self.concepts[node].partition("-")[0])[:4]
        for token in self.words:
            word, prefix = token[0].lower(), _NEGATIVE_PREFIX.match(token[0].lower())
            is_prefixed = prefix and word.startswith(root, prefix.end()) and not word.startswith(root)
            is_impossible = prefix and root == "poss" and re.search("[ai]bl[ey]$", word)
            if is_prefixed or is_impossible or (word.startswith(root[:3]) and re.search("less(?:ly|ness)?$", word)):
                return token.span()
        return None

    def _negates(self, negation: Span, node: int) -> bool:
        """Whether the concept's word follows soon. If the text has other words for it, any word may follow."""
        root = stem(self.concepts[node].partition("-")[0])[:4]
        following = [word[0].lower() for word in self.words if word.start() >= negation[1]][:_REACH]
        is_spelled = any(word[0].lower().startswith(root) for word in self.words)
        return any(word.startswith(root) for word in following) if is_spelled else bool(following)
