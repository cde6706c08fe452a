"""Signs that a model's draft says something other than its facts, although every value is in it.

They would be unfair to a person's text. A draft that shows one is merely passed over.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise

from ...codec.statistics import CorpusStatistics
from ...graphs.graph import Graph
from ...values.finder import Mention
from ...values.forms import spelling
from ...values.terms import BOOLEAN, LATIN, NAME, NAMELESS
from ..checks.additions import numbers_in
from ..checks.context import AND, owners, share_beside
from ..checks.lexicalizations import opinions, speaks_of_an_absent_field
from ..checks.tagging import TaggedText
from ..english.lexicon import FUNCTION_WORDS, has_paraphrases, is_locative, licensed, stem
from ..wording.frames import EITHER_WAY, frame
from .kinds import added_kinds

_GENDERED = {"he": "His", "his": "His", "him": "His", "she": "Her", "her": "Her", "they": "Their", "their": "Their"}
_VERB = re.compile(
    r"[a-z]+(?:s|ed)|are|were|ha[dv]e?|can|did|do|won|wrote|built|made|began|led|ran|took|went|became|speak|live|play|"
    r"include|come|contain|use|fought|held|sang|flew|cost|spent|left|got|\w+n['’]t"
)
_DANGLING = re.compile(r"(?:^|\. |, and )(?:[Ii]ts|The [^.,]+ of|[^.,]+['’]s) [^.,]+ is [^,]+? and (?:is|has|was) ")
_OWNER = r"(?:\b(?:[Ii]ts|[Hh]is|[Hh]er|[Tt]heir|whose|[Tt]he|an?)|['’]s?|[0-9]\S*(?: \w+)?)"
_RUN_ON = re.compile(r"(?<=\w )Its?\b")
_ENOUGH = 0.6  # of a predicate's words


def objections(
    graph: Graph, tagged: TaggedText, statistics: CorpusStatistics, genders: Collection[str]
) -> Iterator[str]:
    """Names the faults of a small graph's draft. `genders` are the possessives that the whole graph gives."""
    draft = _Review(graph, tagged, statistics, genders)
    rules = _RULES | _ENGLISH_RULES if statistics.is_english else _RULES
    return (fault for fault, is_shown_by in rules.items() if is_shown_by(draft))


