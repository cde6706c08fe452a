"""The check of meaning in the other direction: sentences with words of their own that the facts do not entail."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...graphs.graph import Graph
from ...values.units import unit_named
from ...values.words import WORD, word_list, word_table
from ..english.lexicon import FUNCTION_WORDS, licensed, stem
from ..results import Span, Verdict
from ..wording.statements import state
from .additions import merged, plain
from .entailment import Judge, log_odds
from .tagging import TaggedText

_MOST_FACTS = 12  # of a premise
# A sentence is unsupported if WEIGHT * log(its new words) exceeds T5's log odds by more than the threshold.
WEIGHT, THRESHOLD = 1.5, 2.0


class Suspect(NamedTuple):
    """A sentence with words that the facts lack."""

    words: Sequence[Span]
    premise: str
    sentence: str

    def suspicion(self, chance: float) -> float:
        return WEIGHT * math.log(len(self.words)) - log_odds(chance)


def check_prose(
    graphs: Sequence[Graph], texts: Sequence[TaggedText], verdicts: Sequence[Verdict], judge: Judge
) -> list[Verdict]:
    by_text = [list(suspects(graph, tagged)) for graph, tagged in zip(graphs, texts, strict=True)]
    chances = iter(judge([(suspect.premise, suspect.sentence) for of_text in by_text for suspect in of_text]))
    results = []
    for verdict, of_verdict in zip(verdicts, by_text, strict=True):
        spans = [
            (suspect.words[0][0], suspect.words[-1][1])
            for suspect in of_verdict
            if suspect.suspicion(next(chances)) > THRESHOLD
        ]
        results.append(replace(verdict, unsupported_spans=merged(verdict.text, [*verdict.unsupported_spans, *spans])))
    return results


def suspects(graph: Graph, tagged: TaggedText) -> Iterator[Suspect]:
    """The premise is the facts stated plainly, first those whose values the sentence has."""
    predicates, terms = graph.predicates_by_subject(), graph.terms
    statements = [state(terms[a], predicate, [terms[b]], predicates[a]).text for a, b, predicate in graph.edges]
    result = _result(graph)
    by_sentence = _new_words(graph, tagged, [*statements, *result])
    edges_of: dict[int, list[int]] = {}
    for edge, (_, object_, _) in enumerate(graph.edges):
        edges_of.setdefault(object_, []).append(edge)
    for (start, end), words in by_sentence.items():
        stated = [edge for m in tagged.mentions_in(start, end) for edge in edges_of.get(m.term, ())]
        edges = list(dict.fromkeys([*stated, *range(min(len(statements), _MOST_FACTS))]))[:_MOST_FACTS]
        yield Suspect(words, " ".join([*result, *(statements[edge] for edge in edges)]), tagged.text[start:end])


def _new_words(graph: Graph, tagged: TaggedText, statements: Sequence[str]) -> dict[Span, list[Span]]:
    """For each sentence, its words that neither the graph nor its plain statements have."""
    implied = [word for term in graph.terms for word in word_table("implied").get(term.label.lower(), ())]
    given = [*statements, *graph.nodes, *graph.constraints, *tagged.conventions.words, *implied]
    known = licensed(predicate for _, _, predicate in graph.edges)
    known |= {stem(plain(word)) for word in WORD.findall(" ".join(given))}
    headers = WORD.findall(" ".join(predicate for _, _, predicate in graph.edges).lower())
    shortened = tuple(word for word in headers if len(word) > 2 and word not in FUNCTION_WORDS)  # `exp` for expectancy
    idle = FUNCTION_WORDS | word_list("light words")
    by_sentence: dict[Span, list[Span]] = {}
    for token in tagged.words:
        word = plain(token[0]).removesuffix("n't")
        is_known = word in idle or stem(word) in known or word.startswith(shortened)
        if len(word) > 2 and not is_known and not unit_named(word):
            by_sentence.setdefault(tagged.sentence_at(token.start()), []).append(token.span())
    return by_sentence


def _result(graph: Graph) -> list[str]:
    """What follows from two sides that each have a name and a score."""
    names, scores = {}, {}
    for _, node, predicate in graph.edges:
        words, term = set(predicate.lower().split()), graph.terms[node]
        for side in words & word_list("sides"):
            if term.is_words:
                names[side] = term.label
            elif term.label.isdecimal() and words & word_list("scores"):
                scores[side] = int(term.label)
    if len(scores) != 2 or scores.keys() != names.keys():
        return []
    (least, loser), (most, winner) = sorted((score, names[side]) for side, score in scores.items())
    if least == most:
        return [f"{winner} drew with {loser}.", f"{loser} drew with {winner}."]
    return [f"{winner} beat {loser}.", f"{winner} won.", f"{loser} lost to {winner}."]
