"""A workbook's numbers and dates as their formats show them, where all of the format is understood."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache
from typing import Any, NamedTuple

from ...values.forms import MONTHS
from ...values.units import CURRENCIES

_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])*(?:;|$)')
_COLOUR = r"\[(?i:black|blue|cyan|green|magenta|red|white|yellow|color ?[0-9]+)\]"
_LITERAL = rf'"[^"]*"|\\.|[_*].|{_COLOUR}|\[\$[^\]]*\]'
_WORDS = rf"(?:{_LITERAL}|[-+{CURRENCIES}() %])*"
_NUMBER = re.compile(rf"({_WORDS})([#0]+(?:,[#0]{{3}})*|#,#+0|[#0,]*0)(?:\.(0*#*))?({_WORDS})")
_DATE_PART = re.compile(rf"({_LITERAL}|[-/.,: ])|(am/pm|yyyy|yy|m{{1,4}}(?!m)|d{{1,4}}|hh?|ss?)|(.)", re.IGNORECASE)
_OF_THE_LOCALE = "m/d/yy h:mm"  # Excel shows this as its user's country writes dates
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def shown(value: Any, style: str) -> str:
    """
    >>> [shown(*pair) for pair in [(0.256, "0.0%"), (1234.5, '"$"#,##0.00'), (7, "000"), (0.1 + 0.2, "General")]]
    ['25.6%', '$1,234.50', '007', '0.3']
    >>> shown(-500, '0" profit";0" loss"'), shown(-500, "0;[Red](0)"), shown(2400000, '0.0,,"M"')
    ('500 loss', '-500', '2400000')
    """
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}"), style)
    if isinstance(value, timedelta):
        return _duration(value, style)
    return _moment(value, _sections(style)[0]) if isinstance(value, date | time) else str(value)


def hides(style: str) -> bool:
    return style == ";;;"


@lru_cache(maxsize=256)
def _sections(style: str) -> list[str]:
    """Splits a format into its patterns for positive numbers, negative ones, zero and text."""
    return [section.removesuffix(";") for section in _SECTION.findall(style)[:-1]] or [""]


class _Pattern(NamedTuple):
    before: str
    whole: str
    fraction: str
    after: str
    is_percent: bool

    @property
    def words(self) -> str:
        return re.sub(r"[-+() ]", "", self.before + self.after)

    def apply(self, value: Decimal) -> str:
        """Writes a number without its sign."""
        with localcontext(prec=400):
            rounded = abs(value * 100**self.is_percent).quantize(Decimal(10) ** -len(self.fraction), ROUND_HALF_UP)
        left, _, right = format(rounded, ",f" if "," in self.whole else "f").partition(".")
        right = right.rstrip("0").ljust(self.fraction.count("0"), "0")
        return f"{self.before}{left.zfill(self.whole.count('0'))}{'.' * bool(right)}{right}{self.after}".strip()


@lru_cache(maxsize=256)
def _pattern(section: str) -> _Pattern | None:
    """None for conditions, scaling, fractions, exponents and digits with other characters between them."""
    if not (match := _NUMBER.fullmatch(section)):
        return None
    before, whole, fraction, after = match.groups("")
    return _Pattern(_words(before), whole, fraction, _words(after), "%" in re.sub(_LITERAL, "", section))


def _number(value: Decimal, style: str) -> str:
    """Colours and brackets are no signs in a text, so a negative number needs a minus or words of its own."""
    sections = _sections(style)
    first = _pattern(sections[0])
    if not first or re.search(r"\[[<>=]", style):
        return f"{value:f}"
    place = 1 if value < 0 else 2 if value == 0 else 0
    pattern = _pattern(sections[place]) if place < len(sections) else first
    if not pattern:
        return f"{value:f}"
    if value >= 0 or (pattern.words != first.words and any(map(str.isalpha, pattern.words))):
        return pattern.apply(value)
    return (
        f"-{pattern._replace(before=first.before.lstrip('+'), after=first.after).apply(value)}"
        if pattern.words == first.words
        else f"{value:f}"
    )


def _words(style: str) -> str:
    """What a format adds around a number, such as a currency."""
    return re.sub(
        r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\\(.)|\[[^\]]*\]|[_*].', lambda m: m[1] or m[2] or m[3] or "", style
    )


def _duration(value: timedelta, style: str) -> str:
    """Writes a duration in the unit that the format starts with. Parts of a second are kept as far as it shows them."""
    places = len(match[1]) if (match := re.search(r"s\]?\.(0+)", style, re.IGNORECASE)) else 0
    total, start = round(Decimal(str(abs(value.total_seconds()))), places), style.lower()[:2]
    minutes, seconds = divmod(total, 60)
    ending = f":{seconds:0{3 + places if places else 2}}" if seconds or "s" in style.lower() else ""
    text = {"[s": f"{total}", "[m": f"{minutes}{ending}"}.get(start, f"{minutes // 60}:{minutes % 60:02}{ending}")
    return f"-{text}" if value.days < 0 else text


def _moment(value: date | time, style: str) -> str:
    """A whole date is given in the one spelling of dates, since 03/04/2021 no longer says which is the month."""
    parts = _DATE_PART.findall(style)
    codes = [code.lower() for _, code, _ in parts if code]
    letters = {code[0] for code in codes}
    is_understood = not any(other for _, _, other in parts) and style != _OF_THE_LOCALE
    if isinstance(value, datetime) and is_understood and letters == set("ymd"):
        return value.date().isoformat()
    if not is_understood or (isinstance(value, time) and letters & set("yd")):
        return value.isoformat().removesuffix("T00:00:00").replace("T", " ")
    moment = datetime.combine(date.min, value) if isinstance(value, time) else value
    moment = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    fields = (_field(moment, codes, place) for place in range(len(codes)))
    return "".join(next(fields) if code else _words(words) for words, code, _ in parts)


def _field(moment: datetime, codes: list[str], place: int) -> str:
    """An m is minutes after hours or before seconds, and otherwise the month."""
    code, before, after = codes[place], ["", *codes][place], [*codes, ""][place + 1]
    if code == "am/pm":
        return "AM" if moment.hour < 12 else "PM"
    if code[0] in "md" and len(code) > 2:
        name = MONTHS[moment.month - 1] if code[0] == "m" else _WEEKDAYS[moment.weekday()]
        return name if len(code) > 3 else name[:3]
    numbers = {
        "y": moment.year % 10 ** len(code),
        "m": moment.minute if before.startswith("h") or after.startswith("s") else moment.month,
        "d": moment.day,
        "h": (moment.hour - 1) % 12 + 1 if "am/pm" in codes else moment.hour,
        "s": moment.second,
    }
    return f"{numbers[code[0]]:0{len(code)}}"
