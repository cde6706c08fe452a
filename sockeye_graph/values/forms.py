"""The ways in which a text may spell a label. A name may be tidied and shortened; a value never."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ..graph import CODE, NAME, Term
from .units import unit_named

# The names of these forms and kinds are part of the model format.
USUAL = "usual"
_DATE_FORMS = ("day first", "ordinal", "ordinal first", "ordinal of")
WHOLE_FORMS = (USUAL, "full", "lower", "capital", "listed", "grouped", *_DATE_FORMS)
PARTIAL_FORMS = ("short", "head", "last")
FORMS = (*WHOLE_FORMS, *PARTIAL_FORMS)
DATE, NUMBER, AMOUNT, BOOLEAN = "date", "number", "amount", "boolean"
TRANSLATED = ("latin", AMOUNT, BOOLEAN, DATE)  # the kinds of English label that a text in another script does not spell

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = dict(enumerate(_SMALL.split())) | dict(zip(range(20, 100, 10), _TENS.split(), strict=True))
TRUTH = {"true": True, "yes": True, "false": False, "no": False}

_DATE = re.compile(r"([0-9]{4})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])")
_AMOUNT = re.compile(
    r"((?:[<>≤≥~±] ?)?[-−+]?[$€£¥₹]?)([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,18})(\.[0-9]+)?(?: \((.+)\)|( ?)([^0-9 ].*))?"
)
_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")
_PLAIN_WORDS = re.compile(r"[^\W\d_]{2,}(?:,? [^\W\d_]+|-[^\W\d_]+)*")
_YEARS = range(1000, 2101)


class Amount(NamedTuple):
    """A number as its label writes it, in parts."""

    sign: str
    whole: str
    fraction: str
    after: str  # the unit, with any space before it
    unit: str | None  # its own name


@lru_cache(maxsize=4096)
def as_amount(label: str) -> Amount | None:
    """
    >>> as_amount("−1219.0 (ft)"), as_amount("12 (as of 2010)")
    (Amount(sign='−', whole='1219', fraction='.0', after=' ft', unit='foot'), None)
    """
    if not (match := _AMOUNT.fullmatch(label)):
        return None
    sign, whole, fraction, bracketed, space, plain = match.groups("")
    if not (words := bracketed or plain):
        return Amount(sign, whole, fraction, "", unit_named(sign[-1:]))
    unit = unit_named(words)
    return Amount(sign, whole, fraction, f" {bracketed}" if bracketed else space + plain, unit) if unit else None


def as_date(label: str) -> tuple[str, int, int] | None:
    """Its year, month and day."""
    match = _DATE.fullmatch(label)
    return (match[1], int(match[2]), int(match[3])) if match else None


def kind_of(label: str) -> str:
    """A model may have learned to spell some kinds of label and to translate others. Words go by their script.

    >>> [kind_of(label) for label in ("1932-03-15", "5 km", "5", "false", "Ur", "Ур")]
    ['date', 'amount', 'number', 'boolean', 'latin', 'cyrillic']
    """
    if as_date(label):
        return DATE
    if amount := as_amount(label):
        return AMOUNT if amount.after else NUMBER
    if label.lower() in TRUTH:
        return BOOLEAN
    letter = next(filter(str.isalpha, label), None)
    return unicodedata.name(letter, "other").split()[0].lower() if letter else NUMBER


def ordinal(number: int) -> str:
    return f"{number}{'th' if 11 <= number % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


@lru_cache(maxsize=4096)
def forms(term: Term) -> Mapping[str, str]:
    """Each form in which people write the label, whether or not it keeps the whole meaning.

    >>> forms(Term("Alan Martin (footballer)", NAME))["usual"], forms(Term("Approved (revoked)"))["usual"]
    ('Alan Martin', 'Approved (revoked)')
    >>> forms(Term("1932-03-15"))["usual"], forms(Term("1219.0 (metres)"))["grouped"]
    ('March 15, 1932', '1,219 metres')
    """
    if date := as_date(term.label):
        year, month, day = date[0], MONTHS[date[1] - 1], date[2]
        return {
            USUAL: f"{month} {day}, {year}",
            "full": term.label,
            "day first": f"{day} {month} {year}",
            "ordinal": f"{month} {ordinal(day)}, {year}",
            "ordinal first": f"{ordinal(day)} {month} {year}",
            "ordinal of": f"{ordinal(day)} of {month}, {year}",
            "short": year,
        }
    if amount := as_amount(term.label):
        sign, whole, fraction, after, _ = amount
        needed = "" if fraction == ".0" and term.role != CODE else fraction
        found = {USUAL: sign + whole + needed + after, "full": sign + whole + fraction + after}
        if len(whole) > 3 and whole.isdigit() and whole[0] != "0":
            found["grouped"] = f"{sign}{int(whole):,}{needed}{after}"
        return found | ({"short": sign + whole + needed, "head": sign + whole + fraction} if after else {})
    return _forms_of_words(term)


def _forms_of_words(term: Term) -> dict[str, str]:
    bare = _QUALIFIER.sub("", term.label)
    usual = bare if term.role == NAME else term.label
    found = {USUAL: usual, "full": term.label, "lower": usual.lower(), "capital": usual[:1].upper() + usual[1:]}
    if bare != usual:
        found["head"] = bare
    elif ", " in usual:
        found |= {"short": usual.partition(", ")[0], "listed": " and ".join(usual.rsplit(", ", 1))}
    elif " " in usual:
        head, _, last = usual.rpartition(" ")
        found |= {name: part for name, part in (("head", head), ("last", last)) if len(part) > 2 and part[0].isupper()}
    return found


def paraphrases(term: Term) -> Iterator[tuple[str, str]]:
    """Spellings that people write and placeholders do not, each with the form that is nearest to it."""
    if date := as_date(term.label):
        year, month, day = date
        name, days = MONTHS[month - 1], (str(day), f"{day:02}", ordinal(day), f"the {ordinal(day)}")
        for each in dict.fromkeys([name, name[:3], "Sept" if month == 9 else name]):
            for written in days:
                yield from ((USUAL, f"{each} {written} {of}{year}") for of in ("", "of ", "in "))
                yield from (("day first", f"{written} {of}{each} {year}") for of in ("", "of "))
        for d, m in ((f"{day}", f"{month}"), (f"{day:02}", f"{month:02}")):
            yield from (("full", f"{d}/{m}/{year}"), ("full", f"{m}/{d}/{year}"), ("full", f"{d}.{m}.{year}"))
    elif (amount := as_amount(term.label)) and term.role != CODE:
        sign, whole, fraction, after, _ = amount
        form, shortest = "short" if after else USUAL, fraction.rstrip("0").rstrip(".")
        if shortest != fraction:
            yield form, sign + whole + shortest
        if not sign and not shortest and whole.isdigit() and int(whole) in NUMBER_WORDS:
            yield form, NUMBER_WORDS[int(whole)]


def is_faithful(term: Term, form: str) -> bool:
    """Whether the label has this form, and it says all that the label does and nothing else."""
    usual = forms(term)[USUAL]
    if form not in forms(term):
        return False
    if form == "lower":  # not for "mW", "NASA" or an address
        parts = usual.split() if term.role == NAME else [usual]
        return bool(_PLAIN_WORDS.fullmatch(usual)) and all(part[1:] == part[1:].lower() for part in parts)
    if form == "capital":
        first = usual.split()[0] if usual.strip() else ""
        return bool(_PLAIN_WORDS.fullmatch(first.rstrip(","))) and first.islower() and "-" not in first
    if form == "listed":  # "Hanoi, Vietnam" is no list
        return usual.rpartition(", ")[2][:1].islower() and " and " not in usual
    if form == "grouped":
        return term.role != CODE and not (len(usual) == 4 and usual.isdigit() and int(usual) in _YEARS)
    if form == "full":  # its brackets tell namesakes apart, and there are none here
        return term.role != NAME or term.label == usual
    if form == "short":  # "Abilene, Texas"
        return term.role == NAME
    if form == "head":  # "Greek language"
        return term.role == NAME and usual.rpartition(" ")[2].islower()
    return form != "last"


def spelling(term: Term, form: str = USUAL) -> str:
    """That form if it is faithful, and otherwise the usual one."""
    return forms(term)[form if is_faithful(term, form) else USUAL]


def unit_of(term: Term) -> str | None:
    """The own name of a number's unit, from its label or else from its predicate."""
    amount = as_amount(term.label)
    return (amount.unit or unit_named(term.unit)) if amount else None
