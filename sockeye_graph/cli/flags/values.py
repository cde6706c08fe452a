"""The types of flags' values."""

import argparse
import math
import re
from collections.abc import Callable


def real_number(above: float | None = None, lowest: float | None = None) -> Callable[[str], float]:
    def number(text: str) -> float:
        value = float(text)
        if not math.isfinite(value):
            raise argparse.ArgumentTypeError("must be a finite number")
        if above is not None and value <= above:
            raise argparse.ArgumentTypeError(f"must be above {above:g}")
        if lowest is not None and value < lowest:
            raise argparse.ArgumentTypeError(f"must be at least {lowest:g}")
        return value

    return number


def seed(text: str) -> int:
    if not 0 <= int(text) < 2**32:
        raise argparse.ArgumentTypeError("must be between 0 and 2**32 - 1")
    return int(text)


def at_least(lowest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if int(text) < lowest:
            raise argparse.ArgumentTypeError(f"must be at least {lowest}")
        if int(text) >= 2**63:
            raise argparse.ArgumentTypeError("is too large")
        return int(text)

    return whole_number


def probability(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("must be between 0 and 1")
    return float(text)


def dropout_rate(text: str) -> float:
    if not 0 <= float(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 0 and below 1")
    return float(text)


def number_table(text: str) -> dict[str, bool | int | float]:
    """
    >>> number_table("beta2:0.98,epsilon:1e-9,centered:True")
    {'beta2': 0.98, 'epsilon': 1e-09, 'centered': True}
    """
    table: dict[str, bool | int | float] = {}
    for entry in text.split(","):
        name, _, value = (part.strip() for part in entry.partition(":"))
        if value.lower() in ("true", "false"):
            table[name] = value.lower() == "true"
            continue
        try:
            table[name] = int(value) if value.isdigit() else real_number(lowest=0)(value)
        except ValueError:
            raise argparse.ArgumentTypeError("expected name:number,name:number") from None
        if name.startswith(("beta", "gamma", "rho")) and table[name] >= 1:
            raise argparse.ArgumentTypeError(f"{name} must be below 1")
    return table


def pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"is no regular expression: {error}") from None
    return text
