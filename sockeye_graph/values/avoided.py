"""Phrases that a text must not hold."""

import re
from functools import lru_cache


@lru_cache(maxsize=8)
def any_of(phrases: tuple[str, ...]) -> re.Pattern[str] | None:
    """Finds any of them as whole words, exactly as they are written."""
    choices = [re.escape(" ".join(phrase.split())) for phrase in phrases if phrase.strip()]
    return re.compile(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)") if choices else None
