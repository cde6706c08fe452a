"""Reads Sockeye's `metrics` file: one line of name=value fields for each checkpoint."""

from pathlib import Path

from sockeye import constants as C

from .model_folder import reading


def read_history(folder: Path) -> list[dict[str, float]]:
    """The metrics of checkpoints 1, 2 and so on. True and False become 1 and 0."""
    path = folder / C.METRICS_NAME
    if not path.exists():
        return []
    with reading(path):
        rows = [dict(field.split("=") for field in line.split("\t")[1:]) for line in path.read_text().splitlines()]
        return [{name: float({"True": 1, "False": 0}.get(text, text)) for name, text in row.items()} for row in rows]
