"""How a run went: Sockeye's `metrics` file, with a line for each checkpoint, and our summary."""

from dataclasses import asdict, dataclass
from pathlib import Path

from sockeye import constants as C

from ..model.folder import ModelFolder
from ..system.files import damage_to, read_json, write_json

SUMMARY_NAME = "summary.json"


def read_history(folder: Path) -> list[dict[str, float]]:
    """The metrics of checkpoints 1, 2 and so on. True and False become 1 and 0."""
    path = folder / C.METRICS_NAME
    if not path.exists():
        return []
    with damage_to(path):
        rows = [dict(field.split("=") for field in line.split("\t")[1:]) for line in path.read_text().splitlines()]
        return [{name: float({"True": 1, "False": 0}.get(text, text)) for name, text in row.items()} for row in rows]


@dataclass(frozen=True)
class Summary:
    """A run's figures as of its last checkpoint."""

    parameters: int
    seconds: float
    epochs: int

    def save(self, folder: Path) -> None:
        write_json(folder / SUMMARY_NAME, asdict(self))

    @classmethod
    def read(cls, folder: Path) -> "Summary":
        with damage_to(path := folder / SUMMARY_NAME):
            if path.exists():
                return cls(**read_json(path))
            last, arrays = read_history(folder)[-1], ModelFolder(folder).parameters().values()  # format 1 wrote none
            return cls(sum(array.size for array in arrays), last["time-elapsed"], int(last["epoch"]))
