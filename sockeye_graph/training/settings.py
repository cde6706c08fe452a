"""How to train."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from ..codec.fitting import VocabularySettings
from ..codec.statistics import CorpusStatistics
from ..graphs.graph import Graph
from ..model.folder import ModelFolder
from ..model.info import ModelInfo
from ..system.devices import DeviceSettings
from ..system.files import Inputs

TRAINING, VALIDATION = "training", "validation"  # the corpora of a run


class CorpusHook(Protocol):
    """Learns from the training graphs what their examples do not show, and may add graphs."""

    def observe(self, graph: Graph) -> None: ...

    def extra_graphs(self, graph: Graph) -> Iterable[Graph]: ...

    def statistics(self, counted: CorpusStatistics) -> CorpusStatistics: ...


@dataclass(frozen=True)
class DataSettings:
    """From corpora to prepared data."""

    info: ModelInfo  # but for what only the data can tell
    vocabulary: VocabularySettings
    max_seq_len: tuple[int, int]
    max_diameter: int
    base: ModelFolder | None  # --init-from
    pretrained: str | None
    graph_parts: bool
    shares_encodings: bool  # between the references of a graph
    hook: CorpusHook | None


@dataclass(frozen=True)
class Schedule:
    """When to checkpoint and when to stop. The fields are named after their flags."""

    checkpoint_interval: int | None
    update_interval: int
    max_updates: int | None
    max_checkpoints: int | None
    max_num_epochs: int | None
    auto_epochs: tuple[int, int, int] | None
    learning_rate_warmup: int
    warmup_share: float | None
    decays_linearly: bool


@dataclass(frozen=True)
class TrainSettings:
    """Most fields are named after their flags."""

    output: str
    data: DataSettings
    schedule: Schedule
    devices: DeviceSettings
    encoder_options: Mapping[str, Any]  # fields of the encoder's Config
    inputs: Inputs
    flags: Mapping[str, Any]  # every option, for Sockeye and for args.yaml
    lasting: Mapping[str, Any]  # those that a resumed run must share
    is_large: bool
    has_wide_encoder: bool
    decodes: int | None  # how many validation graphs to translate at each checkpoint; less than 1 is all

    overwrite_output: bool
    dry_run: bool
    seed: int
    hint_noise: float
    pooled_dropout: bool
    batch_size: int
    batch_type: str
    bucket_width: int | None
    max_batch_nodes: int | None
    kvstore: str
    worker_timeout: int
    loss_normalization_type: str
    params: str | None
    node_vectors: str | None
    embed_init_sigma: tuple[float, float] | None
    freeze_pretrained: bool
    freeze_embeddings: bool
    optimized_metric: str
    average_checkpoints: int
    plot_curves: str | None
    loglevel: str
    quiet: bool

    @property
    def prefers_last(self) -> bool:
        return self.optimized_metric == "last"

    @property
    def is_distributed(self) -> bool:
        return "dist" in self.kvstore