class _Review:
    def __init__(
        self, graph: Graph, tagged: TaggedText, statistics: CorpusStatistics, genders: Collection[str]
    ) -> None:
        self.graph, self.tagged, self.text, self.statistics, self.genders = (
            graph,
            tagged,
            tagged.text,
            statistics,
            genders,
        )
        self.subjects = {subject for subject, _, _ in graph.edges}
        self.uses = Counter([*self.subjects, *(node for edge in graph.edges for node in edge[:2])])  # at most
        self.words = [word[0].lower() for word in tagged.words]
        self.unlearned = [edge for edge in graph.edges if edge[2] not in statistics.predicates]
        self.opinions = opinions(graph, tagged, statistics.lexicalizations)
        self.lists: dict[tuple[int, str], list[Mention]] = defaultdict(list)  # each value's first mention
        for subject, value, predicate in graph.edges:
            self.lists[subject, predicate] += tagged.right.get(value, ())[:1]

    def names_the_nameless(self) -> bool:
        return any(self.graph.terms[mention.term].type == NAMELESS for mention in self.tagged.mentions)

    def repeats_a_value(self) -> bool:
        """Catches "Ur is led by Ola in Ola"."""
        counts = self.tagged.right.items()
        return not self.graph.constraints and any(len(mentions) > self.uses[node] for node, mentions in counts)

    def repeats_a_number(self) -> bool:
        """Catches a number that is repeated in any spelling, as in "173 kelvins имеет температуру 173,0 К"."""
        if LATIN not in self.tagged.conventions.translated or self.graph.constraints:
            return False
        labels = [*(self.graph.nodes[node] for node in self.uses.elements()), *(edge[2] for edge in self.graph.edges)]
        given = Counter(number for label in labels for number in numbers_in(label))
        return any(count > given[number] > 0 for number, count in Counter(numbers_in(self.text)).items())

    def tears_a_list(self) -> bool:
        """Catches a list that a full stop or other words interrupt."""
        for (_, predicate), mentions in self.lists.items():
            needs_and = self.statistics.is_english and predicate not in self.statistics.predicates
            gaps = (self.text[one.end : other.start] for one, other in pairwise(sorted(mentions)))
            if any("." in gap or (needs_and and not AND.fullmatch(gap)) for gap in gaps):
                return True
        return False

    def blurs_a_list(self) -> bool:
        """Catches "Ur, Iraq, Osk and Elm"."""
        long = (mention for mentions in self.lists.values() if len(mentions) > 2 for mention in mentions)
        return any(", " in self.text[mention.start : mention.end] for mention in long)

    def lacks_a_verb(self) -> bool:
        with_verbs = {self.tagged.sentence_at(word.start()) for word in self.tagged.words if _VERB.fullmatch(word[0])}
        return not (all(self.opinions) or self.graph.constraints) and len(with_verbs) < len(self.tagged.sentences)

    def guesses_a_gender(self) -> bool:
        is_unsexed = not {"it", "its"}.isdisjoint(self.words) and {"Its", ""}.isdisjoint(self.genders)
        return is_unsexed or any(_GENDERED[word] not in self.genders for word in self.words if word in _GENDERED)

    def guesses_a_kind(self) -> bool:
        """Catches "Ur is a food found in Iraq"."""
        return not {*self.statistics.kinds, *self.tagged.conventions.words}.issuperset(
            added_kinds(self.graph, self.tagged)
        )

    def runs_on(self) -> bool:
        """Catches "Ur is in Iraq It is led by Ola"."""
        return any(not self.tagged.mention_at(pronoun.start()) for pronoun in _RUN_ON.finditer(self.text))

    def describes_a_value(self) -> bool:
        """Catches "Ur is in Iraq, which is led by Ola"."""
        values = (mention for mention in self.tagged.mentions if mention.term not in self.subjects and mention.start)
        return any(self.text.startswith(", which ", mention.end) for mention in values)

    def adds_a_word(self) -> bool:
        """Where the model has learned none of the predicates, it has only the graph's words to go by."""
        graph, predicates = self.graph, [predicate for _, _, predicate in self.unlearned]
        if len(predicates) < len(graph.edges):
            return False
        allowed = licensed([*predicates, *graph.nodes, *graph.constraints, "not", *self.tagged.conventions.words])
        return any(word not in FUNCTION_WORDS and stem(word) not in allowed for word in self.words)

    def repeats_itself(self) -> bool:
        """Catches "Its mayor mayor is Ola", where the model has learned none of the predicates."""
        if len(self.unlearned) < len(self.graph.edges):
            return False
        allowed = Counter(root for _, predicate in self.lists for root in licensed([predicate]))
        stems = Counter(stem(word) for word in self.words if word not in FUNCTION_WORDS)
        in_sentences = Counter(
            (mention.term, self.tagged.sentence_at(mention.start)) for mention in self.tagged.mentions
        )
        return (
            any(re.search(rf"\b({re.escape(words)}) \1\b", self.text, re.IGNORECASE) for _, words in self.lists)
            or max(in_sentences.values(), default=0) > 1
            or any(count > allowed[root] > 0 for root, count in stems.items())
        )

    def misstates_a_new_predicate(self) -> bool:
        graph, tagged = self.graph, self.tagged
        for subject, value, predicate in self.unlearned:
            mentions = tagged.right.get(value, ())
            if graph.terms[value].type == BOOLEAN:
                is_stated = not mentions and _has_boolean(self.text, predicate, bool(graph.terms[value].truth))
            else:
                is_beside = any(share_beside(graph, tagged, at, subject, predicate) >= _ENOUGH for at in mentions)
                is_stated = is_beside and not _is_misused(graph, self.text, subject, predicate)
            if not is_stated:
                return True
        return False

    def lowers_a_subject(self) -> bool:
        return any(mention.form == "lower" and mention.term in self.subjects for mention in self.tagged.mentions)

    def mixes_subjects(self) -> bool:
        if len(self.subjects) == 1:
            return False
        stated = (edge[:2] for edge in self.graph.edges if self.tagged.right.get(edge[1]))
        return not set(owners(self.graph, self.tagged)).issuperset(stated)


