"""Values that are in the text, but hang on the wrong word: swapped, reversed, or said of another thing."""

import re
from collections import Counter, defaultdict

from ...graphs.graph import Graph
from ...values.finder import Mention
from ...values.terms import AMOUNT, DATE, NUMBER, Term
from ...values.words import WORD
from ..english.lexicon import FUNCTION_WORDS, cues, is_locative, licensed, stem
from .tagging import TaggedText

_SORTS = ("type", "variation", "spouse", "sibling", "partner", "married")  # S may be the spouse of O, or a type of it
_DIRECTED = re.compile(r"\w+ed|.+ (?:by|of)")
_ROLE = re.compile(r"(?:er|or|architect|organi[sz]ation)$")
_ASIDE = re.compile(r"(?:,| \()(?: ?(?:the|its|an?|who|which|is|was) )* ?")  # "Ola, who is the mayor"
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
        self._owners = Counter(root for predicate in self.values_of for root in licensed([predicate]))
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
        for cue, ways in cues(predicate).items():
            for way in (way for way in ways if self._owners[way] == 1):
                for word, _ in self.tagged.uses_of(way):
                    is_sure = way == stem(cue) and cue not in FUNCTION_WORDS and not is_locative(predicate)
                    for mention, is_clear in self._spoken_of(word, predicate):
                        claims[mention] = claims.get(mention, False) or (is_sure and is_clear)
        return claims

    def _spoken_of(self, word: re.Match[str], predicate: str) -> list[tuple[Mention, bool]]:
        """A noun is about the number before it, a preposition about what follows, and others about their clause."""
        tagged, text, subjects = self.tagged, self.tagged.text, self.subjects_of[predicate]
        (start, end), sides = tagged.clause_at(word.start()), tagged.around(word.start())
        before, after = (next((m for m in side if m.term not in subjects), None) for side in sides)
        if word[0].lower() in FUNCTION_WORDS:
            return [(after, False)] if after and text[word.end() : after.start] in (" ", " the ") else []
        if before and before.start >= start and (between := self._after_number(before, word)) is not None:
            return [(before, not between)]
        claims = []
        if before and (
            before.start >= start or _ASIDE.fullmatch(text, before.end, word.start()) or not after or after.start >= end
        ):
            claims.append((before, False))
        if after and after.start < end:
            is_beyond = sides[1][0].term in subjects and _WHERE.search(tagged.leading_to(after)[1])  # of Ur in Iraq
            is_anaphor = text[: after.start].endswith(("the ", "The ", "this ")) and text[after.start].islower()
            claims.append((after, not (is_beyond or is_anaphor)))
        return claims

    def _after_number(self, mention: Mention, word: re.Match[str]) -> list[str] | None:
        """The words between a number and the noun that it counts. None if it counts no such noun."""
        between = WORD.findall(self.tagged.text, mention.end, word.start())
        is_close = len(between) <= 2 and FUNCTION_WORDS.isdisjoint(between)
        return between if is_close and self.tagged.terms[mention.term].type == NUMBER else None

    def _rival(self, predicate: str, object_: int) -> str | None:
        """A like value, if the predicate's words never speak of its own: surely so, or while another's words do."""
        claims, terms = self._claims[predicate], self.graph.terms
        if not self.tagged.right.get(object_) or any(m.term in self.values_of[predicate] for m in claims):
            return None
        for mention, is_sure in claims.items():
            if mention.term in self._values and _are_alike(terms[mention.term], terms[object_]):
                others = (
                    its_claims for other, its_claims in self._claims.items() if mention.term in self.values_of[other]
                )
                is_mutual = any({m.term for m in rival_claims} == {object_} for rival_claims in others)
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

    def _follows_its_value(self, subject: int, predicate: str, object_: int) -> bool:
        """Whether a predicate with a direction, such as `owned by`, leads from the value to the subject."""
        if not _DIRECTED.fullmatch(predicate) or any(word in _SORTS for word in predicate.split()):
            return False
        link = rf"(?: is| was)?(?: an?| the)? {re.escape(predicate)} (?:the )?"
        leading = map(self.tagged.leading_to, self.tagged.right.get(subject, ()))
        return any(before and before.term == object_ and re.fullmatch(link, words) for before, words in leading)

    def _is_reversed(self, subject: int, predicate: str, object_: int) -> bool:
        """As in "S is the mayor of O", "the mayor of O is S" and "S owns O", for the predicates mayor and owner."""
        tagged, noun = self.tagged, predicate.removesuffix(" name")
        if self._follows_its_value(subject, predicate, object_):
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
            if _owns_the_subject(noun, leading, following):
                return True
        return False


def _owns_the_subject(noun: str, leading: str, following: str) -> bool:
    """As in "O is owned by S", "the owner of O is S" and "O's owner is S". The words stand before and after O."""
    passive = re.fullmatch(r" (?:is|was) (\w+) by (?:the )?", following)
    if passive and _ROLE.search(noun) and stem(passive[1]) in licensed([noun]):
        return True
    if following == " is " and re.search(rf"\bthe {noun} of (?:the )?$", leading, re.IGNORECASE):
        return True
    return bool(re.fullmatch(rf"['’]s? {noun} (?:is|are|was) (?:the )?", following)) and not noun.endswith(_SORTS)
