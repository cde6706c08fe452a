"""What the words around a value say about the fact that it belongs to."""

import re
from collections.abc import Iterator

from ...graphs.graph import Graph
from ...values.finder import Mention
from ...values.terms import BOOLEAN
from ...values.words import WORD, word_list, word_table
from ..english.lexicon import FUNCTION_WORDS, cue_stems, is_locative, share_expressed, stem
from .tagging import TaggedText

AND = re.compile(r" ?(?:,|,? and|,? as well as) (?:the )?")
_RELATIVE = re.compile(r" ?,? ?\(?(?:which|who|where|whose|that)\b")
_CLAUSE_END = re.compile(r"[,;.]|\b(?:and|but|while|which|who|where)\b")
_COMMA = re.compile(r" ?(?:,|,? (?:in|of)) (?:the )?")
_DESCRIBING = re.compile(
    r"(?:\b(?:is|was|are|were|as)|,|^)(?: also)? ?(?:[Aa]n?|[Tt]he|[Tt]his) (?:[\w'’.-]+,? ){0,6}$"
)
_BY_PREPOSITION = re.compile(r"(?:[ -]\w+)??(?: (\w+))? (?:by|at|for|with) (?:the )?")
_IDLE = set(map(stem, FUNCTION_WORDS))


def share_beside(graph: Graph, tagged: TaggedText, mention: Mention, subject: int, predicate: str) -> float:
    """How much of the predicate stands before the value, back to that of an unlike predicate, or in its clause."""
    ways = cue_stems(predicate)
    akin = {b for _, b, other in graph.edges if not ways.isdisjoint(cue_stems(other))}
    (start, end), (before, after) = tagged.sentence_at(mention.start), tagged.around(mention.start)
    is_after_comma = is_locative(predicate) and before and _COMMA.fullmatch(tagged.text, before[0].end, mention.start)
    if is_after_comma and (before[0].term == subject or _is_place(graph, before[0].term)):
        return 1.0
    start = next((m.end for m in before if m.term != subject and m.term not in akin), start)
    end = next((m.start for m in after if m.term != subject and m.term not in akin), end)
    if stop := _CLAUSE_END.search(tagged.text, mention.end, end):
        end = stop.start()
    near = {stem(word[0]) for word in WORD.finditer(tagged.text, start, end) if not tagged.mention_at(word.start())}
    if near <= _IDLE and tagged.text[: mention.end].endswith(f" {predicate}"):  # Greek language
        return 1.0
    return share_expressed(predicate, near)


def _is_place(graph: Graph, node: int) -> bool:
    return any(value == node and (is_locative(words) or "place" in words) for _, value, words in graph.edges)


def needs_no_words(graph: Graph, tagged: TaggedText) -> set[int]:
    """The facts that people state with no word for their predicate, or with no more than the check of values saw."""
    wordless, subjects = set(), {subject for subject, _, _ in graph.edges}
    pairs = None if len(subjects) == 1 else set(owners(graph, tagged))
    for edge, (subject, object_, _) in enumerate(graph.edges):
        term, mentions = graph.terms[object_], tagged.right.get(object_, ())
        is_implied = term.label.lower() in word_table("implied") or (not mentions and term.label.islower())
        is_own = pairs is None or (subject, object_) in pairs
        if (
            term.type == BOOLEAN
            or is_implied
            or (is_own and any(_describes(tagged, mention) for mention in mentions[:3]))
        ):
            wordless.add(edge)
        if pairs is None and mentions and all(_is_unclaimed(tagged, mention) for mention in mentions[:3]):
            wordless.add(edge)
    return wordless | _paired_sides(graph, tagged)


def _paired_sides(graph: Graph, tagged: TaggedText) -> set[int]:
    """The facts of two sides that keep their order, as both the teams and the goals do in "England beat Wales 2-1"."""
    sides: dict[tuple[int, str], list[tuple[int, int]]] = {}
    for edge, (subject, object_, predicate) in enumerate(graph.edges):
        words, mentions = predicate.lower().split(), tagged.right.get(object_)
        if mentions and len(rest := [word for word in words if word not in word_list("sides")]) < len(words):
            sides.setdefault((subject, " ".join(rest)), []).append((mentions[0].start, edge))
    pairs = [[edge for _, edge in sorted(places)] for places in sides.values() if len(places) == 2]
    orders = {first < second for first, second in pairs}
    is_consistent = len(orders) == 1 and (len(pairs) > 1 or True in orders)
    return {edge for pair in pairs for edge in pair} if is_consistent else set()


def _is_unclaimed(tagged: TaggedText, mention: Mention) -> bool:
    """A measure before its noun, or a value that hangs on a noun by a bare preposition, as in "14 goals for Otley"."""
    previous, leading = tagged.leading_to(mention)
    if tagged.terms[mention.term].unit_name and re.search(r"\b(?:[Tt]he|[Aa]n?) $", leading):
        return True
    match = _BY_PREPOSITION.fullmatch(leading) if previous else None
    return bool(
        match and not re.search("(?:ed|ing)$", match[1] or "") and match[1] not in word_list("irregular participles")
    )


def _describes(tagged: TaggedText, mention: Mention) -> bool:
    """Whether the value describes its subject, as each does in "is a 1950 Thai drama". A person's name does not."""
    term, start = tagged.terms[mention.term], tagged.sentence_at(mention.start)[0]
    phrase = _DESCRIBING.search(tagged.text[start : mention.start])
    if not phrase or not FUNCTION_WORDS.isdisjoint(set(phrase[0].lower().split()[2:]) - {"a", "an", "the", "and"}):
        return False
    is_before_a_noun = re.match(r"[ -](\w+)", tagged.text[mention.end : mention.end + 30])
    is_modifier = bool(is_before_a_noun and is_before_a_noun[1] not in FUNCTION_WORDS and " " not in term.label)
    return is_modifier or tagged.text[mention.start : mention.end].islower()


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
