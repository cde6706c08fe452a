"""The check of values, which needs no model: each fact's value is in the text, and nothing that the graph lacks."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from anyascii import anyascii

from ..english.lexicon import FUNCTION_WORDS, WORD, cues, is_locative, licensed, share_expressed, stem
from ..graph import Graph
from ..values.finder import Fit
from ..values.forms import MONTHS, NUMBER_WORDS, spelling
from ..values.terms import (
    AMOUNT,
    BOOLEAN,
    DATE,
    LATIN,
    NAMELESS,
    NUMBER,
    TRANSLATED,
    TRUTH,
    Term,
    script_of,
)
from ..values.units import unit_at, unit_named
from .tagging import TaggedText
from .verdicts import VALUES, Fact, Span, Verdict

_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_CURRENCY = re.compile(r"[$€£¥₹]")
_NEGATION = re.compile(r"\b(?:not|no|non|never|neither|nor|without|cannot)\b|n['’]t\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;.]|\b(?:and|but|while|although)\b")
_OPEN_END = re.compile(r"(?:[,;:(—-]|\b(?:the|an?|of|and|or|by|with|is|was|has|are|which|whose|its))\W*$")
_COUNTS = {word: number for number, word in NUMBER_WORDS.items() if number > 1}
_SORTS = ("type", "variation", "spouse", "sibling", "partner")  # S may be the spouse of O, or a type of it
_ROLE = re.compile(r"(?:er|or|architect|organi[sz]ation)$")
_SCALES = ("hundred", "thousand", "million", "billion")
_LOOP_WORDS, _LOOP_TIMES = 4, 3
_AKIN = 4  # letters with which "Italian" and "Italy" both begin
_PEOPLES = {"American": "United States", "British": "United Kingdom", "Dutch": "Netherlands", "French": "France"}
_PEOPLES |= {"Spanish": "Spain", "Danish": "Denmark", "Swiss": "Switzerland", "Greek": "Greece", "Polish": "Poland"}
_PEOPLES |= {"Irish": "Ireland", "Welsh": "Wales", "Finnish": "Finland", "Filipino": "Philippines"}
_PEOPLES |= dict.fromkeys(("US", "USA", "America"), "United States") | dict.fromkeys(
    ("UK", "Britain"), "United Kingdom"
)


def check_values(graph: Graph, text: str, uncheckable: Collection[str] = (), is_strict: bool = False) -> Verdict:
    """
    Args:
        uncheckable: The kinds of label that the text translates, of which only the digits can be looked for.
        is_strict: Whether a name must be written as it is. Otherwise "Italian" names Italy, and most words of a long
            name stand for it.

    >>> from sockeye_graph.formats.triples import build_triples, Limits
    >>> graph = build_triples([("Kesby Mill", "height", "-3")], None, Limits())
    >>> check_values(graph, "Kesby Mill was built in 1950 and is 3 high.").reasons()
    ["Kesby Mill | height | -3: the text has '3' for '-3'", "the graph lacks '1950'"]
    """
    return judge_tagged(graph, TaggedText(text, graph.terms), uncheckable, is_strict)


def uncheckable_in(text: str, graph: Graph) -> list[str]:
    """A text whose own words are in another script has translated any English labels."""
    copied = set(WORD.findall(" ".join([*graph.nodes, *(predicate for _, _, predicate in graph.edges)])))
    kinds = [script_of(word) == LATIN for word in WORD.findall(text) if word.isalpha() and word not in copied]
    return list(TRANSLATED) if 2 * sum(kinds) < len(kinds) else []


def judge_tagged(graph: Graph, tagged: TaggedText, uncheckable: Collection[str], is_strict: bool) -> Verdict:
    facts = _Facts(graph, tagged, uncheckable, is_strict)
    unsupported = dict.fromkeys(_unsupported(graph, tagged, uncheckable))
    id = graph.origin.id if graph.origin else None
    return Verdict(id, tagged.text, list(facts), list(unsupported), list(_faults(tagged, len(graph.edges))))


class _Facts:
    def __init__(self, graph: Graph, tagged: TaggedText, uncheckable: Collection[str], is_strict: bool) -> None:
        self.graph, self.tagged, self.uncheckable, self.is_strict = graph, tagged, uncheckable, is_strict
        self.words = {_plain(word[0]): word.start() for word in reversed(list(WORD.finditer(tagged.text)))}
        self.uses = Counter(object_ for _, object_, _ in graph.edges)
        self.turns: Counter[int] = Counter()
        self.values_of: dict[str, set[int]] = {}
        self.subjects_of: dict[str, set[int]] = {}
        for subject, object_, predicate in graph.edges:
            self.values_of.setdefault(predicate, set()).add(object_)
            self.subjects_of.setdefault(predicate, set()).add(subject)
        self.cue_places: dict[str, list[int]] = {}
        for word in tagged.words:
            self.cue_places.setdefault(stem(word[0]), []).append(word.start())
        self.cue_owners = Counter(each for predicate in self.values_of for each in licensed([predicate]))

    def __iter__(self) -> Iterator[Fact]:
        for subject, object_, predicate in self.graph.edges:
            term = self.graph.terms[object_]
            labels = self.graph.nodes[subject], predicate, term.label
            if term.type == NAMELESS or term.kind in self.uncheckable and term.kind not in (DATE, AMOUNT, NUMBER):
                yield Fact(*labels, (0, len(self.tagged.text)), checks=())
                continue
            place, share = self._truth(predicate, object_) if term.type == BOOLEAN else self._value(object_)
            is_translated = (
                self.graph.terms[subject].kind in self.uncheckable or self.graph.terms[subject].type == NAMELESS
            )
            named = 1.0 if is_translated or self.tagged.right.get(subject) else self._elsewhere(subject)[1]
            reason = self._reason(subject, predicate, object_, place) if named == 1 else f"{labels[0]!r} is not named"
            span: Span | None = None if place is None else self.tagged.sentence_at(place)
            score = (share + named) / 2 * (0.5 if reason else 1)
            mention = None if place is None or term.type == BOOLEAN else self.tagged.mention_at(place)
            value_span = (mention.start, mention.end) if mention and mention.term == object_ else None
            yield Fact(*labels, span, reason=reason, score=score, checks=(VALUES,), value_span=value_span)

    def _value(self, node: int) -> tuple[int | None, float]:
        """Where it is, and the share of it that is there. Facts with one value take its mentions in turn."""
        if not (mentions := self.tagged.right.get(node)):
            return self._elsewhere(node)
        self.turns[node] += 1
        return mentions[min(self.turns[node], len(mentions)) - 1].start, 1.0

    def _elsewhere(self, node: int) -> tuple[int | None, float]:
        """For a term with no right mention of its own."""
        term = self.graph.terms[node]
        if term.kind in self.uncheckable:
            return self._digits(term)
        if not term.is_words:
            return None, 0.5 * any(mention.term == node for mention in self.tagged.mentions)
        words = [word for word in WORD.findall(spelling(term)) if word.lower() not in FUNCTION_WORDS]
        places = [place for word in words if (place := self._word(word)) is not None]
        share = len(places) / max(1, len(words))
        inside = re.search(rf", {re.escape(spelling(term))}\b", self.tagged.text, re.IGNORECASE)  # Abilene, Texas
        if inside and not self.is_strict:
            return inside.end() - 1, 1.0
        if (
            self.is_strict
            or term.namesake > 1
            or not all(word.isalpha() or self._word(word) is not None for word in words)
        ):
            return None, min(share, 0.9)
        for word, country in _PEOPLES.items():
            if term.label.startswith(country) and (found := re.search(rf"(?i:\b{word}\b)(?<!\bus)", self.tagged.text)):
                return found.start(), 1.0
        is_own = any((m := self.tagged.mention_at(place)) is None or m.term == node for place in places)
        is_damaged = any(m.term == node and m.fit == Fit.DAMAGED for m in self.tagged.mentions)
        is_plain = not spelling(term).endswith(")") and not is_damaged
        return (places[0], 1.0) if share > 0.6 and is_own and is_plain else (None, min(share, 0.9))

    def _word(self, word: str) -> int | None:
        word = _plain(word)
        if word in self.words or len(word) < _AKIN or not word.isalpha():
            return self.words.get(word)
        start = word[: max(_AKIN, len(word) - 3)]
        return next((place for other, place in self.words.items() if other.startswith(start)), None)

    def _digits(self, term: Term) -> tuple[int | None, float]:
        date, amount = term.date, term.amount
        wanted = [date[0], str(date[2])] if date else [amount.whole + amount.fraction] if amount else []
        found = {_number(match[0]): match.start() for match in _NUMBER.finditer(self.tagged.text)}
        places = [found[number] for number in map(_number, wanted) if number in found]
        is_signed = not amount or amount.sign in self.tagged.text
        return (places[0], 1.0) if places and len(places) == len(wanted) and is_signed else (None, 0.0)

    def _truth(self, predicate: str, node: int) -> tuple[int | None, float]:
        """A boolean is stated by its predicate, with a negation in the same clause if it is false."""
        text, is_true = self.tagged.text, self.graph.terms[node].truth
        stems = set().union(*cues(predicate).values())
        for place in sorted(place for each in stems for place in self.cue_places.get(each, ())):
            start, end = self.tagged.sentence_at(place)
            value = re.compile(r"\b(?:is|was|:) (true|false|yes|no)\b(?! \w)|: (\w+)", re.I).search(text, place, end)
            if value and (word := (value[1] or value[2]).lower()) in TRUTH:
                is_said = TRUTH[word]
            else:
                is_said = not _NEGATION.search(_CLAUSE_END.split(text[start:place])[-1])
            if is_said == is_true:
                return place, 1.0
        return None, 0.0

    def _reason(self, subject: int, predicate: str, object_: int, place: int | None) -> str | None:
        tagged, label = self.tagged, self.graph.nodes[object_]
        if place is None:
            wrong = next((m for m in tagged.mentions if m.term == object_), None)
            unit = wrong and unit_at(tagged.text, wrong.end)
            written = wrong and tagged.text[wrong.start : unit.end if unit else wrong.end]
            return f"the text has {written!r} for {label!r}" if written else f"{label!r} is not in the text"
        if self.graph.terms[object_].type == BOOLEAN:
            return None
        is_short = len(tagged.right.get(object_, ())) < self.uses[object_] > 1
        if is_short and not self.uncheckable and not share_expressed(predicate, tagged.stems):
            return f"{label!r} is there only for another fact"
        if self._is_reversed(subject, predicate, object_):
            return "the text seems to state it the other way round"
        if self.is_strict and (other := self._said_of_another(subject, object_)):
            return f"the text seems to say it of {other!r}"
        if other := self._taken_by(subject, predicate, object_):
            return f"the text seems to give {other!r} as the {predicate}"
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
            if is_of and following == " is ":
                return True
        return False

    def _taken_by(self, subject: int, predicate: str, object_: int) -> str | None:
        """Another fact's value, if the predicate's own word always stands beside one, and never beside its own."""
        own = [stem(word) for word in cues(predicate) if self.cue_owners[stem(word)] == 1]
        rival = None
        for place in (place for each in own for place in self.cue_places.get(each, ())):
            before, after = (
                [m for m in side if m.term not in self.subjects_of[predicate]][:1] for side in self.tagged.around(place)
            )
            if any(mention.term in self.values_of[predicate] for mention in (*before, *after)):
                return None
            if after and self.uses[after[0].term] and not _CLAUSE_END.search(self.tagged.text, place, after[0].start):
                is_alike = self.graph.terms[after[0].term].kind == self.graph.terms[object_].kind
                is_where = re.search(r" (?:in|at) (?:the )?$", self.tagged.leading_to(after[0])[1])
                is_beyond = is_where and self.tagged.around(place)[1][0].term == subject  # the mayor of Ur in Iraq
                is_alike &= not is_locative(predicate) and not is_beyond
                rival = self.graph.nodes[after[0].term] if is_alike else rival
        return rival if self.tagged.right.get(object_) else None


def _plain(word: str) -> str:
    return anyascii(word).lower()


def _number(digits: str) -> str:
    """Without its grouping or its idle zeros, and with a point for a decimal comma."""
    digits = re.sub(r",(?=[0-9]{3}\b)", "", digits).replace(",", ".")
    return (digits.rstrip("0").rstrip(".") if digits.count(".") == 1 else digits).lstrip("0") or "0"


def numbers_in(text: str) -> list[str]:
    return [_number(found[0]) for found in _NUMBER.finditer(text)]


def _unsupported(graph: Graph, tagged: TaggedText, uncheckable: Collection[str]) -> Iterator[str]:
    text, predicates = tagged.text, {predicate for _, _, predicate in graph.edges}
    source = " ; ".join([*graph.nodes, *map(spelling, graph.terms), *predicates, *graph.constraints])
    known = {_plain(word) for word in WORD.findall(source)}
    free = [term.label for term in graph.terms if uncheckable or not term.date]
    numbers = set(numbers_in(" ; ".join([*free, *predicates, *graph.constraints])))
    counts = set(Counter((subject, predicate) for subject, _, predicate in graph.edges).values())

    for number in _NUMBER.finditer(text):
        is_date = uncheckable and all(_number(part) in numbers for part in re.split("[.,]", number[0]))  # 15.03.1932
        if not (tagged.mention_at(number.start()) or _number(number[0]) in numbers or is_date):
            yield number[0]
    yield from _units(graph, tagged, source)
    is_negative = _NEGATION.search(source) or any(term.truth is False for term in graph.terms)
    if not is_negative and LATIN not in uncheckable:
        yield from (m[0] for m in _NEGATION.finditer(text) if not tagged.mention_at(m.start()) and not _is_idiom(m))

    starts, beginnings = {start for start, _ in tagged.sentences}, {word[:_AKIN] for word in known}
    has_names = LATIN not in uncheckable and not text.isupper() and _is_english(tagged)
    for word in tagged.words:
        plain = _plain(word[0])
        if plain in known:
            continue
        is_count = plain in _COUNTS and _COUNTS[plain] not in counts and str(_COUNTS[plain]) not in numbers
        if is_count or plain in _SCALES or word[0] in MONTHS and word.start() not in starts:
            yield word[0]
        elif has_names and word[0][0].isupper() and len(plain) > 1 and plain not in FUNCTION_WORDS:
            is_first = word.start() in starts or word.start() - 1 in starts
            if not (
                is_first or plain[:_AKIN] in beginnings or _PEOPLES.get(word[0], "\n") in source or unit_named(word[0])
            ):
                yield word[0]


def _is_english(tagged: TaggedText) -> bool:
    """German has capitals on every noun."""
    return 4 * sum(word[0].lower() in FUNCTION_WORDS for word in tagged.words) >= len(tagged.words)


def _is_idiom(negation: re.Match[str]) -> bool:
    return negation.string.startswith((" only", ".", " just"), negation.end())


def _units(graph: Graph, tagged: TaggedText, source: str) -> Iterator[str]:
    """Those that the text gives to a number that has none."""
    text = tagged.text
    for mention in tagged.mentions:
        term = graph.terms[mention.term]
        if not text[mention.end - 1].isdigit() or term.unit_name:
            continue
        if _CURRENCY.fullmatch(sign := text[mention.start - 1 : mention.start]) and sign not in source:
            yield sign
        if (unit := unit_at(text, mention.end)) and not tagged.mention_at(unit.end - 1):
            words = text[mention.end : unit.end].strip(" -")
            is_implied = unit.name == "year" and re.search(r"\bage\b", source) or unit.name == "percent" in source
            given = source if len(words) > 3 else " ; ".join(graph.nodes)  # the "min" of `min age` is no minute
            if (
                not is_implied
                and not re.search(rf"(?<!\w){re.escape(words)}(?!\w)", given)
                and f" {words} ;" not in f"{source} ;"
            ):
                yield words


def _faults(tagged: TaggedText, num_facts: int) -> Iterator[str]:
    text = tagged.text.rstrip()
    if (end := _OPEN_END.search(text, max(0, len(text) - 20))) and not tagged.mention_at(end.start()):
        yield "breaks off"
    items = sorted(
        [(m.start, str(m.term)) for m in tagged.mentions] + [(w.start(), w[0].lower()) for w in tagged.words]
    )
    words = [word for _, word in items]
    ngrams = Counter(zip(*(words[start:] for start in range(_LOOP_WORDS)), strict=False))
    if max(ngrams.values(), default=0) >= max(_LOOP_TIMES, num_facts + 1):  # each fact may need the same phrase
        yield "loops"
