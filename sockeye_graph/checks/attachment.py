"""Values that are in the text, but hang on the wrong word: swapped, reversed, or said of another thing."""

import re
from collections import Counter, defaultdict

from ..english.lexicon import FUNCTION_WORDS, WORD, cues, is_locative, licensed, stem
from ..graph import Graph
from ..values.finder import Mention
from ..values.terms import AMOUNT, DATE, NUMBER, Term
from .tagging import TaggedText

_SORTS = ("type", "variation", "spouse", "sibling", "partner", "married")  # S may be the spouse of O, or a type of it
_DIRECTED = re.compile(r"\w+ed|.+ (?:by|of)")
_ROLE = re.compile(r"(?:er|or|architect|organi[sz]ation)$")
_WHERE = re.compile(r" (?:in|at) (?:the )?$")


def _are_alike(one: Term, other: Term) -> bool:
    return one.kind == other.kind and one.label.islower() == other.label.islower()


class Attachments:
    def __init__(self, graph: Graph, tagged: TaggedText) -> None:
        self.graph, self.tagged = graph, tagged
        self.values_of: dict[str, set[int]] = defaultdict(set)
        self.subjects_of: dict[str, set[int]] = defaultdict(set)
        for subject, object_, predicate in graph.edges:
            self.values_of[predicate].add(object_)
            self.subjects_of[predicate].add(subject)
        self._values = {object_ for _, object_, _ in graph.edges}
        self._owners = Counter(each for predicate in self.values_of for each in licensed([predicate]))
        self._claims = {predicate: self._claimed_by(predicate) for predicate in self.values_of}

    def fault(self, subject: int, predicate: str, object_: int) -> str | None:
        if self._is_reversed(subject, predicate, object_):
            return "the text seems to state it the other way round"
        if self.tagged.conventions.is_strict and (other := self._said_of_another(subject, object_)):
            return f"the text seems to say it of {other!r}"
        if other := self._rival(predicate, object_):
            return f"the text seems to give {other!r} as the {predicate}"
        return None

    def misplaced(self, predicate: str) -> Mention | None:
        """Another fact's number, of which this predicate's words surely speak, and its own do not."""
        for mention, is_sure in self._claims[predicate].items():
            owners = [other for other, values in self.values_of.items() if mention.term in values]
            is_claimed = any(mention in self._claims[owner] for owner in owners)
            if is_sure and owners and self.graph.terms[mention.term].type == NUMBER and not is_claimed:
                return mention
        return None

    def _claimed_by(self, predicate: str) -> dict[Mention, bool]:
        """The values that its words speak of, and whether one of these words is surely about that value."""
        claims: dict[Mention, bool] = {}
        for own, ways in cues(predicate).items():
            for way in (way for way in ways if self._owners[way] == 1):
                for word, _ in self.tagged.uses_of(way):
                    is_sure = way == stem(own) and own not in FUNCTION_WORDS and not is_locative(predicate)
                    for mention, is_clear in self._spoken_of(word, predicate):
                        claims[mention] = claims.get(mention, False) or is_sure and is_clear
        return claims

    def _spoken_of(self, word: re.Match[str], predicate: str) -> list[tuple[Mention, bool]]:
        """A noun is about the number before it, a preposition about what follows, and others about their clause."""
        tagged, text, subjects = self.tagged, self.tagged.text, self.subjects_of[predicate]
        (start, end), sides = tagged.clause_at(word.start()), tagged.around(word.start())
        before, after = (next((m for m in side if m.term not in subjects), None) for side in sides)
        if word[0].lower() in FUNCTION_WORDS:
            return [(after, False)] if after and text[word.end() : after.start] in (" ", " the ") else []
        if before and before.start >= start and tagged.terms[before.term].type == NUMBER:
            between = WORD.findall(text, before.end, word.start())
            if len(between) <= 2 and FUNCTION_WORDS.isdisjoint(between):
                return [(before, not between)]
        found = []
        is_aside = before and re.fullmatch(
            r"(?:,| \()(?: ?(?:the|its|an?|who|which|is|was) )* ?", text[before.end : word.start()]
        )
        if before and (before.start >= start or is_aside or not after or after.start >= end):
            found.append((before, False))
        if after and after.start < end:
            is_beyond = sides[1][0].term in subjects and _WHERE.search(tagged.leading_to(after)[1])  # of Ur in Iraq
            is_anaphor = text[: after.start].endswith(("the ", "The ", "this ")) and text[after.start].islower()
            found.append((after, not (is_beyond or is_anaphor)))
        return found

    def _rival(self, predicate: str, object_: int) -> str | None:
        """A like value, if the predicate's words never speak of its own: surely so, or while another's words do."""
        claims, terms = self._claims[predicate], self.graph.terms
        if not self.tagged.right.get(object_) or any(m.term in self.values_of[predicate] for m in claims):
            return None
        for mention, is_sure in claims.items():
            if mention.term in self._values and _are_alike(terms[mention.term], terms[object_]):
                others = (own for other, own in self._claims.items() if mention.term in self.values_of[other])
                is_mutual = any({m.term for m in own} == {object_} for own in others)
                if is_sure or is_mutual:
                    return terms[mention.term].label
        return None

    def _said_of_another(self, subject: int, object_: int) -> str | None:
        """In "Ur is led by Ola, a city", the city is Ola."""
        before = [self.tagged.leading_to(mention) for mention in self.tagged.right.get(object_, ())]
        others = [
            previous.term
            for previous, words in before
            if previous and previous.term != subject and re.fullmatch(", an? ", words)
        ]
        is_listed = any({object_, other} <= values for other in others for values in self.values_of.values())
        return self.graph.nodes[others[0]] if others and len(others) == len(before) and not is_listed else None

    def _is_reversed(self, subject: int, predicate: str, object_: int) -> bool:
        """As in "S is the mayor of O", "the mayor of O is S" and "S owns O", for the predicates mayor and owner."""
        tagged, noun = self.tagged, predicate.removesuffix(" name")
        if _DIRECTED.fullmatch(predicate) and not any(word in _SORTS for word in predicate.split()):
            between = [
                words
                for m in tagged.right.get(subject, ())
                for b, words in [tagged.leading_to(m)]
                if b and b.term == object_
            ]
            if any(
                re.fullmatch(rf"(?: is| was)?(?: an?| the)? {re.escape(predicate)} (?:the )?", words)
                for words in between
            ):
                return True
        if not WORD.fullmatch(noun.replace(" ", "")) or noun.split()[-1] in FUNCTION_WORDS or is_locative(noun):
            return False
        verb = f"|^ {stem(noun)}(?:at)?(?:e?s|ed) (?:the )?$" if noun.endswith(("er", "or")) else ""
        is_the = re.compile(rf" (?:is|was|are) (?:the |an? )?{noun} (?:of|in) (?:the )?${verb}", re.I)
        for mention in tagged.right.get(object_, ()):
            (previous, leading), after = tagged.leading_to(mention), tagged.around(mention.start)[1]
            if previous and previous.term == subject and "there" not in leading and is_the.search(leading):
                return self.graph.terms[object_].kind not in (NUMBER, AMOUNT, DATE) and not noun.endswith(_SORTS)
            following = tagged.text[mention.end : after[0].start] if after and after[0].term == subject else ""
            passive = re.fullmatch(r" (?:is|was) (\w+) by (?:the )?", following)  # O is owned by S
            if passive and _ROLE.search(noun) and stem(passive[1]) in licensed([noun]):
                return True
            is_of = re.search(rf"\bthe {noun} of (?:the )?$", leading, re.IGNORECASE)
            is_owned = re.fullmatch(rf"['’]s? {noun} (?:is|are|was) (?:the )?", following)
            if is_of and following == " is " or is_owned and not noun.endswith(_SORTS):
                return True
        return False
