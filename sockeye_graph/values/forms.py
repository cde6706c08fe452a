"""The ways in which a text may spell a label. Only an IRI or a label with underscores may be shortened."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from .numerals import in_words
from .terms import CODE, Term, is_year

# The names of these forms are part of the model format.
USUAL = "usual"
_DATE_FORMS = ("day first", "ordinal", "ordinal first", "ordinal of")
WHOLE_FORMS = (USUAL, "full", "lower", "capital", "listed", "grouped", *_DATE_FORMS)
PARTIAL_FORMS = ("short", "head", "last")
FORMS = (*WHOLE_FORMS, *PARTIAL_FORMS)

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905

_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")
_PLAIN_WORDS = re.compile(r"[^\W\d_]{2,}(?:,? [^\W\d_]+|-[^\W\d_]+)*")


def ordinal(number: int) -> str:
    return f"{number}{'th' if 11 <= number % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


@lru_cache(maxsize=4096)
def forms(term: Term) -> Mapping[str, str]:
    """Each form in which people write the label, whether or not it keeps the whole meaning.

    >>> forms(Term("Alan Martin (footballer)", may_tidy=True))["usual"], forms(Term("Approved (revoked)"))["usual"]
    ('Alan Martin', 'Approved (revoked)')
    >>> forms(Term("1932-03-15"))["usual"], forms(Term("1219.0 (metres)"))["grouped"]
    ('March 15, 1932', '1,219 metres')
    """
    if date := term.date:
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
    if amount := term.amount:
        sign, whole, fraction, after, _ = amount
        needed = "" if fraction == ".0" and term.type != CODE else fraction
        by_form = {USUAL: sign + whole + needed + after, "full": sign + whole + fraction + after}
        if len(whole) > 3 and whole.isdigit() and whole[0] != "0":
            by_form["grouped"] = f"{sign}{int(whole):,}{needed}{after}"
        return by_form | ({"short": sign + whole + needed, "head": sign + whole + fraction} if after else {})
    return _forms_of_words(term)


def _forms_of_words(term: Term) -> dict[str, str]:
    bare = _QUALIFIER.sub("", term.label)
    usual = bare if term.may_tidy else term.label
    by_form = {USUAL: usual, "full": term.label, "lower": usual.lower(), "capital": usual[:1].upper() + usual[1:]}
    if bare != usual:
        by_form["head"] = bare
    elif ", " in usual:
        by_form |= {"short": usual.partition(", ")[0], "listed": " and ".join(usual.rsplit(", ", 1))}
    elif " " in usual:
        head, _, last = usual.rpartition(" ")
        by_form |= {
            name: part for name, part in (("head", head), ("last", last)) if len(part) > 2 and part[0].isupper()
        }
    return by_form


def paraphrases(term: Term) -> Iterator[tuple[str, str]]:
    """Spellings that people write and placeholders do not, each with the form that is nearest to it."""
    if date := term.date:
        year, month, day = date
        name, days = MONTHS[month - 1], (str(day), f"{day:02}", ordinal(day), f"the {ordinal(day)}")
        for month_name in dict.fromkeys([name, name[:3], "Sept" if month == 9 else name]):
            for written in days:
                yield from ((USUAL, f"{month_name} {written} {of}{year}") for of in ("", "of ", "in "))
                yield from (("day first", f"{written} {of}{month_name} {year}") for of in ("", "of "))
        for d, m in ((f"{day}", f"{month}"), (f"{day:02}", f"{month:02}")):
            yield from (("full", f"{d}/{m}/{year}"), ("full", f"{m}/{d}/{year}"), ("full", f"{d}.{m}.{year}"))
    elif (amount := term.amount) and term.type != CODE:
        sign, whole, fraction, after, _ = amount
        form, shortest = "short" if after else USUAL, fraction.rstrip("0").rstrip(".")
        if shortest != fraction:
            yield form, sign + whole + shortest
        if not sign and not shortest and whole.isdigit() and (word := in_words(int(whole))):
            yield form, word


def is_faithful(term: Term, form: str) -> bool:
    """Whether the label has this form, and it says all that the label does and nothing else."""
    usual = forms(term)[USUAL]
    if form not in forms(term):
        return False
    if form == "lower":  # not for "mW", "NASA" or an address
        parts = usual.split() if term.may_tidy else [usual]
        return bool(_PLAIN_WORDS.fullmatch(usual)) and all(part[1:] == part[1:].lower() for part in parts)
    if form == "capital":
        first = usual.split()[0] if usual.strip() else ""
        return bool(_PLAIN_WORDS.fullmatch(first.rstrip(","))) and first.islower() and "-" not in first
    if form == "listed":  # "Hanoi, Vietnam" is no list
        return usual.rpartition(", ")[2][:1].islower() and " and " not in usual
    if form == "grouped":
        return term.type != CODE and not is_year(usual)
    if form == "full":  # its brackets tell namesakes apart, and there are none here
        return not term.may_tidy or term.label == usual
    if form == "short":  # "Abilene, Texas"
        return term.may_tidy
    if form == "head":  # "Greek language"
        return term.may_tidy and usual.rpartition(" ")[2].islower()
    return form != "last"


def spelling(term: Term, form: str = USUAL) -> str:
    """That form if it is faithful, and otherwise the usual one."""
    return forms(term)[form if is_faithful(term, form) else USUAL]
