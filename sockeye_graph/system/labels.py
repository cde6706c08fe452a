"""Users' text, made fit to be shown."""

import re

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_LONGEST = 80


def printable(text: str) -> str:
    r"""Control characters, and bytes of a file name that are no UTF-8, are spelled as Python would.

    >>> print(printable("a\x01b"))
    a\x01b
    """
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def in_picture(label: str) -> str:
    """A picture grows with its labels, so long ones are cut."""
    return printable(label if len(label) <= _LONGEST else label[: _LONGEST - 1] + "…")
