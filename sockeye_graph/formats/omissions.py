"""What a reader leaves out of a file, for the one line that tells the user."""

import logging
from collections import Counter, defaultdict

logger = logging.getLogger(__name__)

_MOST_EXAMPLES = 5

MISSING = "missing value", "missing values"
NO_FACT = "column that is no fact", "columns that are no facts"


class Omissions:
    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()
        self._examples: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        self._remarks: dict[str, None] = {}

    def add(self, what: tuple[str, str], example: object = "", count: int = 1) -> None:
        """`what` is a noun and its plural."""
        self._counts[what] += count
        if example and len(examples := self._examples[what]) <= _MOST_EXAMPLES:
            examples[f"{example!s:.60}"] = None

    def add_once(self, what: tuple[str, str], example: str) -> None:
        if example[:60] not in self._examples[what]:
            self.add(what, example)

    def remark(self, sentence: str) -> None:
        self._remarks[sentence] = None

    def report(self, name: str) -> None:
        items = [self._item(what, count) for what, count in self._counts.items() if count]
        left_out = [f"left out {'; '.join(items)}"] if items else []
        if sentences := [*left_out, *self._remarks]:
            logger.warning("%s: %s", name, "; ".join(sentences))

    def _item(self, what: tuple[str, str], count: int) -> str:
        examples = list(self._examples[what])
        shown = ", ".join([*examples[:_MOST_EXAMPLES], "…"] if len(examples) > _MOST_EXAMPLES else examples)
        return f"{count:,} {what[count != 1]}" + (f" ({shown})" if shown else "")
