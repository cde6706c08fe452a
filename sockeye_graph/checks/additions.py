"""The numbers, dates, units and names that a text has and its graph lacks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from anyascii import anyascii

from ..english.lexicon import FUNCTION_WORDS, WORD, stem
from ..english.places import is_of_place
from ..graph import Graph
from ..values.forms import MONTHS, NUMBER_WORDS, spelling
from ..values.terms import LATIN
from ..values.units import CURRENCIES, unit_at, unit_named
from .tagging import TaggedText
from .verdicts import Span

DIGITS = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
FOREIGN_DIGITS = re.compile(rf"[0-9]{{1,3}}(?:\s[0-9]{{3}})+(?![0-9])(?:,[0-9]+)?|{DIGITS.pattern}")
_CURRENCY = re.compile(rf"[{CURRENCIES}]")
_BOUND = re.compile(rf"\b((?:more|less|fewer) than) [{CURRENCIES}]?(?=[0-9])", re.IGNORECASE)
_INITIAL = re.compile(r"[A-Z]\.[A-Z]\.|(?<=[A-Z]\.)[A-Z]\.")
_COUNTS = {word: number for number, word in NUMBER_WORDS.items() if number > 1}
_SCALES = ("hundred", "thousand", "million", "billion")


def plain(word: str) -> str:
    return anyascii(word).lower()


def plain_number(digits: str) -> str:
    """Without its grouping or its idle zeros, and with a point for a decimal comma."""
    digits = re.sub(r",(?=[0-9]{3}\b)", "", digits).replace(",", ".")
    return (digits.rstrip("0").rstrip(".") if digits.count(".") == 1 else digits).lstrip("0") or "0"


def readings(digits: str) -> set[str]:
    """In another language than English, the comma of 1513,722 may be a decimal one, and a space may group."""
    whole = "".join(digits.split())
    return {*map(plain_number, (whole, whole.replace(",", "."), *digits.split()))}


def numbers_in(text: str) -> list[str]:
    return [plain_number(found[0]) for found in DIGITS.finditer(text)]


def merged(text: str, spans: Iterable[Span]) -> list[Span]:
    """From left to right. Those that overlap, or have only a space between them, become one."""
    found: list[Span] = []
    for start, end in sorted(spans):
        if found and text[found[-1][1] : start] in ("", " "):
            start, end = found[-1][0], max(end, found.pop()[1])
        found.append((start, end))
    return found


def additions(graph: Graph, tagged: TaggedText) -> Iterator[Span]:
    text, predicates, conventions = tagged.text, {predicate for _, _, predicate in graph.edges}, tagged.conventions
    given = [*predicates, *graph.constraints, *conventions.words]
    source = " ; ".join([*graph.nodes, *map(spelling, graph.terms), *given])
    known = {plain(word) for word in WORD.findall(source)}
    free = [term.label for term in graph.terms if conventions.translated or not term.date]
    numbers = set(numbers_in(" ; ".join([*free, *given])))
    counts = set(Counter((subject, predicate) for subject, _, predicate in graph.edges).values())

    for number in (FOREIGN_DIGITS if conventions.translated else DIGITS).finditer(text):
        parts = map(plain_number, re.split(r"[.,\s]", number[0]))  # of a date, as 15.03.1932
        is_foreign = conventions.translated and (numbers.issuperset(parts) or numbers & readings(number[0]))
        if not (tagged.mention_at(number.start()) or plain_number(number[0]) in numbers or is_foreign):
            yield number.span()
    yield from _units(graph, tagged, source)
    for bound in _BOUND.finditer(text):
        if (
            bound[1].lower() not in source.lower()
            and tagged.mention_at(bound.end())
            and not re.search("[<>≤≥]", source)
        ):
            yield bound.span(1)

    starts, stems = {start for start, _ in tagged.sentences}, set(map(stem, known))
    has_names = LATIN not in conventions.translated and not text.isupper() and _is_english(tagged)
    places: dict[str, set[str]] = {}  # by their first letter
    for word in known:
        places.setdefault(word[:1], set()).add(word)
    for found in tagged.words:
        if (word := plain(found[0])) in known:
            continue
        is_count = word in _COUNTS and _COUNTS[word] not in counts and str(_COUNTS[word]) not in numbers
        if (
            is_count
            or word in _SCALES
            or found[0] in MONTHS
            and found.start() not in starts
            or conventions.is_strict
            and has_names
            and _INITIAL.match(text, found.start())
        ):
            yield found.span()
        elif has_names and found[0][0].isupper() and len(word) > 1 and word not in FUNCTION_WORDS:
            is_first = found.start() in starts or found.start() - 1 in starts
            is_known = stem(word) in stems or any(is_of_place(word, place) for place in places.get(word[0], ()))
            if not (is_first or is_known or unit_named(found[0])):
                yield found.span()


def _is_english(tagged: TaggedText) -> bool:
    """German has capitals on every noun."""
    return 4 * sum(word[0].lower() in FUNCTION_WORDS for word in tagged.words) >= len(tagged.words)


def _units(graph: Graph, tagged: TaggedText, source: str) -> Iterator[Span]:
    """Those that the text gives to a number that has none."""
    text = tagged.text
    for mention in tagged.mentions:
        term = graph.terms[mention.term]
        if not text[mention.end - 1].isdigit() or term.unit_name:
            continue
        if _CURRENCY.fullmatch(sign := text[mention.start - 1 : mention.start]) and sign not in source:
            yield mention.start - 1, mention.start
        if (unit := unit_at(text, mention.end)) and not tagged.mention_at(unit.end - 1):
            words = text[mention.end : unit.end].strip(" -")
            is_implied = unit.name == "year" and re.search(r"\bage\b", source) or unit.name == "percent" in source
            given = source if len(words) > 3 else " ; ".join(graph.nodes)  # the "min" of `min age` is no minute
            if (
                not is_implied
                and not re.search(rf"(?<!\w){re.escape(words)}(?!\w)", given)
                and f" {words.lower()} ;" not in f"{source.lower()} ;"
            ):
                yield unit.end - len(words), unit.end
