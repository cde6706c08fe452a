"""A model that writes a placeholder cannot know how it sounds, that it is 1, or that its date has a day."""

import re

from ...graphs.graph import Graph
from ...values.forms import MONTHS, spelling
from ..english.grammar import indefinite, is_plural, singular

_MONTH, _DAY = f"(?:{'|'.join(MONTHS)})", "[0-9]{1,2}(?:st|nd|rd|th)?"
_IN_A_DAY = re.compile(rf"\bin (?={_MONTH} {_DAY}, [0-9]|{_DAY} (?:of )?{_MONTH}|[0-9]{{4}}-[0-9]{{2}}-)")


def in_agreement(text: str, graph: Graph) -> str:
    """Mends articles, plurals and "in" beside the graph's own words.

    >>> from sockeye_graph.formats.triples import build_triples, Limits
    >>> graph = build_triples([("Ur", "type", "8-track"), ("Ur", "escape hatches", 1)], None, Limits())
    >>> in_agreement("Ur is a 8-track with 1 escape hatches, made in May 5, 1990.", graph)
    'Ur is an 8-track with 1 escape hatch, made on May 5, 1990.'
    """
    predicates, labels = [predicate for _, _, predicate in graph.edges], " ".join(graph.nodes)
    starts = {words.split()[0].lower() for words in (*predicates, *map(spelling, graph.terms))}

    def article(match: re.Match[str]) -> str:
        return indefinite(match[1]) if match[1].lower().rstrip(".,") in starts and match[0] not in labels else match[0]

    text = re.sub(r"\ban? (\S+)", article, re.sub(r"(?<=[!?])\.(?= |$)", "", _IN_A_DAY.sub("on ", text)))
    for noun in (predicate.removeprefix("number of ") for predicate in predicates if " 1 " in text):
        text = text.replace(f" 1 {noun}", f" 1 {singular(noun)}") if is_plural(noun) else text
    return text