_RULES: dict[str, Callable[[_Review], object]] = {
    "a thing that has no name is given one": _Review.names_the_nameless,
    "a value is used again": _Review.repeats_a_value,
    "a value stands in for a name": _Review.repeats_a_number,
    "a list is torn apart": _Review.tears_a_list,
    "a list's values have commas of their own": _Review.blurs_a_list,
    "a value is led up to as another predicate's are": lambda draft: False in draft.opinions,
    "it speaks of a field that is absent": lambda draft: speaks_of_an_absent_field(
        draft.graph, draft.tagged, draft.statistics.lexicalizations
    ),
}
_ENGLISH_RULES: dict[str, Callable[[_Review], object]] = {
    "a sentence has no verb": _Review.lacks_a_verb,
    "a gender is guessed": _Review.guesses_a_gender,
    "a kind is guessed": _Review.guesses_a_kind,
    "a sentence lacks its full stop": _Review.runs_on,
    "a verb has taken a predicate for its subject": lambda draft: _DANGLING.search(draft.text),
    "something is said of a value": _Review.describes_a_value,
    "a word is none of the graph's": _Review.adds_a_word,
    "a predicate or a subject comes twice": _Review.repeats_itself,
    "a predicate that the model never learned is not stated plainly": _Review.misstates_a_new_predicate,
    "a subject has lost its capital": _Review.lowers_a_subject,
    "a value may belong to another subject": _Review.mixes_subjects,
}


def _has_boolean(text: str, predicate: str, truth: bool) -> bool:
    """Whether it is said as a statement would, or as in "allows dogs" for `dogs allowed`."""
    (nouns, _, last), plain = predicate.rpartition(" "), frame(predicate, BOOLEAN, branch="yes" if truth else "no").text
    if nouns and last.endswith("ed") and re.search(rf"\b{re.escape(stem(last))}e?s? {re.escape(nouns)}", text):
        return True
    return "{" not in plain and plain.partition(" ")[2] in text


def _is_misused(graph: Graph, text: str, subject: int, predicate: str) -> bool:
    """Whether a predicate is used as another kind of word than it is, as in "Ur mayor Ola"."""
    (plain, doubt), name = frame(predicate, NAME), spelling(graph.terms[subject])
    has_names = any(graph.terms[value].is_words for _, value, words in graph.edges if words == predicate)
    is_verb = any(f"{lead} {predicate} ".lower() in text.lower() for lead in (name, " and", ","))
    if (doubt == EITHER_WAY and has_names) or (is_verb and not plain.startswith(predicate)):  # `acquired` is unclear
        return True
    word, is_plural = re.escape(predicate), " include " in plain
    if _loses_direction(text, predicate) or (is_plural and re.search(rf"\ban? {word}\b", text)):  # "a senators of"
        return True
    if plain.startswith("{its} ") and "“" not in plain:
        return _is_misused_noun(text, predicate, name, is_plural)
    return predicate.split()[0] in FUNCTION_WORDS and bool(re.search(rf"\b[Tt]he {word} of ", text))


def _loses_direction(text: str, predicate: str) -> bool:
    """As `owned by` does in "Ur owned Ola", and in "Its owned by is Ola"."""
    if not (predicate.endswith((" by", " of", " to")) or " its " in predicate):
        return False
    is_changed = not is_locative(predicate) and re.sub("^(?:is|was) ", "", predicate) not in text
    return is_changed or bool(re.search(rf"\b[Ii]ts {re.escape(predicate)} ", text))


def _is_misused_noun(text: str, noun: str, name: str, is_plural: bool) -> bool:
    """A noun is owned or had. It is not in "is mayor Ola", "forms a tablet" and "Ur is the mayor of Ola"."""
    word = re.escape(noun)
    is_owned = has_paraphrases(noun) or re.search(rf"{_OWNER} {word}\b(?! (?:to|from)\b)", text, re.IGNORECASE)
    plurals = (f"{article} {noun}{owner} are " for article in ("Its", "The") for owner in ("", f" of {name}"))
    if not is_owned or re.search(rf"\b(?:is|was) {word} (?!of )", text):
        return True
    if not is_plural and any(plural in text for plural in plurals):
        return True
    # The name stays out of the pattern, which would otherwise be compiled for each subject.
    reversals = re.finditer(rf"(,|\band|\bwhich|\bwho|\bIt)? (?:is|was) (?:the |an? )?{word} (?:of|in|for) ", text)
    return any(
        not text[match.end() :].removeprefix("the ").startswith(name)
        for match in reversals
        if match[1] or text[: match.start()].endswith(name)
    )
