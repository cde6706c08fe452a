"""How the placeholders of --anonymize are spelled in text, and putting their values back."""

import re
from collections.abc import Mapping, Sequence

from ...values.finder import HANGUL, UNSPACED
from ...values.forms import MONTHS, ordinal

_ONE = re.compile(r"(person|org|loc|other|quantity|year|day|month)(?:_(name|number))?_([0-9]+)")
_LETTER = rf"[^\W{HANGUL}{UNSPACED}]"
# Placeholders that touch each other, but no other word: `another_1` holds none.
PLACEHOLDERS = re.compile(rf"(?<!{_LETTER})(?:{_ONE.pattern})+(?!{_LETTER})")


def spell_out(kind: str, value: str) -> str:
    """The name of a month or a day. Anything else stays as it is.

    >>> spell_out("month", "5"), spell_out("day", "2"), spell_out("day", "12")
    ('May', '2nd', '12th')
    """
    number = int(value) if value.isdecimal() and len(value) <= 2 else 0
    if kind == "month" and 1 <= number <= 12:
        return MONTHS[number - 1]
    if kind == "day" and number:
        return ordinal(number)
    return value


def placeholders_in(text: str) -> set[str]:
    """The entities that a text mentions, named as in the graph."""
    runs = " ".join(run[0] for run in PLACEHOLDERS.finditer(text))
    return {f"{kind}_{number}" for kind, _, number in _ONE.findall(runs)}


def restore(words: Sequence[str], entities: Mapping[str, str]) -> list[str]:
    """Fills in the placeholders, and returns one string for each word.

    A placeholder with no entry takes an entity of its kind that the sentence has not used, or else vanishes.

    >>> restore(["loc_0", "in", "month_name_0", "loc_7", "org_0"], {"loc_0": "Ur", "loc_1": "Uz", "month_0": "5"})
    ['Ur', 'in', 'May', 'Uz', '']
    """
    used = placeholders_in(" ".join(words))
    unused = [key for key in entities if key not in used]

    def fill(match: re.Match[str]) -> str:
        kind, form, number = match.groups()
        key = f"{kind}_{number}"
        if key not in entities:
            key = next((other for other in unused if other.startswith(kind)), "")
            if not key:
                return ""
            unused.remove(key)
        return spell_out(kind, entities[key]) if form == "name" else entities[key]

    return [PLACEHOLDERS.sub(lambda run: _ONE.sub(fill, run[0]), word) if "_" in word else word for word in words]
