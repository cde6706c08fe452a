"""What a model's training data shows of how it writes about triples."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..values.finder import Fit, find_mentions
from ..values.forms import PARTIAL_FORMS
from ..values.terms import LATIN, TRANSLATED, Term
from ..values.words import WORD, looks_english

# A kind of label is unspelled if the texts write out less than this share of it. The first of each kind decide.
_LEAST_SPELLED, _FEWEST_LABELS, _ENOUGH_LABELS = 0.25, 5, 20_000
_FEWEST_USES = 10  # texts, from which a model can learn to say a predicate
_MOST_FACTS = 4


@dataclass(frozen=True)
class CorpusStatistics:
    """The fields are part of the model format."""

    unspelled: Sequence[str] = ()  # the kinds of label that it translates, or leaves out
    is_english: bool = True
    most_facts: int = _MOST_FACTS  # in a graph that it may be given whole
    predicates: Sequence[str] = ()  # those that it has learned to say
    lexicalizations: Mapping[str, str] = field(default_factory=dict)  # the words before a predicate's values
    kinds: Sequence[str] = ()  # what its corpus calls its subjects as a rule, as a catalogue may each "a novel"
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # how it writes the labels that it translates
    house_words: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by predicate; those of "" go with any

    @classmethod
    def guessed(cls, tokens: Sequence[str], is_pretrained: bool = False) -> "CorpusStatistics":
        """From the target vocabulary, by frequency, of a model whose training did not measure them."""
        kinds = Counter(Term(token).kind for token in tokens if any(map(str.isalpha, token)))
        if kinds[LATIN] < 2 / 3 * kinds.total():  # it has learned to translate English labels
            return cls(TRANSLATED, is_english=False)
        is_english = "the" in [token.lstrip("▁").lower() for token in tokens[:100]]
        # No predicate is known to be learned, so English drafts are judged strictly, and larger ones seldom pass.
        return cls(is_english=is_english, most_facts=2 if is_english and not is_pretrained else _MOST_FACTS)


class StatisticsCounter:
    def __init__(self) -> None:
        self._given: Counter[str] = Counter()
        self._spelled: Counter[str] = Counter()
        self._predicates: Counter[str] = Counter()
        self._is_english: Counter[bool] = Counter()
        self._most_facts = 0

    def add(self, terms: Sequence[Term], predicates: Sequence[str], text: str) -> None:
        terms = [term for term in terms if self._given[term.kind] < _ENOUGH_LABELS]
        mentions = find_mentions(text, terms) if terms else ()
        whole = {m.term for m in mentions if m.form not in PARTIAL_FORMS and m.fit != Fit.DAMAGED}
        self._given.update(term.kind for term in terms)
        self._spelled.update(terms[index].kind for index in whole)
        self._predicates.update(set(predicates))
        self._is_english[looks_english(WORD.findall(text))] += 1
        self._most_facts = max(self._most_facts, len(predicates))

    def added_to(self, base: CorpusStatistics) -> CorpusStatistics:
        """Where this corpus has too little to tell, what was found for the `base` model still holds."""
        if not self._most_facts:
            return base
        measured = {kind for kind, count in self._given.items() if count >= _FEWEST_LABELS}
        unspelled = {kind for kind in measured if self._spelled[kind] < _LEAST_SPELLED * self._given[kind]}
        predicates = {predicate for predicate, count in self._predicates.items() if count >= _FEWEST_USES}
        return replace(
            base,
            unspelled=sorted(unspelled | set(base.unspelled) - measured),
            is_english=2 * self._is_english[True] > self._is_english[False] and LATIN not in unspelled,
            most_facts=min(self._most_facts, 10),
            predicates=sorted(predicates.union(base.predicates)),
        )
