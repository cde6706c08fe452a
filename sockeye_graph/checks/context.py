"""What the words around a value say about the fact that it belongs to."""

import re
from collections.abc import Iterator

from ..english.lexicon import FUNCTION_WORDS, WORD, cues, is_locative, share_expressed, stem
from ..graph import Graph
from ..values.finder import Mention
from .tagging import TaggedText

AND = re.compile(r" ?(?:,|,? and|,? as well as) (?:the )?")
_RELATIVE = re.compile(r" ?,? ?\(?(?:which|who|where|whose|that)\b")
_CLAUSE_END = re.compile(r"[,;.]|\b(?:and|but|while|which|who|where)\b")
_COMMA = re.compile(r" ?(?:,|,? (?:in|of)) (?:the )?")
_IDLE = set(map(stem, FUNCTION_WORDS))


def share_beside(graph: Graph, tagged: TaggedText, mention: Mention, subject: int, predicate: str) -> float:
    """How much of the predicate stands before the value, back to that of an unlike predicate, or in its clause."""
    ways = set().union(*cues(predicate).values())
    akin = {b for _, b, other in graph.edges if any(not ways.isdisjoint(each) for each in cues(other).values())}
    (start, end), (before, after) = tagged.sentence_at(mention.start), tagged.around(mention.start)
    if is_locative(predicate) and before and _COMMA.fullmatch(tagged.text, before[0].end, mention.start):
        is_place = any(b == before[0].term and (is_locative(p) or "place" in p) for _, b, p in graph.edges)
        if is_place or before[0].term == subject:
            return 1.0
    start = next((m.end for m in before if m.term != subject and m.term not in akin), start)
    end = next((m.start for m in after if m.term != subject and m.term not in akin), end)
    if stop := _CLAUSE_END.search(tagged.text, mention.end, end):
        end = stop.start()
    near = {stem(word[0]) for word in WORD.finditer(tagged.text, start, end) if not tagged.mention_at(word.start())}
    if near <= _IDLE and tagged.text[: mention.end].endswith(f" {predicate}"):  # Greek language
        return 1.0
    return share_expressed(predicate, near)


def owners(graph: Graph, tagged: TaggedText) -> Iterator[tuple[int, int]]:
    """The pairs (subject, value) that a reader would see."""
    text, subjects = tagged.text, {subject for subject, _, _ in graph.edges}
    topic = None
    for start, end in tagged.sentences:
        mentions = [mention for mention in tagged.mentions if start <= mention.start < end]
        current = topic if re.match(r"(?:Its?|He|His|She|Her) ", text[start:end], re.IGNORECASE) else None
        topic = current
        for before, mention, after in zip([None, *mentions], mentions, [*mentions[1:], None], strict=False):
            leading = text[before.end if before else start : mention.start]
            trailing = text[mention.end : after.start if after else end]
            opens_clause = current is None or re.match(r" (?:is|was|are|were) ", trailing)
            if before and _COMMA.fullmatch(leading):
                yield before.term, mention.term
            if opens_clause and after and not _CLAUSE_END.search(trailing):  # O is the P of S
                yield after.term, mention.term
            if current is not None:
                yield current, mention.term
            if mention.term in subjects and (opens_clause or _RELATIVE.match(trailing)):
                current = mention.term
            topic = current if topic is None else topic
