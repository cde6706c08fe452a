"""Signs that a model's draft says something other than its facts, although every value is in it.

They would be unfair to a person's text. A draft that shows one is merely passed over.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise

from ..checks.additions import numbers_in
from ..checks.context import AND, owners, share_beside
from ..checks.lexicalizations import opinions, speaks_of_an_absent_field
from ..checks.tagging import TaggedText
from ..english.lexicon import FUNCTION_WORDS, has_paraphrases, is_locative, licensed, stem
from ..graph import Graph
from ..values.forms import spelling
from ..values.terms import BOOLEAN, LATIN, NAME, NAMELESS
from ..wording.frames import EITHER_WAY, frame
from .kinds import added_kinds
from .statistics import CorpusStatistics

_GENDERED = {"he": "His", "his": "His", "him": "His", "she": "Her", "her": "Her", "they": "Their", "their": "Their"}
_VERB = re.compile(
    r"[a-z]+(?:s|ed)|are|were|ha[dv]e?|can|did|do|won|wrote|built|made|began|led|ran|took|went|became|speak|live|play|"
    r"include|come|contain|use|fought|held|sang|flew|cost|spent|left|got|\w+n['’]t"
)
_DANGLING = re.compile(r"(?:^|\. |, and )(?:[Ii]ts|The [^.,]+ of|[^.,]+['’]s) [^.,]+ is [^,]+? and (?:is|has|was) ")
_RUN_ON = re.compile(r"(?<=\w )Its?\b")
_ENOUGH = 0.6  # of a predicate's words


def objections(
    graph: Graph, tagged: TaggedText, statistics: CorpusStatistics, genders: Collection[str]
) -> Iterator[str]:
    """For a small graph, whose values the text holds. `genders` are the possessives that the whole graph gives."""
    allowed = Counter(node for a, b, _ in graph.edges for node in (a, b))  # mentions of each node
    allowed.update({subject for subject, _, _ in graph.edges})
    if any(graph.terms[mention.term].type == NAMELESS for mention in tagged.mentions):
        yield "a thing that has no name is given one"
    if not graph.constraints and any(len(at) > allowed[node] for node, at in tagged.right.items()):
        yield "a value is used again"
    if (
        LATIN in tagged.conventions.translated
        and not graph.constraints
        and _repeats_a_number(graph, tagged.text, allowed)
    ):
        yield "a value stands in for a name"
    for topic in {(a, predicate) for a, _, predicate in graph.edges}:
        firsts = [tagged.right[b][0] for a, b, p in graph.edges if (a, p) == topic and tagged.right.get(b)]
        gaps = [tagged.text[a.end : b.start] for a, b in pairwise(sorted(firsts))]
        if any(
            "." in gap or statistics.is_english and topic[1] not in statistics.predicates and not AND.fullmatch(gap)
            for gap in gaps
        ):
            yield "a list is torn apart"
        if len(firsts) > 2 and any(", " in tagged.text[mention.start : mention.end] for mention in firsts):
            yield "a list's values have commas of their own"
    known = (
        opinions(graph, tagged, statistics.lexicalizations) if statistics.lexicalizations else [None] * len(graph.edges)
    )
    if False in known:
        yield "a value is led up to as another predicate's are"
    if speaks_of_an_absent_field(graph, tagged, statistics.lexicalizations):
        yield "it speaks of a field that is absent"
    if statistics.is_english:
        if not all(known) and not graph.constraints and _lacks_a_verb(tagged):
            yield "a sentence has no verb"
        yield from _in_english(graph, tagged, statistics, genders)


def _repeats_a_number(graph: Graph, text: str, allowed: Counter[int]) -> bool:
    """Whatever the spelling, as in "173 kelvins имеет температуру 173,0 К"."""
    labels = [*(graph.nodes[node] for node in allowed.elements()), *(predicate for _, _, predicate in graph.edges)]
    given = Counter(number for label in labels for number in numbers_in(label))
    return any(count > given[number] > 0 for number, count in Counter(numbers_in(text)).items())


def _lacks_a_verb(tagged: TaggedText) -> bool:
    with_verbs = {tagged.sentence_at(word.start()) for word in tagged.words if _VERB.fullmatch(word[0])}
    return len(with_verbs) < len(tagged.sentences)


def _in_english(
    graph: Graph, tagged: TaggedText, statistics: CorpusStatistics, genders: Collection[str]
) -> Iterator[str]:
    words = [word[0].lower() for word in tagged.words]
    is_unsexed = not {"it", "its"}.isdisjoint(words) and {"Its", ""}.isdisjoint(genders)
    if is_unsexed or any(_GENDERED[word] not in genders for word in words if word in _GENDERED):
        yield "a gender is guessed"
    if any(kind not in (*statistics.kinds, *tagged.conventions.words) for kind in added_kinds(graph, tagged)):
        yield "a kind is guessed"
    if any(not tagged.mention_at(found.start()) for found in _RUN_ON.finditer(tagged.text)):
        yield "a sentence lacks its full stop"
    if _DANGLING.search(tagged.text):
        yield "a verb has taken a predicate for its subject"
    leaves = {b for _, b, _ in graph.edges} - {a for a, _, _ in graph.edges}
    if any(m.term in leaves and m.start and tagged.text.startswith(", which ", m.end) for m in tagged.mentions):
        yield "something is said of a value"
    new = [edge for edge in graph.edges if edge[2] not in statistics.predicates]
    if len(new) == len(graph.edges):
        allowed = licensed([*(predicate for _, _, predicate in new), *graph.nodes, *graph.constraints, "not"])
        allowed |= licensed(tagged.conventions.words)
        if any(word not in FUNCTION_WORDS and stem(word) not in allowed for word in words):
            yield "a word is none of the graph's"
        if _repeats_itself(graph, tagged):
            yield "a predicate or a subject comes twice"
    for subject, object_, predicate in new:
        mentions = tagged.right.get(object_, ())
        if graph.terms[object_].type == BOOLEAN:
            if mentions or not _has_boolean(graph, tagged.text, object_, predicate):
                yield "a boolean is left as it is, or said in other words"
        elif not any(share_beside(graph, tagged, mention, subject, predicate) >= _ENOUGH for mention in mentions):
            yield "a predicate that the model never learned is not beside its value"
        elif _is_misused(graph, tagged.text, subject, predicate):
            yield "a predicate that the model never learned is not used as its kind of word"
    if any(mention.form == "lower" and mention.term in {a for a, _, _ in graph.edges} for mention in tagged.mentions):
        yield "a subject has lost its capital"
    if len({subject for subject, _, _ in graph.edges}) > 1:
        pairs = set(owners(graph, tagged))
        if any((a, b) not in pairs for a, b, _ in graph.edges if tagged.right.get(b)):
            yield "a value may belong to another subject"


def _has_boolean(graph: Graph, text: str, node: int, predicate: str) -> bool:
    """As a statement has it, or as in "allows dogs" for `dogs allowed`."""
    (*first, last), plain = (
        predicate.split(),
        frame(predicate, BOOLEAN, branch="yes" if graph.terms[node].truth else "no").text,
    )
    is_verb = (
        first
        and last.endswith("ed")
        and re.search(rf"\b{re.escape(stem(last))}e?s? {re.escape(' '.join(first))}", text)
    )
    return bool(is_verb) or "{" not in plain and plain.partition(" ")[2] in text


def _is_out_of_frame(text: str, predicate: str) -> bool:
    """A noun that has no known paraphrase is owned or had. In "forms a tablet" and "is a Kestrel airline" it is not."""
    owned = r"(?:\b(?:[Ii]ts|[Hh]is|[Hh]er|[Tt]heir|whose|[Tt]he|an?)|['’]s?|[0-9]\S*(?: \w+)?)"
    frame = rf"{owned} {re.escape(predicate)}\b(?! (?:to|from)\b)"
    return not has_paraphrases(predicate) and not re.search(frame, text, re.IGNORECASE)


def _repeats_itself(graph: Graph, tagged: TaggedText) -> bool:
    topics = {(subject, predicate) for subject, _, predicate in graph.edges}
    allowed = Counter(each for _, predicate in topics for each in licensed([predicate]))
    stems = Counter(stem(word[0]) for word in tagged.words if word[0].lower() not in FUNCTION_WORDS)
    in_sentences = Counter((mention.term, tagged.sentence_at(mention.start)) for mention in tagged.mentions)
    is_doubled = any(re.search(rf"\b({re.escape(p)}) \1\b", tagged.text, re.IGNORECASE) for _, p in topics)
    return (
        is_doubled
        or max(in_sentences.values(), default=0) > 1
        or any(count > allowed[each] > 0 for each, count in stems.items())
    )


def _is_misused(graph: Graph, text: str, subject: int, predicate: str) -> bool:
    """As in "Ur mayor Ola", "Ola is a senators of Ur" and "Ur is the mayor of Ola" after other facts."""
    (plain, doubt), name = frame(predicate, NAME), spelling(graph.terms[subject])
    if doubt == EITHER_WAY and any(
        graph.terms[b].is_words for _, b, p in graph.edges if p == predicate
    ):  # as `acquired` does
        return True
    if any(f"{lead} {predicate} ".lower() in text.lower() for lead in (name, " and", ",")) and not plain.startswith(
        predicate
    ):
        return True
    has_direction = predicate.endswith((" by", " of", " to")) or " its " in predicate
    if has_direction and not is_locative(predicate) and re.sub("^(?:is|was) ", "", predicate) not in text:
        return True
    word = re.escape(predicate)
    if has_direction and re.search(rf"\b[Ii]ts {word} ", text):
        return True
    if " include " in plain and re.search(rf"\ban? {word}\b", text):
        return True
    is_noun = plain.startswith("{its} ") and "“" not in plain
    if is_noun and (re.search(rf"\b(?:is|was) {word} (?!of )", text) or _is_out_of_frame(text, predicate)):
        return True
    plurals = (f"{article} {predicate}{owner} are " for article in ("Its", "The") for owner in ("", f" of {name}"))
    if is_noun and " include " not in plain and any(plural in text for plural in plurals):
        return True
    if not is_noun and re.search(rf"\b[Tt]he {word} of ", text) and predicate.split()[0] in FUNCTION_WORDS:
        return True
    # The name stays out of the pattern, which would otherwise be compiled for each subject.
    reverse = rf"(,|\band|\bwhich|\bwho|\bIt)? (?:is|was) (?:the |an? )?{word} (?:of|in|for) "
    return is_noun and any(
        not text[found.end() :].removeprefix("the ").startswith(name)
        for found in re.finditer(reverse, text)
        if found[1] or text[: found.start()].endswith(name)
    )
