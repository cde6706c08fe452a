"""Rounding up, and counts in words."""

from typing import Any


def ceil_div(dividend: Any, divisor: Any) -> Any:
    """Divides whole numbers, or arrays of them, rounding up."""
    return (dividend + divisor - 1) // divisor


def round_up(number: Any, step: Any) -> Any:
    """
    >>> round_up(11, 5), round_up(10, 5)
    (15, 10)
    """
    return ceil_div(number, step) * step


def plural(count: int, noun: str, ending: str = "s") -> str:
    """
    >>> plural(1, "pair"), plural(2, "pair"), plural(2, "batch", "es")
    ('1 pair', '2 pairs', '2 batches')
    """
    return f"{count} {noun}" if count == 1 else f"{count} {noun}{ending}"
