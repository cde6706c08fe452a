"""The numbers, dates, units and names that a text has and its graph lacks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal

from anyascii import anyascii

from ...graphs.graph import Graph
from ...values.forms import MONTHS, spelling
from ...values.numerals import numerals
from ...values.terms import LATIN, NUMBER, Term
from ...values.units import CURRENCIES, unit_at, unit_named
from ...values.words import WORD
from ..english.lexicon import FUNCTION_WORDS, stem
from ..english.places import is_of_place
from ..results import Span
from .tagging import TaggedText

DIGITS = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
FOREIGN_DIGITS = re.compile(rf"[0-9]{{1,3}}(?:\s[0-9]{{3}})+(?![0-9])(?:,[0-9]+)?|{DIGITS.pattern}")
_CURRENCY = re.compile(rf"[{CURRENCIES}]")
_BOUND = re.compile(rf"\b((?:more|less|fewer) than) [{CURRENCIES}]?(?=[0-9])", re.IGNORECASE)
_SPELLED = re.compile(r"[^\W\d]{3,}")
_INITIAL = re.compile(r"[A-Z]\.[A-Z]\.|(?<=[A-Z]\.)[A-Z]\.")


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
    return [plain_number(match[0]) for match in DIGITS.finditer(text)]


def merged(text: str, spans: Iterable[Span]) -> list[Span]:
    """From left to right. Those that overlap, or have only a space between them, become one."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and text[joined[-1][1] : start] in ("", " "):
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined


def is_rounding(text: str, span: Span, term: Term) -> bool:
    """Whether the number there may be the term's, rounded or on another scale, as 8.5% is 0.085."""
    written = DIGITS.match(text, *span) or DIGITS.search(text, *span)
    if not (written and term.type == NUMBER and term.amount) or written[0].count(".") > 1:
        return False
    exact = Decimal(plain_number(term.amount.whole + term.amount.fraction))
    number = Decimal(re.sub(r",(?=[0-9]{3}\b)", "", written[0]).replace(",", ".", 1).replace(",", "")[:30])
    number = number if number % 1 or "." in written[0] else number.normalize()
    is_scaled = written.end() < span[1] or unit_at(text, written.end())
    scaled = exact.scaleb(number.adjusted() - exact.adjusted()) if is_scaled else exact
    return scaled != 0 and (scaled, exact) != (number, number) and abs(scaled - number) < _step(number)


def _step(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(number.as_tuple().exponent))


def _source(graph: Graph, tagged: TaggedText) -> list[str]:
    """What a text may say besides the graph's values."""
    return [*{predicate for _, _, predicate in graph.edges}, *graph.constraints, *tagged.conventions.words]


def added_numbers(graph: Graph, tagged: TaggedText) -> Iterator[Span]:
    """Finds the numbers that the graph lacks, in digits or in words. A word may count a predicate's values."""
    text, is_translated = tagged.text, bool(tagged.conventions.translated)
    given = " ; ".join(
        [*(term.label for term in graph.terms if is_translated or not term.date), *_source(graph, tagged)]
    )
    numbers = set(numbers_in(given))
    for number in (FOREIGN_DIGITS if is_translated else DIGITS).finditer(text):
        parts = map(plain_number, re.split(r"[.,\s]", number[0]))  # of a date, as 15.03.1932
        is_foreign = is_translated and (numbers.issuperset(parts) or numbers & readings(number[0]))
        if not (tagged.mention_at(number.start()) or plain_number(number[0]) in numbers or is_foreign):
            yield number.span()
    numbers |= set(map(str, Counter((subject, predicate) for subject, _, predicate in graph.edges).values()))
    known = set(WORD.findall(given.lower()))
    for start, end, values, is_sure in () if is_translated else numerals(text):
        is_spelled = not known.issuperset(_SPELLED.findall(text[start:end].lower()))
        if (
            is_sure
            and is_spelled
            and not tagged.mention_at(end - 1)
            and plain_number(f"{max(values):f}") not in numbers
        ):
            yield start, end


def added_words(graph: Graph, tagged: TaggedText) -> Iterator[Span]:
    """Units, bounds, months and names. These may be true, or be another way to say a value."""
    text, conventions = tagged.text, tagged.conventions
    source = " ; ".join([*graph.nodes, *map(spelling, graph.terms), *_source(graph, tagged)])
    yield from _units(graph, tagged, source)
    for bound in () if re.search("[<>≤≥]", source) else _BOUND.finditer(text):
        if bound[1].lower() not in source.lower() and tagged.mention_at(bound.end()):
            yield bound.span(1)
    yield from _names(tagged, {plain(word) for word in WORD.findall(source)}, conventions.is_strict)


def _names(tagged: TaggedText, known: set[str], is_strict: bool) -> Iterator[Span]:
    starts, stems = {start for start, _ in tagged.sentences}, set(map(stem, known))
    has_names = LATIN not in tagged.conventions.translated and not tagged.text.isupper() and _is_english(tagged)
    places: dict[str, set[str]] = {}  # by their first letter
    for word in known:
        places.setdefault(word[:1], set()).add(word)

    def is_known(word: str) -> bool:
        return stem(word) in stems or any(is_of_place(word, place) for place in places.get(word[0], ()))

    for token in tagged.words:
        if (word := plain(token[0])) in known:
            continue
        is_month = token[0] in MONTHS and token.start() not in starts
        if is_month or (is_strict and has_names and _INITIAL.match(tagged.text, token.start())):
            yield token.span()
        elif has_names and token[0][0].isupper() and len(word) > 1 and word not in FUNCTION_WORDS:
            is_first = token.start() in starts or token.start() - 1 in starts
            if not (is_first or is_known(word) or unit_named(token[0])):
                yield token.span()


def _is_english(tagged: TaggedText) -> bool:
    """German has capitals on every noun."""
    return 4 * sum(word[0].lower() in FUNCTION_WORDS for word in tagged.words) >= len(tagged.words)


def _units(graph: Graph, tagged: TaggedText, source: str) -> Iterator[Span]:
    """Those that the text gives to a number that has none, and that no predicate names. `min age` names no minute."""
    text, predicates = tagged.text, {predicate for _, _, predicate in graph.edges}
    named = {unit_named(ending) for predicate in predicates for ending in (predicate.lower(), *predicate.split()[-1:])}
    named |= {unit_named(w) for w in WORD.findall(" ".join(predicates)) if len(w) > 3}
    for mention in tagged.mentions:
        term = graph.terms[mention.term]
        if not text[mention.end - 1].isdigit() or term.unit_name:
            continue
        if _CURRENCY.fullmatch(sign := text[mention.start - 1 : mention.start]) and sign not in source:
            yield mention.start - 1, mention.start
        if (unit := unit_at(text, mention.end)) and not tagged.mention_at(unit.end - 1):
            words = text[mention.end : unit.end].strip(" -")
            is_age = unit.name == "year" and re.search(r"\b(?:age|life)\b", source)
            given = source if len(words) > 3 else " ; ".join(graph.nodes)
            if not (is_age or unit.name in named or re.search(rf"(?<!\w){re.escape(words)}(?!\w)", given)):
                yield unit.end - len(words), unit.end
