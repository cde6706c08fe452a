"""What a text's writer may do, beyond saying the graph's labels as they are."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ...codec.statistics import CorpusStatistics
from ...graphs.graph import Graph
from ...values.terms import AMOUNT, BOOLEAN, DATE, LATIN, NAMELESS, NUMBER, TRANSLATED, Term, script_of
from ...values.words import WORD


@dataclass(frozen=True)
class Conventions:
    """
    Attributes:
        translated: The kinds of label that it does not spell.
        names: Other ways in which it writes a label. A translated name with an empty list has no settled way.
        words: The words and phrases that its style adds.
        is_strict: Whether a name must be whole. Otherwise "Italian" names Italy, and most words of a name stand for it.
    """

    translated: Collection[str] = ()
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    words: Collection[str] = ()
    is_strict: bool = False

    @classmethod
    def of(cls, statistics: CorpusStatistics, graph: Graph, is_strict: bool = False) -> "Conventions":
        """The conventions of a model's corpus. English has no word for a boolean, but states it by its predicate."""
        translated = [kind for kind in statistics.unspelled if kind != BOOLEAN or not statistics.is_english]
        predicates = {"", *(predicate for _, _, predicate in graph.edges)}
        words = {word for predicate in predicates for word in statistics.house_words.get(predicate, ())}
        return cls(translated, statistics.names, words, is_strict)

    def has_translation(self, term: Term) -> bool:
        """Whether it is a translated name that can be looked for: as it was learned, or else by its sound."""
        if term.kind not in self.translated or not term.is_words or term.truth is not None or not self.names:
            return False
        return bool(self.names[term.label]) if term.label in self.names else not term.label.islower()

    def can_check(self, term: Term) -> bool:
        is_spelled = term.kind not in self.translated or term.kind in (DATE, AMOUNT, NUMBER)
        return term.type != NAMELESS and (is_spelled or self.has_translation(term))


PLAIN = Conventions()


def translated_in(text: str, graph: Graph) -> list[str]:
    """A text whose own words are in another script has translated any English labels."""
    copied = set(WORD.findall(" ".join([*graph.nodes, *(predicate for _, _, predicate in graph.edges)])))
    kinds = [script_of(word) == LATIN for word in WORD.findall(text) if word.isalpha() and word not in copied]
    return list(TRANSLATED) if 2 * sum(kinds) < len(kinds) else []
