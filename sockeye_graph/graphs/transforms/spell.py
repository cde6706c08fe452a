"""AMR's months and large numbers as a sentence has them, so that a pretrained model has only to copy them."""

import re
from decimal import Decimal

from ..amr import Amr
from .anonymized import spell_out

_LARGE = re.compile(r"-?[1-9][0-9]{4,14}(?:\.[0-9]{1,9})?")
_OF_AMOUNT = re.compile(":quant|:op[0-9]+")
_SCALES = {"trillion": 12, "billion": 9, "million": 6}


def spell_values(amr: Amr) -> Amr:
    """Digits in a name or a code stay as they are, and so do the months of any calendar that is named."""
    nodes = list(amr.nodes)
    with_calendar = {a for a, _, role in amr.edges if role.lower() == ":calendar"}
    for a, b, role in amr.edges:
        if b not in amr.constants:
            continue
        label, role = amr.nodes[b], role.lower()
        if role == ":month" and a not in with_calendar:
            nodes[b] = spell_out("month", label)
        elif _OF_AMOUNT.fullmatch(role) and amr.nodes[a].lower() != "name" and _LARGE.fullmatch(label):
            nodes[b] = _amount(Decimal(label))
    return amr.changed(nodes=nodes)


def _amount(number: Decimal) -> str:
    """It is never rounded.

    >>> [_amount(Decimal(digits)) for digits in ("100000", "1750000000", "20000000", "1234567", "10450.50")]
    ['100,000', '1.75 billion', '20 million', '1,234,567', '10,450.50']
    """
    for word, zeros in _SCALES.items():
        scaled = number.scaleb(-zeros).normalize()
        if abs(scaled) >= 1 and scaled == round(scaled, 2):
            return f"{scaled:f} {word}"
    return f"{number:,}"
