"""A job trains one model and decodes with it, or decodes with an ensemble. Its files say how far it is.

SYSTEM/seed1/           the model
SYSTEM/seed1.trained    what it was trained with, once that has ended
SYSTEM/seed1.test.txt   a text, and in seed1.test.how what it was decoded with
SYSTEM/seed1.log        what the job said
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import ModelError
from ..system.files import damage_to, read_json

TRAINED = "trained"


@dataclass(frozen=True)
class Job:
    """All fields suit JSON.

    Attributes:
        name: Its path in the work folder, such as g2s/seed1.
        models: The names of the jobs whose models it decodes with: its own, or an ensemble's members.
        training: The options of training, but for the output. An ensemble has none.
        decoding: For each of its texts, the options of translating, but for the models and the output.
        records: For "trained" and for each text, all that the result depends on.
    """

    work: str
    name: str
    models: Sequence[str]
    training: Mapping[str, Any] = field(default_factory=dict)
    decoding: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    records: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def system(self) -> str:
        return self.name.partition("/")[0]

    def path(self, ending: str = "") -> Path:
        return Path(self.work, f"{self.name}.{ending}" if ending else self.name)

    def text_path(self, text: str) -> Path:
        return self.path(f"{text}.txt")

    def record_path(self, step: str) -> Path:
        return self.path(step if step == TRAINED else f"{step}.how")

    def has_done(self, step: str) -> bool:
        result = self.path() if step == TRAINED else self.text_path(step)
        return result.exists() and self._saved(step) == self.records[step]

    @property
    def is_done(self) -> bool:
        return all(map(self.has_done, self.records))

    def require_same_training(self) -> None:
        saved, wanted = self._saved(TRAINED), self.records.get(TRAINED)
        if saved is None or wanted is None or not self.path().exists():
            return
        changes = [
            f"other {name}"
            if name.endswith(" data")
            else f"{name} {saved.get(name, 'unset')}, not {wanted.get(name, 'unset')}"
            for name in {**saved, **wanted}
            if saved.get(name) != wanted.get(name)
        ]
        if changes:
            remedy = f"give the system another name, or delete {self.path().parent}"
            raise ModelError(f"{self.name} was trained with {'; '.join(changes)}; {remedy}")

    def _saved(self, step: str) -> Any:
        with damage_to(path := self.record_path(step)):
            return read_json(path) if path.exists() else None
